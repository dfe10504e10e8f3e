import java.util.Arrays;

/** What JNI keeps for a thread, and what it must leave alone. The natives are in native/NativeState.cpp. */
public class NativeState {
    static volatile double smallest = Double.MIN_NORMAL;

    static native void lockAndDetach(Object lock);
    static native int distinctLocalsInWalk(Object start, int steps);
    static native long sumOfRegions(String text, int piece);
    static native boolean isOnReportedStack();
    static native boolean keepsSignalStack();
    static native void fillFromThreads(int[] array);
    static native boolean holdsManyCritical(int count);
    static native String criticalCopyOf(String text);
    static native long halveWhileFlushing();

    static long halve() {
        return Double.doubleToRawLongBits(smallest / 2);
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("jaot-test-natives");
        Object lock = new Object();
        lockAndDetach(lock);
        Thread next = new Thread(() -> System.out.println("the next thread holds it: " + Thread.holdsLock(lock)));
        next.start();
        next.join();
        synchronized (lock) {
            System.out.println("locked");
        }

        System.out.println("local references are reused: " + (distinctLocalsInWalk(lock, 100_000) < 1000));
        // Either would take hours if each piece cost as much as the whole.
        System.out.println(sumOfRegions("a\u00e9".repeat(1_000_000), 100));
        System.out.println(sumOfRegions("a\u65e5".repeat(1_000_000), 100));
        System.out.println("own stack: " + isOnReportedStack() + ", own signal stack: " + keepsSignalStack());

        int[] shared = new int[4];
        fillFromThreads(shared);
        System.out.println(Arrays.toString(shared) + " " + holdsManyCritical(12));
        for (String text : new String[] {"caf\u00e9", "\u65e5\u672c"})
            System.out.println(criticalCopyOf(text).equals(text));
        System.out.println(Long.toHexString(halveWhileFlushing()));
    }
}
