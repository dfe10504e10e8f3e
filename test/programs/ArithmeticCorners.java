/** Every numeric instruction and numeric intrinsic, on the values where a processor and Java disagree. */
public class ArithmeticCorners {
    static final int[] INTS = {0, 1, -1, 2, 7, -7, 31, 32, 33, 63, 64, 127, 128, 255, 65535, 65536, 16777217,
        Integer.MAX_VALUE, Integer.MIN_VALUE};
    static final long[] LONGS = {0, 1, -1, 7, -7, 64, 1L << 32, (1L << 53) + 1, 0x123456789abcdef0L, Long.MAX_VALUE,
        Long.MIN_VALUE};
    static final double[] DOUBLES = {0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 3e9, -3e9, 1e19, -1e19, 1e300,
        Float.MIN_VALUE, Double.MIN_VALUE, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
        Double.NaN};
    static long hash;

    static void mix(long value) { hash = (hash ^ value ^ hash >>> 29) * 0x9e3779b97f4a7c15L; }
    static void mix(double value) { mix(Double.doubleToLongBits(value)); }
    static void mix(boolean value) { mix(value ? 1L : 0L); }

    static void ints(int a, int b) {
        mix(a + b); mix(a - b); mix(a * b); mix(-a); mix(a & b); mix(a | b); mix(a ^ b);
        mix(a << b); mix(a >> b); mix(a >>> b); mix(a / -1); mix(a % -1); mix(a / 7); mix(a % 8);
        try { mix(a / b); } catch (ArithmeticException e) { mix(-5); }
        try { mix(a % b); } catch (ArithmeticException e) { mix(-6); }
        mix((byte) a); mix((char) a); mix((short) a); mix((float) a); mix((double) a);
        mix(a < b); mix(a <= b); mix(a > b); mix(a >= b); mix(a == b); mix(a != b);
        mix(a < 0); mix(a <= 0); mix(a > 0); mix(a >= 0); mix(a == 0); mix(a != 0);
        mix(Math.min(a, b)); mix(Math.max(a, b)); mix(Math.abs(a)); mix(Integer.bitCount(a));
        mix(Integer.numberOfLeadingZeros(a)); mix(Integer.numberOfTrailingZeros(a)); mix(Integer.reverseBytes(a));
        a += 30000; b -= 128; mix(a); mix(b);
    }

    static void longs(long a, long b) {
        mix(a + b); mix(a - b); mix(a * b); mix(-a); mix(a & b); mix(a | b); mix(a ^ b);
        mix(a << b); mix(a >> b); mix(a >>> b); mix(a / -1); mix(a % -1);
        try { mix(a / b); } catch (ArithmeticException e) { mix(-5); }
        try { mix(a % b); } catch (ArithmeticException e) { mix(-6); }
        mix((int) a); mix((float) a); mix((double) a);
        mix(a < b); mix(a <= b); mix(a > b); mix(a >= b); mix(a == b); mix(a != b);
        mix(Math.min(a, b)); mix(Math.max(a, b)); mix(Math.abs(a)); mix(Math.multiplyHigh(a, b));
        mix(Long.bitCount(a)); mix(Long.numberOfLeadingZeros(a)); mix(Long.numberOfTrailingZeros(a));
        mix(Long.reverseBytes(a));
    }

    static void floats(float a, float b) {
        mix(a + b); mix(a - b); mix(a * b); mix(a / b); mix(a % b); mix(-a); mix(a * b + a);
        mix((int) a); mix((long) a); mix((char) a); mix(Float.floatToIntBits(a));
        mix(a < b); mix(a <= b); mix(a > b); mix(a >= b); mix(a == b); mix(a != b);
        mix(!(a < b)); mix(!(a <= b)); mix(!(a > b)); mix(!(a >= b));
        mix(Math.min(a, b)); mix(Math.max(a, b)); mix(Math.abs(a));
    }

    static void doubles(double a, double b) {
        mix(a + b); mix(a - b); mix(a * b); mix(a / b); mix(a % b); mix(-a); mix(a * b + a);
        mix((int) a); mix((long) a); mix((float) a);
        mix(a < b); mix(a <= b); mix(a > b); mix(a >= b); mix(a == b); mix(a != b);
        mix(!(a < b)); mix(!(a <= b)); mix(!(a > b)); mix(!(a >= b));
        mix(Math.min(a, b)); mix(Math.max(a, b)); mix(Math.abs(a)); mix(Math.sqrt(a));
        mix(Math.floor(a)); mix(Math.ceil(a)); mix(Math.rint(a)); mix(Math.round(a));
    }

    static void report(String name, Runnable work) {
        hash = 0;
        for (int round = 0; round < 50; round++) work.run();
        System.out.println(name + " " + hash);
    }

    public static void main(String[] args) {
        report("int", () -> { for (int a : INTS) for (int b : INTS) ints(a, b); });
        report("long", () -> { for (long a : LONGS) for (long b : LONGS) longs(a, b); });
        report("float", () -> { for (double a : DOUBLES) for (double b : DOUBLES) floats((float) a, (float) b); });
        report("double", () -> { for (double a : DOUBLES) for (double b : DOUBLES) doubles(a, b); });
        report("fma", () -> { for (int a = 1; a < 9; a++) mix(Math.fma(0.1 * a, 10, -a)); });
        report("fma of floats", () -> { for (int a = 1; a < 9; a++) mix(Math.fma(0.1f * a, 10f, -a)); });
    }
}
