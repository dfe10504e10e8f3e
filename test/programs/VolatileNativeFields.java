// options: -Xmx32m
/** JNI reads and writes volatile fields of every type. The native is in native/VolatileNativeFields.cpp. */
public class VolatileNativeFields {
    volatile boolean aBoolean;
    volatile byte aByte;
    volatile char aChar;
    volatile short aShort;
    volatile int aInt;
    volatile long aLong;
    volatile float aFloat;
    volatile double aDouble;
    volatile Object aObject;

    static final VolatileNativeFields old = new VolatileNativeFields();
    static Object garbage;

    native void copyFrom(VolatileNativeFields source);

    static VolatileNativeFields filled(int seed) {
        VolatileNativeFields fields = new VolatileNativeFields();
        fields.aBoolean = seed % 2 == 1;
        fields.aByte = (byte) -seed;
        fields.aChar = (char) (0xff00 + seed);
        fields.aShort = (short) (-300 * seed);
        fields.aInt = -70_000 * seed;
        fields.aLong = Long.MIN_VALUE + seed;
        fields.aFloat = seed / 3f;
        fields.aDouble = -seed / 7d;
        fields.aObject = "text " + seed;
        return fields;
    }

    public static void main(String[] args) {
        System.loadLibrary("jaot-test-natives");
        System.gc();
        for (int seed = 1; seed <= 2; seed++) {
            old.copyFrom(filled(seed));
            // Only the write barrier tells these young collections that the old object holds the string.
            for (int i = 0; i < 1000; i++) garbage = new byte[16_000];
            System.out.println(old.aBoolean + " " + old.aByte + " " + (int) old.aChar + " " + old.aShort + " " + old.aInt);
            System.out.println(old.aLong + " " + old.aFloat + " " + old.aDouble + " " + old.aObject);
        }
    }
}
