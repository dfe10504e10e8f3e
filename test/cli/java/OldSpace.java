import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;

/** Gives the collector of the old space something to do. */
public class OldSpace {
    record Entry(int number, byte[] payload) {}

    static volatile boolean isFinalized;

    /** Nearly all that it allocates is promoted, and dies later, in no order. */
    static void churn(int megabytes, int rounds) {
        Entry[] table = new Entry[megabytes << 20 >> 7];
        Random random = new Random(1);
        long sum = 0;
        for (int i = 0; i < table.length * rounds; i++) {
            int place = i < table.length ? i : random.nextInt(table.length);
            if (table[place] != null) sum += table[place].number() + table[place].payload()[0];
            table[place] = new Entry(i, new byte[56 + i % 64]);
            table[place].payload()[0] = (byte) place;
        }
        System.out.println("sum " + sum);
    }

    static Object[] makeVictims() {
        ClassLoader loader = new ClassLoader() {};
        Object proxy = Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (self, method, values) -> null);
        Object finalizable = new Object() {
            @Override
            @SuppressWarnings({"deprecation", "removal"})
            protected void finalize() { isFinalized = true; }
        };
        return new Object[] {new Object(), new Object[100_000], proxy.getClass(), ("only" + System.nanoTime()).intern(),
                             finalizable};
    }

    static Object[] victims;

    static WeakReference<?>[] watch() {
        victims = makeVictims();
        return Stream.of(victims).map(WeakReference::new).toArray(WeakReference<?>[]::new);
    }

    static long countAlive(WeakReference<?>[] references) {
        return Stream.of(references).filter(reference -> !reference.refersTo(null)).count();
    }

    static void forget() throws InterruptedException {
        WeakReference<?>[] references = watch();
        for (int i = 0; i < 3; i++) System.gc();
        System.out.println("alive " + countAlive(references));
        victims = null;
        // The compiler can keep classes from being unloaded for a while.
        for (int i = 0; i < 500 && (countAlive(references) > 0 || !isFinalized); i++) {
            System.gc();
            Thread.sleep(10);
        }
        System.out.println("alive " + countAlive(references) + ", finalized " + isFinalized);
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("forget")) forget();
        else churn(Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]));
        try (Stream<Path> tasks = Files.list(Path.of("/proc/self/task"))) {
            for (Path task : tasks.toList())
                try {
                    System.err.print(Files.readString(task.resolve("comm")));
                } catch (java.io.IOException ended) {
                    // A thread may end meanwhile.
                }
        }
    }
}
