// options: -Xmx32m
// stress: 100000
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/** Parked threads pin an object in nearly every block, so the rest must live in the holes. Then they take turns. */
public class ParkedAmidGarbage {
    static volatile Object sink;

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[1500];
        Semaphore[] turns = new Semaphore[threads.length];
        Semaphore ready = new Semaphore(0);
        AtomicLong sum = new AtomicLong();
        for (int i = 0; i < threads.length; i++) {
            int id = i;
            turns[id] = new Semaphore(0);
            threads[id] = Thread.startVirtualThread(() -> {
                for (int k = 0; k < 40; k++) sink = new long[126];
                int[] session = {id};
                sink = session;
                ready.release();
                for (int round = 0; round < 3; round++) {
                    turns[id].acquireUninterruptibly();
                    sum.addAndGet(session[0]++);
                    turns[(id + 1) % turns.length].release();
                }
            });
        }
        ready.acquire(threads.length);
        turns[0].release();
        for (Thread thread : threads) thread.join();
        System.out.println(sum);
    }
}
