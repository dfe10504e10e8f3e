import java.util.*;

/** Loops, switches, handlers and locks, in shapes that are hard to turn into SSA form or to inline. */
// wide: always
public class CompiledFlow {
    static final RuntimeException STOP = new IllegalStateException("stop");
    static final Object LOCK = new Object();
    static int cleanups;

    interface Shape { int sides(); default int corners() { return sides(); } }
    static class Square implements Shape { public int sides() { return 4; } }
    static class Cube extends Square { @Override public int corners() { return 8; } }

    static void failOn(int i, int period) { if (i % period == 0) throw STOP; }
    static synchronized int lockedFailure(int i) { failOn(i, 5); return i; }
    static int cleanUp(int i) { try { failOn(i, 3); return i; } finally { cleanups++; } }

    static long localsInHandlers(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            int step = 0;
            double weight = 0;
            try {
                step = 1; failOn(i, 7);
                step = 2; weight = cleanUp(i);
                synchronized (LOCK) { step = 3; weight += lockedFailure(i); }
                step = 100 / (i & 3);
            } catch (IllegalStateException e) {
                sum += 1000 * step;
            } catch (ArithmeticException | ArrayStoreException e) {
                sum -= step;
                continue;
            } finally {
                sum += (long) weight;
            }
            sum += step;
        }
        return sum;
    }

    static int switches(int count) {
        int state = 0;
        outer:
        for (int i = 0; i < count; i++) {
            switch (i % 9) {
            case 0: case 4: state += 3;
            case 1: state ^= i; break;
            case 2: continue;
            case 7: for (int j = 0; ; j++) if (j > (state & 3)) continue outer;
            default: state--;
            }
            state += switch (i * 1_000_003) { case Integer.MIN_VALUE, 0 -> 1; case 2_000_006, 9_000_027 -> 2; default -> 5; };
        }
        return state;
    }

    /** Runs long enough to be entered in its innermost loop, with locals of every kind. */
    static String nested(long seed, float scale) {
        double total = 0;
        int[] counts = new int[7];
        Object last = null;
        for (int a = 0; a < 30; a++)
            for (int b = 0; b < 300; b++)
                for (int c = 0; c < 300; c++) {
                    seed = seed * 6364136223846793005L + c;
                    counts[(int) (seed >>> 40) % 7]++;
                    total += scale * (seed >> 60);
                    if (a == 29 && b == 299) last = List.of(a, c);
                }
        return total + " " + Arrays.toString(counts) + " " + last;
    }

    /** The receiver's class changes after the loop has been compiled for the first. */
    static long lateReceiver() {
        Shape shape = new Square();
        long sum = 0;
        for (int i = 0; i < 3_000_000; i++) {
            sum += 2L * count(shape, i);
            if (i == 2_900_000) shape = new Cube();
        }
        return sum;
    }

    static synchronized long count(Shape shape, int i) { return i + (long) shape.corners(); }

    public static void main(String[] args) {
        System.out.println(localsInHandlers(200_000) + " " + cleanups);
        System.out.println(Thread.holdsLock(LOCK) + " " + Thread.holdsLock(CompiledFlow.class));
        System.out.println(switches(200_000));
        System.out.println(nested(1, 0.5f));
        System.out.println(lateReceiver() + " " + Thread.holdsLock(CompiledFlow.class));
    }
}
