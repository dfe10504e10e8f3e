// hot: always
import java.lang.invoke.SwitchPoint;
import java.lang.invoke.VarHandle;

/** What other threads can count on while a compiled loop runs: they can collect garbage, and it sees what they write. */
public class RunningLoops {
    static volatile boolean hasEnded;
    static volatile long result;

    /** This takes many seconds. */
    static long hash(byte[] bytes, long modulus) {
        long h = 1;
        for (int i = 0; i < bytes.length; i++) {
            h = (h * 1_000_003 + bytes[i]) % modulus;
            h = (long) Math.sqrt(Math.sqrt(Math.sqrt(Math.sqrt(h / 3.0) / 5) / 7) / 9) + (h * h + 1) % modulus;
            h = (long) Math.sqrt(Math.sqrt(Math.sqrt(Math.sqrt(h / 3.0) / 5) / 7) / 9) + (h * h + 1) % modulus;
        }
        return h;
    }

    /** With a step of 0 this never ends. */
    static long stride(byte[] bytes, int step) {
        long h = 1;
        for (int i = 0; i < bytes.length; i += step) h = h * 31 + bytes[i];
        return h;
    }

    /** Few iterations, each of them long. */
    static void shift(byte[] bytes) {
        for (int i = 0; i < 4000; i++) System.arraycopy(bytes, 1, bytes, 0, bytes.length - 1);
    }

    static Thread startDaemon(Runnable body) throws InterruptedException {
        Thread thread = new Thread(body);
        thread.setDaemon(true);
        thread.start();
        Thread.sleep(100);
        return thread;
    }

    static void collectDuring(Runnable loop) throws InterruptedException {
        startDaemon(() -> {
            loop.run();
            hasEnded = true;
        });
        System.gc();
        Thread.sleep(20);
        System.out.println("the collection waited for the loop: " + hasEnded);
    }

    static final SwitchPoint POINT = new SwitchPoint();

    static void awaitInvalidation() {
        while (!POINT.hasBeenInvalidated()) continue;
    }

    int version, left, right;

    void write(int value) {
        int before = version;
        version = before + 1;
        VarHandle.storeStoreFence();
        left = value;
        right = value;
        VarHandle.storeStoreFence();
        version = before + 2;
    }

    int difference() {
        int before = version;
        VarHandle.loadLoadFence();
        int a = left, b = right;
        VarHandle.loadLoadFence();
        return before != version || (before & 1) != 0 ? 0 : a - b;
    }

    static void readUnderSequenceLock() throws InterruptedException {
        RunningLoops shared = new RunningLoops();
        Thread writer = startDaemon(() -> {
            for (int i = 0; !Thread.currentThread().isInterrupted(); i++) {
                shared.write(i);
                Thread.onSpinWait();
            }
        });
        int torn = 0;
        for (int i = 0; i < 3_000_000; i++) if (shared.difference() != 0) torn++;
        writer.interrupt();
        System.out.println("torn reads: " + torn);
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread reader = startDaemon(RunningLoops::awaitInvalidation);
        SwitchPoint.invalidateAll(new SwitchPoint[] {POINT});
        reader.join(60_000);
        System.out.println("saw the switch point: " + !reader.isAlive());

        readUnderSequenceLock();

        byte[] bytes = new byte[100 << 20];
        collectDuring(() -> result = hash(bytes, 1_000_000_007));
        collectDuring(() -> result = stride(bytes, arguments.length));
        collectDuring(() -> shift(bytes));
    }
}
