import java.util.Arrays;
import java.util.function.LongSupplier;

/** Runs one kernel until it is warm. Prints its checksum, and a round's median wall time and mean processor time in nanoseconds. */
public class Kernels {
    private static final long WARMING_NANOS = 3_000_000_000L;
    // The system counts processor time in hundredths of a second, so it needs a longer span than the timed rounds.
    private static final long COUNTING_NANOS = 1_000_000_000L;
    private static final int TIMED_ROUNDS = 21;

    public static void main(String[] arguments) throws ReflectiveOperationException {
        LongSupplier kernel = (LongSupplier) Class.forName(arguments[0]).getDeclaredConstructor().newInstance();
        processorNanos(); // Loads its classes, which might later disturb compiled code.
        long start = System.nanoTime();
        long checksum = kernel.getAsLong();
        repeat(kernel, checksum, start + WARMING_NANOS - COUNTING_NANOS);
        long used = processorNanos();
        int counted = repeat(kernel, checksum, start + WARMING_NANOS) + TIMED_ROUNDS;
        long[] rounds = new long[TIMED_ROUNDS];
        Arrays.setAll(rounds, round -> time(kernel, checksum));
        used = processorNanos() - used;
        Arrays.sort(rounds);
        System.out.println(checksum + " " + rounds[TIMED_ROUNDS / 2] + " " + used / counted);
    }

    private static int repeat(LongSupplier kernel, long checksum, long end) {
        int rounds = 0;
        for (; System.nanoTime() - end < 0; rounds++) time(kernel, checksum);
        return rounds;
    }

    private static long processorNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    private static long time(LongSupplier kernel, long checksum) {
        long start = System.nanoTime();
        if (kernel.getAsLong() != checksum) throw new AssertionError("a round gave another result");
        return System.nanoTime() - start;
    }
}
