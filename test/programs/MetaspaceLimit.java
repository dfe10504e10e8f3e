// options: -XX:MaxMetaspaceSize=4m
// stress: 200000
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Classes that are kept run into the limit, and ones that are dropped never do. */
public class MetaspaceLimit {
    static class Small {}

    static class Loader extends ClassLoader {
        Loader() { super(null); }

        Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
    }

    static final int MANY = 6000;
    static byte[] bytes;
    static final List<Object> kept = new ArrayList<>();

    static void fill(String what, Callable<Object> maker) throws Exception {
        String outcome = "no error";
        try {
            while (kept.size() < MANY) kept.add(maker.call());
        } catch (OutOfMemoryError e) {
            outcome = e.getMessage();
        }
        boolean manyFit = kept.size() > 100;
        kept.clear();
        System.out.println(what + ": " + outcome + ", many fit: " + manyFit);
    }

    public static void main(String[] args) throws Exception {
        try (InputStream in = MetaspaceLimit.class.getResourceAsStream("MetaspaceLimit$Small.class")) {
            bytes = in.readAllBytes();
        }
        for (var pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getName().equals("Metaspace")) System.out.println("limit " + pool.getUsage().getMax());
        fill("loaders", () -> new Loader().define());
        fill("hidden classes", () -> MethodHandles.lookup().defineHiddenClass(bytes, true));
        fill("dropped", () -> new Loader().define().getName());
        fill("softly kept", () -> new SoftReference<>(new Loader().define()));
    }
}
