import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;

/** The programs' inputs, and checksums of their results. No checksum depends on an address or on the bits of a NaN. */
final class Values {
    /** The first two have the same hash code. */
    static final String[] WORDS = {"Aa", "BB", "", "word"};
    static final RuntimeException SHARED_FAILURE = new IllegalStateException("shared");
    static Cell sharedCell;

    private static final long[] INTEGERS = {0, 0, 1, -1, -1, 2, 31, 32, 64, 255, 65536, Integer.MAX_VALUE,
        Integer.MIN_VALUE, Integer.MIN_VALUE + 1, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    private static final double[] REALS = {0, -0.0, 1, -1, 0.5, -2.5, 0x1p31, -0x1p63, 1e30, 1e300, Float.MIN_VALUE,
        Double.MIN_VALUE, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    private static final int HASH_DEPTH = 3;

    private static SplittableRandom random;
    /** Messages and traces are slow to make, so only this many more exceptions give theirs. */
    static int tracesLeft;

    /** Forgets the previous program. */
    static void reset(int seed) {
        random = new SplittableRandom(seed);
        sharedCell = new Cell(seed);
        sharedCell.cellField = sharedCell;
    }

    static long integer() {
        long bits = random.nextLong();
        return (bits & 3) == 0 ? INTEGERS[random.nextInt(INTEGERS.length)] : bits >> (bits & 4) * 14 + 3;
    }

    static double real() {
        return random.nextInt(4) == 0 ? REALS[random.nextInt(REALS.length)] : random.nextInt() / 1e6;
    }

    static <T> T filled(T array) {
        if (array instanceof boolean[] a) for (int i = 0; i < a.length; i++) a[i] = integer() > 0;
        if (array instanceof byte[] a) for (int i = 0; i < a.length; i++) a[i] = (byte) integer();
        if (array instanceof short[] a) for (int i = 0; i < a.length; i++) a[i] = (short) integer();
        if (array instanceof char[] a) for (int i = 0; i < a.length; i++) a[i] = (char) integer();
        if (array instanceof int[] a) for (int i = 0; i < a.length; i++) a[i] = (int) integer();
        if (array instanceof long[] a) for (int i = 0; i < a.length; i++) a[i] = integer();
        if (array instanceof float[] a) for (int i = 0; i < a.length; i++) a[i] = (float) real();
        if (array instanceof double[] a) for (int i = 0; i < a.length; i++) a[i] = real();
        if (array instanceof Object[] a)
            for (int i = 0; i < a.length; i++) a[i] = a[i] == null ? new Cell(i) : filled(a[i]);
        return array;
    }

    static long hash(Object value) {
        return hash(value, HASH_DEPTH);
    }

    private static long hash(Object value, int depth) {
        if (value == null || depth == 0) return 0;
        if (value instanceof Cell cell) {
            long h = Boolean.hashCode(cell.booleanField) + 3L * cell.byteField + 5L * cell.shortField
                + 7L * cell.charField + 11L * cell.intField + 13 * cell.longField
                + 17L * Float.hashCode(cell.floatField) + 19L * Double.hashCode(cell.doubleField);
            return h + 23 * hash(cell.cellField, depth - 1) + 29 * hash(cell.objectField, depth - 1);
        }
        if (value instanceof Object[] elements) {
            long h = 1;
            for (Object element : elements) h = h * 31 + hash(element, depth - 1);
            return h;
        }
        if (value instanceof Action) return 1;
        // This is the one method that hashes a box and an array of any primitive type alike.
        return Arrays.deepHashCode(new Object[] {value});
    }

    /** Covers the class, the message, and the method and line of each frame above Batch's. */
    static long caught(Throwable thrown) {
        long h = thrown.getClass().getName().hashCode();
        if (thrown == SHARED_FAILURE || tracesLeft == 0) return h;
        tracesLeft--;
        h = h * 31 + Objects.hashCode(thrown.getMessage());
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().equals("Batch")) break;
            h = (h * 31 + frame.getMethodName().hashCode()) * 31 + frame.getLineNumber();
        }
        if (Batch.isVerbose) thrown.printStackTrace(System.out);
        return h;
    }
}
