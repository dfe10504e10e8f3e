import java.lang.StackWalker.Option;
import java.security.*;
import java.util.*;
import java.util.function.Supplier;

/** Stack traces, StackWalker and access control contexts. */
@SuppressWarnings("removal")
public class StackInspection {
  static class Failure extends RuntimeException {
    Failure() { this("failure"); }
    Failure(String message) { super(message); }
    @Override public Throwable fillInStackTrace() { return super.fillInStackTrace(); }
  }

  static class Context extends SecurityManager {
    List<Class<?>> classes() { return List.of(getClassContext()); }
  }

  static class Callee {
    static Class<?> caller() { return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }
  }

  static <T> T descend(int depth, Supplier<T> action) { return depth == 0 ? action.get() : descend(depth - 1, action); }

  static void printFrames() {
    for (Set<Option> options : List.of(Set.<Option>of(), Set.of(Option.SHOW_REFLECT_FRAMES)))
      StackWalker.getInstance(options).forEach(frame ->
          System.out.println(frame + " " + frame.getByteCodeIndex() + " " + frame.getDescriptor()));
    System.out.println(new Context().classes());
    new Failure().printStackTrace(System.out);
  }

  static boolean mayRead(AccessControlContext context) {
    try {
      context.checkPermission(new PropertyPermission("user.home", "read"));
      return true;
    } catch (AccessControlException e) {
      return false;
    }
  }

  public static void main(String[] args) throws Exception {
    descend(2, Failure::new).printStackTrace(System.out);
    System.out.println(descend(1500, Failure::new).getStackTrace().length);
    System.out.println(descend(300, () -> StackWalker.getInstance().<Long>walk(frames -> frames.count())));
    StackInspection.class.getDeclaredMethod("printFrames").invoke(null);
    System.out.println(Callee.caller() + " " + Callee.class.getDeclaredMethod("caller").invoke(null));

    StackTraceElement library = Thread.currentThread().getStackTrace()[0], own = new Failure().getStackTrace()[0];
    for (StackTraceElement element : List.of(library, own))
      System.out.println(element.getClassLoaderName() + " " + element.getModuleName() + " " + element.getModuleVersion());

    AccessController.doPrivileged((PrivilegedAction<Failure>) Failure::new).printStackTrace(System.out);
    System.out.println(mayRead(AccessController.getContext()));
    DomainCombiner trusting = (current, assigned) -> {
      System.out.println(current.length + " " + (current[0] == StackInspection.class.getProtectionDomain()));
      return null;
    };
    AccessControlContext combined = new AccessControlContext(AccessController.getContext(), trusting);
    PrivilegedAction<AccessControlContext> getContext = () -> AccessController.getContext();
    System.out.println(mayRead(AccessController.doPrivileged(getContext, combined)));
    System.out.println(mayRead(AccessController.doPrivileged(getContext)));
  }
}
