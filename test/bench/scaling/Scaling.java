import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;

/** Does work in proportion to its second argument. The benchmark generates the classes Step0, Step1 and so on. */
public class Scaling {
    public static void main(String[] arguments) throws Exception {
        int size = Integer.parseInt(arguments[1]);
        System.out.println(switch (arguments[0]) {
            case "classes" -> useClasses(size);
            case "heap" -> churnEntries(size);
            default -> runThreads(size);
        });
    }

    private static long useClasses(int count) throws ReflectiveOperationException {
        long value = 1;
        for (int i = 0; i < count; i++)
            value = ((LongUnaryOperator) Class.forName("Step" + i).getDeclaredConstructor().newInstance()).applyAsLong(value);
        return value;
    }

    /** Keeps about 130 bytes alive for each entry, and replaces every one several times. */
    private static long churnEntries(int count) {
        Map<Integer, long[]> entries = new HashMap<>();
        long checksum = 0;
        for (int round = 0; round < 8; round++)
            for (int key = 0; key < count; key++) {
                long[] former = entries.put(key, new long[] {round, key, 0, 0, 0, 0, 0, 0});
                if (former != null) checksum += former[0] ^ former[1];
            }
        return checksum;
    }

    private static long runThreads(int count) throws InterruptedException {
        CyclicBarrier barrier = new CyclicBarrier(count);
        AtomicLong checksum = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) threads.add(new Thread(() -> work(barrier, checksum)));
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        return checksum.get();
    }

    private static void work(CyclicBarrier barrier, AtomicLong checksum) {
        for (int round = 0; round < 5; round++) {
            for (int i = 0; i < 2000; i++) checksum.addAndGet(Integer.toString(i).hashCode());
            try {
                barrier.await();
            } catch (Exception broken) {
                throw new AssertionError(broken);
            }
        }
    }
}
