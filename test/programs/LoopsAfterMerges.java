/** Loops whose header is also where paths meet, with a variable that differs by path and that the loop leaves alone. */
public class LoopsAfterMerges {
    static int afterBranch(boolean isLarge, int turns) {
        int step = 1, sum = 0;
        if (isLarge) step = 1000;
        while (turns-- > 0) sum += step;
        return sum;
    }

    static int withReference(Object value, int turns) {
        int sum = 0;
        if (value == null) value = "none";
        do {
            sum += value instanceof String text ? text.length() : 1;
        } while (--turns > 0);
        return sum;
    }

    /** The handler that unlocks covers itself, which makes it a loop. */
    static int inUnlockHandler(Object lock, int[] values, int divisor) {
        int stage = 0;
        try {
            synchronized (lock) {
                try {
                    stage = 1;
                    stage += values[1] / divisor;
                } catch (IndexOutOfBoundsException e) {
                    stage = 2;
                    stage += values[0] / divisor;
                }
            }
        } catch (ArithmeticException e) {
            return -stage;
        }
        return stage;
    }

    public static void main(String[] arguments) {
        Object[] values = {null, "seven", 7};
        long branches = 0, references = 0, handlers = 0;
        for (int i = 0; i < 20_000; i++) {
            branches += afterBranch(i % 3 == 0, i % 7);
            references += withReference(values[i % 3], i % 5);
            handlers += inUnlockHandler(values, i % 2 == 0 ? new int[] {60} : new int[] {60, 90}, i % 5);
        }
        System.out.println(branches + " " + references + " " + handlers);
    }
}
