import java.util.Arrays;
import java.util.function.LongSupplier;

/** Runs one kernel until it is warm, and prints its checksum and the median nanoseconds of a round. */
public class Kernels {
    private static final long WARMING_NANOS = 3_000_000_000L;
    private static final int TIMED_ROUNDS = 21;

    public static void main(String[] arguments) throws ReflectiveOperationException {
        LongSupplier kernel = (LongSupplier) Class.forName(arguments[0]).getDeclaredConstructor().newInstance();
        long start = System.nanoTime();
        long checksum = kernel.getAsLong();
        while (System.nanoTime() - start < WARMING_NANOS) time(kernel, checksum);
        long[] rounds = new long[TIMED_ROUNDS];
        Arrays.setAll(rounds, round -> time(kernel, checksum));
        Arrays.sort(rounds);
        System.out.println(checksum + " " + rounds[TIMED_ROUNDS / 2]);
    }

    private static long time(LongSupplier kernel, long checksum) {
        long start = System.nanoTime();
        if (kernel.getAsLong() != checksum) throw new AssertionError("a round gave another result");
        return System.nanoTime() - start;
    }
}
