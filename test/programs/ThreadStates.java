import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

public class ThreadStates {
    static final Object lock = new Object();

    public static void main(String[] args) throws Exception {
        interruptIn("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        interruptIn("wait", Thread.State.WAITING, () -> waitFor(0));
        interruptIn("timed wait", Thread.State.TIMED_WAITING, () -> waitFor(Long.MAX_VALUE));
        interruptIn("park", Thread.State.WAITING, () -> parkWhileCalm(LockSupport::park));
        interruptIn("parkNanos", Thread.State.TIMED_WAITING,
                () -> parkWhileCalm(() -> LockSupport.parkNanos(Long.MAX_VALUE)));
        interruptIn("parkUntil", Thread.State.TIMED_WAITING,
                () -> parkWhileCalm(() -> LockSupport.parkUntil(Long.MAX_VALUE)));
        blocked();

        Thread.currentThread().interrupt();
        report("early sleep", () -> Thread.sleep(0));
        Thread.currentThread().interrupt();
        report("early wait", () -> waitFor(0));
        report("negative sleep", () -> Thread.sleep(-1));
        LockSupport.unpark(Thread.currentThread());
        report("permit", LockSupport::park);
        report("past deadline", () -> LockSupport.parkUntil(1));

        System.out.println(Thread.getAllStackTraces().keySet().stream().map(Thread::getName)
                .filter(name -> name.matches("main|Finalizer|Reference Handler")).sorted().toList());
    }

    static void blocked() throws Exception {
        Thread thread = new Thread(() -> report("entered", () -> {
            synchronized (lock) {
                lock.notify();
            }
        }));
        System.out.println(thread.getState() + " " + thread.isAlive());
        synchronized (lock) {
            thread.start();
            while (thread.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            thread.interrupt();
            System.out.println(thread.getState() + " " + thread.isAlive());
        }
        thread.join();
        System.out.println(thread.getState() + " " + thread.isAlive() + " " + Arrays.toString(thread.getStackTrace()));
        report("restart", thread::start);
    }

    static void waitFor(long millis) throws InterruptedException {
        synchronized (lock) {
            lock.wait(millis);
        }
    }

    static void parkWhileCalm(Runnable park) {
        while (!Thread.currentThread().isInterrupted()) park.run();
    }

    interface Action {
        void run() throws Exception;
    }

    static void interruptIn(String name, Thread.State state, Action action) throws Exception {
        Thread thread = new Thread(() -> report(name, action));
        thread.start();
        while (thread.getState() != state) Thread.sleep(1);
        System.out.println(name + " is in " + thread.getStackTrace()[0].getMethodName());
        thread.interrupt();
        thread.join();
    }

    static void report(String name, Action action) {
        String outcome = "returned";
        try {
            action.run();
        } catch (Exception e) {
            outcome = e.toString();
        }
        System.out.println(name + ": " + outcome + ", interrupted " + Thread.interrupted());
    }
}
