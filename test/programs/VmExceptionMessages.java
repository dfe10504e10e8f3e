import java.util.*;

/** The exceptions that the VM throws itself have HotSpot's messages, and start at the throwing frame. */
public class VmExceptionMessages {
  static VmExceptionMessages nothing;
  int[][] grid = new int[1][];
  VmExceptionMessages next;

  static void show(Runnable action) {
    try {
      action.run();
      System.out.println("no exception");
    } catch (RuntimeException e) {
      e.addSuppressed(new Error());
      e.initCause(null);
      System.out.println(e + " at " + e.getStackTrace()[0] + " " + e.getSuppressed().length);
    }
  }

  static <T> Object identity(T value) { return value; }

  public static void main(String[] args) {
    int zero = args.length;
    show(() -> identity(1 / zero));
    show(() -> identity(1L % zero));
    show(() -> identity(args[zero - 1]));
    show(() -> identity(new int[zero - 3]));
    show(() -> identity((String) identity(1)));
    show(() -> identity((VmExceptionMessages) identity("text")));
    show(() -> identity((VmExceptionMessages[]) identity(new int[0])));
    show(() -> identity((java.sql.Date) identity(new VmExceptionMessages())));
    show(() -> ((Object[]) new String[1])[0] = new long[0]);
    show(() -> identity(nothing.grid));
    show(() -> new VmExceptionMessages().next.next = null);
    show(() -> new VmExceptionMessages().grid[0][1]++);
    show(() -> identity(null).equals("text"));
    show(() -> { synchronized (nothing) { identity(1); } });
    show(() -> { throw null; });
    show(() -> { throw new NullPointerException(); });
    show(() -> Objects.requireNonNull(null));
    show(() -> new String((char[]) null));
    show(() -> new java.util.HashMap<>((java.util.Map<Object, Object>) null));
    show(() -> Object.class.isAssignableFrom(null));
    show(() -> {
      try {
        nothing.hashCode();
      } catch (NullPointerException e) {
        throw (NullPointerException) e.fillInStackTrace();
      }
    });
  }
}
