import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** A new object is locked without atomic operations until it escapes, which it may do at any point. */
// stress: 5000
public class LocksOfNewObjects {
    static final class Counter {
        int value;

        synchronized void add() { value++; }
    }

    static final int ADDITIONS = 20_000;
    static final BlockingQueue<Counter> escaped = new ArrayBlockingQueue<>(1), finished = new ArrayBlockingQueue<>(1);

    static int escapeWhileLocked(boolean escapes) throws InterruptedException {
        Counter counter = new Counter();
        counter.add();
        int seen;
        synchronized (counter) {
            if (escapes) {
                escaped.put(counter);
                Thread.sleep(2);
            }
            seen = counter.value;
        }
        for (int i = escapes ? ADDITIONS : 1; i > 0; i--) counter.add();
        if (escapes) finished.take();
        return seen * 1_000_000 + counter.value;
    }

    static int hashAndThrowWhileLocked(int number) {
        Counter counter = new Counter();
        try {
            synchronized (counter) {
                counter.add();
                if (number % 1000 == 0 && Thread.holdsLock(counter)) counter.value += counter.hashCode() & 0;
                counter.value += 10 / (number % 7);
            }
        } catch (ArithmeticException expected) {
            if (Thread.holdsLock(counter)) throw new AssertionError("still locked");
        }
        counter.add();
        return counter.value;
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread rival = new Thread(() -> {
            try {
                while (true) {
                    Counter counter = escaped.take();
                    for (int i = 0; i < ADDITIONS; i++) counter.add();
                    finished.put(counter);
                }
            } catch (InterruptedException done) {
                // The program has no more counters.
            }
        });
        rival.start();
        long escapes = 0, hashes = 0;
        for (int i = 0; i < 3_000_000; i++) {
            escapes += escapeWhileLocked(i % 50_000 == 0);
            hashes += hashAndThrowWhileLocked(i % 100 == 0 ? i : i * 7 + 1);
        }
        rival.interrupt();
        System.out.println(escapes + " " + hashes);
    }
}
