// options: -Xmx64m
// stress: 50000
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A loader goes when nothing reaches it, and stays for as long as anything does. */
public class ClassUnloading {
    public interface Service { int serve(int value); }

    public static class Plugin implements Service, Function<String, Object> {
        static final long[] BALLAST = new long[16_000];
        static int calls;

        public int serve(int value) { return value + ++calls + BALLAST.length; }

        public Object apply(String wish) {
            return wish.equals("trace") ? new Throwable() : wish.equals("array") ? new Plugin[0] : Plugin.class;
        }

        public static void runAlone() {
            calls = 41;
            collect();
            System.out.println("a running method keeps its statics: " + ++calls);
        }
    }

    static class Loader extends ClassLoader {
        Loader() { super(ClassUnloading.class.getClassLoader()); }

        Class<?> plugin() { return defineClass("ClassUnloading$Plugin", bytes, 0, bytes.length); }
    }

    static byte[] bytes;
    static Object kept;

    public static void collect() {
        for (int i = 0; i < 3; i++) System.gc();
    }

    @SuppressWarnings("unchecked")
    static WeakReference<Loader> use(String wish) throws Exception {
        Loader loader = new Loader();
        Object plugin = loader.plugin().getConstructor().newInstance();
        ((Service) plugin).serve(1);
        kept = switch (wish) {
            case "nothing" -> null;
            case "instance" -> plugin;
            default -> ((Function<String, Object>) plugin).apply(wish);
        };
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        try (InputStream in = ClassUnloading.class.getResourceAsStream("ClassUnloading$Plugin.class")) {
            bytes = in.readAllBytes();
        }
        for (String wish : List.of("instance", "class", "array", "trace")) {
            WeakReference<Loader> loader = use(wish);
            collect();
            System.out.println("kept by its " + wish + ": " + (loader.get() != null));
        }
        System.out.println(((Throwable) kept).getStackTrace()[0]);
        new Loader().plugin().getMethod("runAlone").invoke(null);

        // Their ballast together is several times the heap.
        List<WeakReference<Loader>> loaders = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            loaders.add(use("nothing"));
            if (i % 100 == 0) Proxy.newProxyInstance(new Loader(), new Class<?>[] {Service.class}, (proxy, method, values) -> 0);
        }
        collect();
        System.out.println("nearly all unloaded: " + (loaders.stream().filter(loader -> loader.get() != null).count() < 30));
        var counts = java.lang.management.ManagementFactory.getClassLoadingMXBean();
        System.out.println("and counted: " + (counts.getUnloadedClassCount() > 1400) + " "
                + (counts.getTotalLoadedClassCount() - counts.getLoadedClassCount() > 1400));
    }
}
