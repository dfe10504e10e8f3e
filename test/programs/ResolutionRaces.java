import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.function.Supplier;

/** Two threads resolve one reference, and the loader refuses one of them. The first outcome holds for both, and for ever. */
public class ResolutionRaces {
    public static class Part {
        public static int field = 1;

        public static String method() { return "method"; }
    }

    public static class User implements Function<String, Object> {
        public Object apply(String use) {
            try {
                switch (use) {
                    case "class": return Part.class.getName();
                    case "array": return Part[].class.getName();
                    case "field": return Part.field;
                    case "method": return Part.method();
                    default: return ((Supplier<String>) Part::method).get();
                }
            } catch (LinkageError e) {
                return e.getClass().getSimpleName();
            }
        }
    }

    /** Holds the first request for Part until the main thread has had its answer. */
    static class Gate extends ClassLoader {
        static { registerAsParallelCapable(); }

        final CountDownLatch arrived = new CountDownLatch(1), released = new CountDownLatch(1);
        final boolean refusesHeld;

        Gate(boolean refusesHeld) { this.refusesHeld = refusesHeld; }

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.startsWith("ResolutionRaces$")) return super.loadClass(name);
            try (InputStream in = ResolutionRaces.class.getResourceAsStream(name + ".class")) {
                if (name.endsWith("Part")) {
                    boolean isHeld = arrived.getCount() == 1;
                    arrived.countDown();
                    if (isHeld) released.await();
                    if (isHeld == refusesHeld) throw new ClassNotFoundException(name);
                }
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException | InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        for (String use : List.of("class", "array", "field", "method", "call site")) {
            for (boolean refusesHeld : new boolean[] {false, true}) {
                Gate gate = new Gate(refusesHeld);
                var user = (Function<String, Object>) gate.loadClass("ResolutionRaces$User").getConstructor().newInstance();
                FutureTask<Object> slow = new FutureTask<>(() -> user.apply(use));
                new Thread(slow).start();
                gate.arrived.await();
                Object fast = user.apply(use);
                gate.released.countDown();
                System.out.println(use + ": first " + fast + ", second " + slow.get() + ", afterwards " + user.apply(use));
            }
        }
    }
}
