import java.util.function.LongSupplier;

public class Exceptions implements LongSupplier {
    private static final class Escape extends Exception {
        Escape() { super(null, null, false, false); }
    }

    private static int descend(int depth, int value) throws Escape {
        if (depth > 0) return descend(depth - 1, value) + 1;
        if (value % 2 == 0) throw new Escape();
        if (value % 16 == 1) throw new IllegalStateException("odd");
        return value;
    }

    @Override
    public long getAsLong() {
        long checksum = 0;
        for (int value = 0; value < 20_000; value++) {
            try {
                checksum += descend(6, value);
            } catch (Escape escape) {
                checksum += 3;
            } catch (IllegalStateException exception) {
                checksum += exception.getMessage().length();
            }
        }
        return checksum;
    }
}
