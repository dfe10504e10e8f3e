import java.util.*;

/** Uses the heap in the way that its first argument names. */
public class HeapShapes {
    static final List<byte[]> kept = new ArrayList<>();

    public static void main(String[] arguments) throws InterruptedException {
        Runtime runtime = Runtime.getRuntime();
        switch (arguments[0]) {
            case "sizes" -> System.out.println(runtime.availableProcessors() + " " + (runtime.maxMemory() >> 20));
            case "total" -> System.out.println(runtime.totalMemory() >> 20);
            case "phases" -> phases(runtime.maxMemory());
            case "gaps" -> gaps(runtime.maxMemory());
            case "small" -> {
                for (int i = 0; i < 100_000; i++) latest = new int[i % 5];
            }
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    static Object latest;

    /** Leaves no stack behind that could keep an array alive or in place. */
    static void elsewhere(Runnable task) throws InterruptedException {
        Thread thread = new Thread(task);
        thread.start();
        thread.join();
    }

    static void fill(long bytes, int length) {
        for (long left = bytes; left >= length; left -= length) {
            byte[] array = new byte[length];
            array[length - 1] = (byte) kept.size();
            kept.add(array);
        }
    }

    /** Large and small objects take most of the heap in turn, while a few of each kind stay where they are. */
    static void phases(long max) throws InterruptedException {
        for (int length : new int[] {(int) (max / 10 * 8), 4000, 1 << 20, 4000, (int) (max / 16), 8200}) {
            Object[] small = {}, large = new Object[30_000];
            elsewhere(() -> {
                kept.clear();
                fill(max / 10 * 8, length);
                System.out.println("filled with " + length + ", beside " + (small.length + large.length));
            });
        }
    }

    /** Every other large array dies, and then one wants all their room. */
    static void gaps(long max) throws InterruptedException {
        List<Integer> hashes = new ArrayList<>();
        elsewhere(() -> {
            fill(max / 10 * 9, 200_000);
            for (int i = 0; i < kept.size(); i += 2) kept.set(i, null);
            for (byte[] array : kept) hashes.add(System.identityHashCode(array));
        });
        elsewhere(() -> {
            latest = new byte[(int) (max / 10 * 4)];
            int damaged = 0;
            for (int i = 1; i < kept.size(); i += 2)
                if (kept.get(i)[199_999] != (byte) i || kept.get(i).hashCode() != hashes.get(i)) damaged++;
            System.out.println("damaged: " + damaged);
        });
    }
}
