// hot: always
// options: -Djdk.virtualThreadScheduler.parallelism=4 -Xmx64m
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** A virtual thread's compiled frames stay right when it goes on with another carrier, or is parked for long. */
public class LocksAcrossCarriers {
    static long count;

    static void work(Object lock) {
        for (int i = 0; i < 300; i++) {
            synchronized (lock) {
                count++;
            }
            Thread.yield();
            synchronized (lock) {
                count++;
                lock.notifyAll();
            }
        }
    }

    /** Together the dropped arrays would not fit in the heap, and the kept ones must survive the packing of frames. */
    static void park(int number, CountDownLatch parked, CountDownLatch end) throws InterruptedException {
        int[] kept = {number};
        byte[] dropped = new byte[50_000];
        kept[0] += String.valueOf(dropped).charAt(0);
        dropped = null;
        parked.countDown();
        end.await();
        synchronized (LocksAcrossCarriers.class) {
            count += kept[0];
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Object lock = new Object();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 20; i++) threads.add(Thread.startVirtualThread(() -> work(lock)));
        for (Thread thread : threads) thread.join(60_000);
        System.out.println(count);

        CountDownLatch parked = new CountDownLatch(2500), end = new CountDownLatch(1);
        for (int i = 0; i < 2500; i++) {
            int number = i;
            threads.add(Thread.startVirtualThread(() -> {
                try {
                    park(number, parked, end);
                } catch (InterruptedException failure) {
                    throw new AssertionError(failure);
                }
            }));
        }
        System.out.println(parked.await(60, java.util.concurrent.TimeUnit.SECONDS));
        System.gc();
        end.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println(count);
    }
}
