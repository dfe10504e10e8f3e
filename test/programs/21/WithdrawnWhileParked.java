// A second implementation arrives while virtual threads are parked in code that has assumed there is one. So many are
// parked that most of their frames are packed.
// hot: always
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

public class WithdrawnWhileParked {
    interface Step { int apply(int value); }
    static class First implements Step { public int apply(int value) { return value + 1; } }
    static final class Total { long value; }

    static volatile Step step = new First();

    static long stepTwice(long wide, int value) { return wide + step.apply(step.apply(value)); }

    static long work(int seed, CountDownLatch arrived, CountDownLatch released) throws InterruptedException {
        Total total = new Total();
        for (int i = 0; i < 20; i++) {
            if (i == 10) {
                arrived.countDown();
                released.await();
            }
            total.value += stepTwice(1L << 33, seed + i);
        }
        return total.value;
    }

    public static void main(String[] arguments) throws Exception {
        CountDownLatch open = new CountDownLatch(0);
        long warm = 0;
        for (int round = 0; round < 2000; round++) warm += work(round, open, open);

        int count = 1500;
        CountDownLatch arrived = new CountDownLatch(count), released = new CountDownLatch(1);
        AtomicLong sum = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int seed = i;
            threads.add(Thread.startVirtualThread(() -> {
                try {
                    sum.addAndGet(work(seed, arrived, released));
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            }));
        }
        arrived.await();
        step = (Step) Proxy.newProxyInstance(Step.class.getClassLoader(), new Class<?>[] {Step.class},
                (proxy, method, values) -> 3 * (Integer) values[0]);
        // The withdrawn code must stay for as long as a parked frame runs it.
        System.gc();
        released.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println(warm + " " + sum);
    }
}
