// options: -Xmx64m -Djdk.trackAllThreads=false
// stress: 20000
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A parked thread that nothing can wake is garbage, with all that its frames hold. The others keep theirs. */
public class ForgottenVirtualThreads {
    static final Semaphore READY = new Semaphore(0);
    static final AtomicLong SUM = new AtomicLong();
    static volatile boolean mayEnd;

    static Thread startParked(int number, int length) {
        Thread thread = Thread.startVirtualThread(() -> {
            long[] held = new long[length];
            held[length - 1] = number;
            READY.release();
            while (!mayEnd) LockSupport.park();
            // A forgotten thread that was slow to park also comes here.
            if (held[length - 1] % 50 == 0) SUM.addAndGet(held[length - 1]);
        });
        READY.acquireUninterruptibly();
        return thread;
    }

    public static void main(String[] arguments) throws InterruptedException {
        List<Thread> kept = new ArrayList<>();
        List<WeakReference<Thread>> forgotten = new ArrayList<>();
        // Together they hold over three times the heap.
        for (int i = 0; i < 3000; i++) {
            Thread thread = startParked(i, i % 2 == 0 ? 500 : 20_000);
            if (i % 50 == 0) kept.add(thread);
            else forgotten.add(new WeakReference<>(thread));
        }
        System.gc();
        // The last may not have parked yet, and a stale word in each kept stack may name one by chance.
        System.out.println(forgotten.stream().filter(thread -> !thread.refersTo(null)).count() < 2 * kept.size());
        mayEnd = true;
        for (Thread thread : kept) {
            LockSupport.unpark(thread);
            thread.join();
        }
        System.out.println(SUM);
    }
}
