/** Spends its run in many calls of one method, so code that is compiled again soon takes over. */
public class HotCalls {
    static final int STEPS = 10_000;

    static long round(long sum) {
        for (int i = 0; i < STEPS; i++) {
            sum = sum * 31 + (sum >>> 7) + i;
        }
        return sum;
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        // A call through reflection cannot be inlined into this loop.
        var round = HotCalls.class.getDeclaredMethod("round", long.class);
        long sum = 0;
        for (long left = Long.parseLong(arguments[0]); left > 0; left -= STEPS) {
            sum = (Long) round.invoke(null, sum);
        }
        System.out.println(sum);
    }
}
