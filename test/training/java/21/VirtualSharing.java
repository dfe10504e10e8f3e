import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;

class VirtualSharing extends Sharing {
    Object takeTurns(SynchronousQueue<Integer> turns, boolean gives) throws InterruptedException {
        Thread.sleep(Duration.ofMillis(2));
        for (int turn = 0; turn < 4; turn++) {
            if (gives) turns.put(turn);
            else length.addAndGet(turns.take());
        }
        synchronized (this) {
            handled.increment();
        }
        Thread.yield();
        Thread.sleep(1);
        return null;
    }

    @Override
    public Object run() throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 200; i++) {
                SynchronousQueue<Integer> turns = new SynchronousQueue<>();
                threads.submit(() -> takeTurns(turns, true));
                threads.submit(() -> takeTurns(turns, false));
                if (i % 10 == 0) Thread.startVirtualThread(handled::increment).join();
            }
        }
        return runOn(Executors.newVirtualThreadPerTaskExecutor(), new ArrayBlockingQueue<>(16));
    }
}
