import java.util.ArrayList;
import java.util.List;

public class Monitors {
    static long counter;

    public static void main(String[] args) throws Exception {
        contention();
        Object lock = new Object();
        int hash = lock.hashCode();
        System.out.println("held at depth: " + nest(lock, 300) + ", afterwards: " + Thread.holdsLock(lock));
        System.out.println("hash kept: " + (hash == lock.hashCode()));
        waitReleasesEveryEntry();
        notifyWakesOne();
        takeTurns();
        attempt(lock::notify);
        attempt(lock::notifyAll);
        attempt(lock::wait);
        attempt(() -> lock.wait(-1));
        attempt(() -> Thread.holdsLock(null));
        synchronized (lock) {
            long start = System.nanoTime();
            lock.wait(20);
            System.out.println("waited out: " + (System.nanoTime() - start >= 20_000_000));
        }
    }

    static void contention() throws Exception {
        Object lock = new Object();
        List<Thread> threads = new ArrayList<>();
        for (int t = 0; t < 6; t++) {
            threads.add(start(() -> {
                for (int i = 0; i < 20_000; i++) {
                    synchronized (lock) {
                        long seen = counter;
                        if (i % 1000 == 0) Thread.yield();
                        counter = seen + 1;
                    }
                }
            }));
        }
        for (int i = 0; i < 3; i++) System.gc();
        for (Thread thread : threads) thread.join();
        System.out.println("counter " + counter);
    }

    static boolean nest(Object lock, int depth) {
        synchronized (lock) {
            if (depth % 140 == 0) System.gc();
            return (depth == 0 || nest(lock, depth - 1)) && Thread.holdsLock(lock);
        }
    }

    static void waitReleasesEveryEntry() throws Exception {
        boolean[] done = {false};
        synchronized (done) {
            synchronized (done) {
                start(() -> {
                    synchronized (done) {
                        System.gc();
                        done[0] = true;
                        done.notify();
                    }
                });
                while (!done[0]) done.wait();
                System.gc();
            }
            System.out.println("outer entry restored: " + Thread.holdsLock(done));
        }
    }

    static void notifyWakesOne() throws Exception {
        int[] woken = {0};
        List<Thread> threads = new ArrayList<>();
        for (int t = 0; t < 4; t++) {
            Thread thread = start(() -> {
                synchronized (woken) {
                    woken.wait();
                    woken[0]++;
                }
            });
            while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
            threads.add(thread);
        }
        synchronized (woken) {
            woken.notify();
        }
        threads.get(0).join();
        synchronized (woken) {
            System.out.println("notify woke " + woken[0]);
            woken.notifyAll();
        }
        for (Thread thread : threads) thread.join();
        System.out.println("notifyAll woke the rest: " + woken[0]);
    }

    static void takeTurns() throws Exception {
        int[] turn = {0};
        List<Thread> threads = new ArrayList<>();
        for (int t = 0; t < 3; t++) {
            int own = t;
            threads.add(start(() -> {
                for (int i = 0; i < 500; i++) {
                    synchronized (turn) {
                        while (turn[0] % 3 != own) turn.wait();
                        turn[0]++;
                        turn.notifyAll();
                    }
                }
            }));
        }
        for (Thread thread : threads) thread.join();
        System.out.println("turns " + turn[0]);
    }

    interface Action {
        void run() throws Exception;
    }

    static Thread start(Action action) {
        Thread thread = new Thread(() -> attempt(action));
        thread.start();
        return thread;
    }

    static void attempt(Action action) {
        try {
            action.run();
        } catch (Exception e) {
            System.out.println(e);
        }
    }
}
