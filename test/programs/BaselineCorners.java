import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntSupplier;

/** What a one-pass compiler can get wrong: operands that are not yet in memory, and code that is linked late. */
public class BaselineCorners {
    long wide;
    int narrow;
    final long[] longs = new long[2];

    static int id(int value) { return value; }

    // An operand that is still in its local must be read before that changes.
    static long staleLocals(int a, long b) {
        int first = a + (a = 7) * a++ + a;
        long second = b - (b = first) + b++ * (b <<= 3);
        return first * 31L + second + a + b;
    }

    // More operands are alive than there are registers, across a call too.
    static int deep(int a, int b) {
        return (a + 1) * ((b + 2) - ((a ^ 3) + ((b * 4) ^ ((a - 5) | ((b >> 1) + ((a << 2) - ((b + a) * ((a * b)
                + id((a - b) * ((a | b) + 1))))))))));
    }

    // javac uses every form of dup here, on operands that calls have flushed.
    long shuffles(int a) {
        int[] ints = new int[2];
        long sum = longs[id(1)] = wide = id(a) - 9L;
        sum += longs[id(1)]++ + wide-- + (ints[id(0)] = narrow = -id(a)) + ints[0]++ + narrow++;
        return sum + (a > 0 ? longs[1] : wide) * (a % 2 == 0 ? ints[0] : narrow);
    }

    static String many(int a, double b, long c, float d, Object e, byte f, double g, int h, float i, long j, double k,
            char l, double m, double n, float o, double p, short q, float r, boolean s) {
        return "" + a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s;
    }

    static int order(int a, int b, int c, int d, int e, int f) { return ((((a * 7 + b) * 7 + c) * 7 + d) * 7 + e) * 7 + f; }

    static class Late {
        static volatile long count = 5;
        volatile double level;
        boolean flag;

        static { System.out.println("Late is initialised"); }

        static float half(long value, float other) { return value / 2f + other; }
    }

    interface LateFace { int get(); }

    static class LateChild extends Late implements LateFace {
        public int get() { return 11; }
    }

    static class LateError extends RuntimeException {}

    // The loop is compiled, and holds a lock, long before its second half first runs.
    static synchronized long linksLate(int turns, MethodHandle handle) throws Throwable {
        long sum = 0;
        Object object = null;
        for (int i = 0; i < turns; i++) {
            sum += object instanceof LateFace ? 1 : 0;
            Late late = (Late) object;
            if (i < turns / 2) continue;
            try {
                if (i % 1000 == 0) throw new LateError();
                int captured = i;
                IntSupplier supplier = () -> captured;
                object = late = new LateChild();
                late.level = Late.half(Late.count++, i);
                late.flag = i % 3 == 0;
                LateFace[][] faces = {new LateFace[] {(LateFace) object}};
                sum += (long) late.level + (late.flag ? faces[0][0].get() : new Late[2][3][1].length)
                        + supplier.getAsInt() + LateChild.class.getName().length() + "late".length()
                        + (int) handle.invokeExact(i);
            } catch (LateError e) {
                sum ^= i;
            }
        }
        if (turns % 2 == 1) throw new IllegalStateException(Long.toString(sum));
        return Thread.holdsLock(BaselineCorners.class) ? sum : -1;
    }

    synchronized double movesWithResult(int turns) {
        double sum = 0;
        for (int i = 0; i < turns; i++) sum += i > turns / 2 ? Math.sqrt(i) : 0.5f;
        return sum;
    }

    static int sparse(int key) {
        switch (key) {
            case Integer.MIN_VALUE: return 1;
            case -1000: return 2;
            case -1: return 3;
            case 7: return 4;
            case 100: return 5;
            case 1000: return 6;
            case 65536: return 7;
            case Integer.MAX_VALUE: return 8;
            default: return 0;
        }
    }

    public static void main(String[] arguments) throws Throwable {
        BaselineCorners corners = new BaselineCorners();
        long sum = 0;
        for (int i = -300; i < 300; i++) {
            sum = sum * 31 + staleLocals(i, i * 0x1_0000_0001L) + deep(i, 17 - i) + corners.shuffles(i);
            sum += many(i, i / 3.0, sum, i / 7f, "e", (byte) i, -i, i + 1, 2, -sum, 3, (char) (i + 400), 4, 5, i, i * 0.1,
                    (short) (i << 8), 6, i > 0).hashCode();
            sum += order(i + 1, i + 2, i + 3, i + 4, i + 5, i + 6) ^ order(i, i * 2, 3, i * 4, i, i * 6);
        }
        System.out.println(sum);

        MethodHandle handle = MethodHandles.lookup().findStatic(BaselineCorners.class, "id",
                MethodType.methodType(int.class, int.class));
        try {
            linksLate(20_001, handle);
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage() + " " + e.getStackTrace()[0] + " " + e.getStackTrace()[1].getMethodName());
        }
        System.out.println(Thread.holdsLock(BaselineCorners.class) + " " + linksLate(4000, handle));
        System.out.println(corners.movesWithResult(100_000) + " " + Thread.holdsLock(corners));

        StringBuilder cases = new StringBuilder();
        for (int round = 0; round < 20; round++) {
            cases.setLength(0);
            for (int key : new int[] {Integer.MIN_VALUE, -1000, -1, 7, 100, 1000, 65536, Integer.MAX_VALUE})
                cases.append(sparse(key - 1)).append(sparse(key)).append(sparse(key + 1)).append(' ');
        }
        System.out.println(cases);
    }
}
