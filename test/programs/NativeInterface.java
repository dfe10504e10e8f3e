import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** JNI, through the library built from native/NativeInterface.cpp. */
// wide: always
public class NativeInterface {
    static double total = 1;
    short small;
    String text;

    static native String registered();
    static native int overloaded(int value);
    static native int overloaded(String[] texts);
    static native byte odd_name$\u00e9();
    native float half(float value);
    static native String spill(boolean z, byte b, char c, short s, int i, long j, Object o, float f1, double d1,
            float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, long j2, long j3,
            long j4, long j5, Object o2);
    static native int dispatch(NativeInterface receiver);
    static native NativeInterface makeAndFill();
    static native String strings(String string);
    static native boolean arrays(int[] array);
    static native int[] references(Object kept);
    static native void fail(int how) throws Exception;
    static native ByteBuffer tail(ByteBuffer buffer);
    static native Object sameMethod(Object method);
    static native Object sameField(Object field);
    static native void callFromOwnThread();
    // These fill the integer registers exactly, and the last needs one more.
    static native String fullStatic(byte b, Object first, float f, long j, double d, Object second);
    synchronized native String fullInstance(Object first, char c, double d, Object second, boolean z);
    static native long overfull(int a, int b, int c, int d, long e);
    static native void absent(int[] values, String name);

    static String show(boolean z, byte b, char c, short s, int i, long j, Object o, float f1, double d1, float f2,
            double d2, float f3, double d3, float f4, double d4, float f5, double d5, long j2, long j3, long j4,
            long j5, Object o2) {
        return List.of(z, b, (int) c, s, i, j, o, f1, d1, f2, d2, f3, d3, f4, d4, f5, d5, j2, j3, j4, j5, o2).toString();
    }

    static String showFew(Object first, Object second, long whole, double fraction, Object lock) {
        return first + " " + second + " " + whole + " " + fraction + " " + Thread.holdsLock(lock);
    }

    /** Compiled code calls a native method in a shorter way once that is bound. */
    static void callAgain(int round) {
        System.out.println(fullStatic((byte) -round, new StringBuilder("a"), 0.5f, 1L << 40, round, null));
        NativeInterface receiver = new NativeInterface();
        System.out.println(receiver.fullInstance(null, '\uffff', 0.25, new StringBuilder("b"), round == 1));
        System.out.println(Thread.holdsLock(receiver) + " " + overfull(1, 2, 3, -round, 1L << 40) + " "
                + receiver.half(round) + " " + odd_name$\u00e9() + " " + makeAndFill().text);
    }

    static void collect() {
        System.gc();
    }

    static void greet(int statusBefore) {
        Thread thread = Thread.currentThread();
        System.out.println(statusBefore + " " + thread.getName() + " " + thread.isDaemon());
    }

    int scale(long value, byte offset) {
        return (int) value * 2 + offset;
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("jaot-test-natives");
        System.out.println(registered() + " " + overloaded(1) + " " + overloaded(new String[3]) + " " + odd_name$\u00e9());
        System.out.println(new NativeInterface().half(5));
        System.out.println(spill(true, (byte) -2, '\uffff', (short) -4, -5, 1L << 40, new StringBuilder("a"), 1.5f, 2.5,
                3.5f, 4.5, 5.5f, 6.5, 7.5f, 8.5, 9.5f, 10.5, -2, -3, -4, -5, new StringBuilder("b")));
        System.out.println(dispatch(new NativeInterface() {
            @Override
            int scale(long value, byte offset) {
                return (int) value * 3 + offset;
            }
        }));
        NativeInterface filled = makeAndFill();
        System.out.println(total + " " + filled.small + " " + filled.text);
        System.out.println(Arrays.toString(strings("a\u00e9\u20ac\0\ud83d\ude00").chars().toArray()));
        int[] array = {1, 2, 3, 4, 5};
        System.out.println(arrays(array) + " " + Arrays.toString(array));
        System.out.println(Arrays.toString(references(new Object())));
        for (int how = 0; how <= 10; how++) {
            try {
                fail(how);
                System.out.println("returned");
            } catch (Exception | LinkageError e) {
                System.out.println(e);
            }
        }
        ByteBuffer whole = ByteBuffer.allocateDirect(8).put(1, (byte) 9);
        ByteBuffer tail = tail(whole);
        System.out.println(tail.capacity() + " " + tail.get(0) + " " + whole.capacity());
        System.out.println(sameMethod(NativeInterface.class.getDeclaredMethod("half", float.class)));
        System.out.println(sameField(NativeInterface.class.getDeclaredField("text")));
        callFromOwnThread();
        for (int round = 0; round < 3; round++) callAgain(round);
        try {
            absent(null, null);
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e);
        }
        try {
            System.load("/no/such/library.so");
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e);
        }
    }
}
