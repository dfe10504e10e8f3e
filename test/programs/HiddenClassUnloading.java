// stress: 50000
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** A weak hidden class goes while its loader stays, and a definition that fails leaves nothing. */
public class HiddenClassUnloading {
    public interface Step { int apply(int value); }

    public static class Template implements Step {
        static int calls;

        public int apply(int value) { return value * 3 + 1; }

        public static int count() { return ++calls; }

        public static native void unbound();

        public static void runAlone() {
            calls = 41;
            collect();
            System.out.println("a running method keeps its statics: " + ++calls);
        }
    }

    static class Base {}

    static class Large extends Base {
        static final String A = "0123456789", B = A + A + A + A + A + A + A + A + A + A,
                C = B + B + B + B + B + B + B + B + B + B, D = C + C + C + C + C + C + C + C + C + C, E = D + D + D + D;
    }

    static class Loader extends ClassLoader {
        Loader() { super(null); }

        void define(String name, byte[] code) { defineClass(name, code, 0, code.length); }
    }

    static byte[] template;
    static Object kept;

    static byte[] read(String name) throws Exception {
        try (InputStream in = HiddenClassUnloading.class.getResourceAsStream("HiddenClassUnloading$" + name + ".class")) {
            return in.readAllBytes();
        }
    }

    static void collect() {
        for (int i = 0; i < 3; i++) System.gc();
    }

    static Lookup define(ClassOption... options) throws Exception {
        return MethodHandles.lookup().defineHiddenClass(template, true, options);
    }

    static WeakReference<Class<?>> use(String wish) throws Throwable {
        Lookup lookup = wish.equals("loader") ? define(ClassOption.STRONG) : define();
        Class<?> hidden = lookup.lookupClass();
        kept = switch (wish) {
            case "instance" -> hidden.getConstructor().newInstance();
            case "array" -> Array.newInstance(hidden, 0, 0);
            case "handle" -> lookup.findStatic(hidden, "count", MethodType.methodType(int.class));
            case "nestmate" -> lookup.defineHiddenClass(template, true, ClassOption.NESTMATE).lookupClass();
            default -> null;
        };
        return new WeakReference<>(hidden);
    }

    static int apply(Step step, int value) { return step.apply(value); }

    /** The code of `apply` outlives each class that is inlined into it. */
    static WeakReference<Class<?>> useInHotCode() throws Exception {
        Step step = (Step) define().lookupClass().getConstructor().newInstance();
        int value = 0;
        for (int i = 0; i < 300_000; i++) value = apply(step, value);
        System.out.println(value);
        return new WeakReference<>(step.getClass());
    }

    static long survivors(List<WeakReference<Class<?>>> classes) {
        collect();
        return classes.stream().filter(hidden -> hidden.get() != null).count();
    }

    static long metadataBytes() {
        collect();
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Metaspace"))
                .findAny().get().getUsage().getUsed();
    }

    /** The library makes a class for each handle that is called often. */
    static void dropHandles() throws Throwable {
        MethodHandle sum = MethodHandles.lookup().findStatic(Integer.class, "sum",
                MethodType.methodType(int.class, int.class, int.class));
        long before = ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount(), total = 0;
        for (int i = 0; i < 100; i++) {
            MethodHandle adder = MethodHandles.insertArguments(sum, 0, i);
            for (int call = 0; call < 200; call++) total += (int) adder.invokeExact(call);
            if (i % 25 == 0) System.gc();
        }
        collect();
        System.out.println(total + ", and their classes are gone: "
                + (ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() - before > 80));
    }

    static void failToDefine(String fault, Loader loader, String name, byte[] code) {
        long before = metadataBytes();
        String error = "";
        for (int i = 0; i < 100; i++) {
            try {
                loader.define(name, code);
            } catch (LinkageError e) {
                error = e.getClass().getSimpleName();
            }
        }
        System.out.println(fault + ": " + error + ", leaks: " + (metadataBytes() - before > 1 << 20));
    }

    public static void main(String[] args) throws Throwable {
        template = read("Template");
        List<WeakReference<Class<?>>> classes = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            classes.add(useInHotCode());
            collect();
        }
        System.out.println("unloaded from hot code: " + (survivors(classes.subList(0, 2)) == 0));

        for (String wish : List.of("instance", "array", "nestmate", "loader", "handle")) {
            WeakReference<Class<?>> hidden = use(wish);
            collect();
            System.out.println("kept by its " + wish + ": " + (hidden.get() != null));
        }
        System.out.println((int) ((MethodHandle) kept).invokeExact());
        define().lookupClass().getMethod("runAlone").invoke(null);

        classes.clear();
        for (int i = 0; i < 300; i++) classes.add(use("nothing"));
        System.out.println("nearly all unloaded: " + (survivors(classes) < 10));
        dropHandles();

        Loader loader = new Loader();
        byte[] large = read("Large");
        failToDefine("no superclass", loader, null, large);
        failToDefine("wrong name", loader, "Other", large);
        failToDefine("truncated", loader, null, java.util.Arrays.copyOf(large, large.length - 1));
        loader.define(null, read("Base"));
        failToDefine("duplicate", loader, null, large);
    }
}
