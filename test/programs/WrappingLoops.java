// hot: always
// options: -Xmx64m
import java.util.function.LongSupplier;

/** A counter that overflows wraps around, and the access that follows throws, however the loop was optimised. */
public class WrappingLoops {
    static long hugeStep(int[] cells) {
        long sum = 0;
        for (int at = 700; at < cells.length; at += Integer.MAX_VALUE - 500) sum += cells[at];
        return sum;
    }

    static long hugeStepTo(int[] cells, int from, int limit) {
        long sum = 0;
        for (int at = from; at < limit; at += Integer.MAX_VALUE - 500) sum += cells[at];
        return sum;
    }

    static long nearTheTop(int[] cells, int from, int limit) {
        long sum = 0;
        for (int at = from; at < limit; at += 7) sum += cells[at - (Integer.MAX_VALUE - 900)];
        return sum;
    }

    static long nearTheBottom(int[] cells, int from, int limit) {
        long sum = 0;
        for (int at = from; at > limit; at -= 7) sum += cells[at - Integer.MIN_VALUE];
        return sum;
    }

    static long lookingAhead(int[] cells, int from, int limit) {
        long sum = 0;
        for (int at = from; at + 3 < limit; at += 4) sum += cells[at - (Integer.MAX_VALUE - 900)];
        return sum;
    }

    static long longCounter(int[] cells, long from, long limit) {
        long sum = 0;
        for (long at = from; at < limit; at += Long.MAX_VALUE - 500) {
            if (at < 0 || at >= cells.length) throw new IndexOutOfBoundsException("at " + at);
            sum += cells[(int) at];
        }
        return sum;
    }

    // These run for several strips, or just about one.

    static long upwards(int[] cells, int count) {
        long sum = 0;
        for (int at = 0; at < count; at++) sum = sum * 31 + cells[at];
        return sum;
    }

    static long downwards(int[] cells, int count) {
        long sum = 0;
        for (int at = count - 1; at >= 0; at -= 3) sum = sum * 31 + cells[at];
        return sum;
    }

    static int vectorised(int[] cells, int count) {
        int sum = 0;
        for (int at = 0; at < count; at++) sum += cells[at];
        return sum;
    }

    static long strided(int[] cells, int count, int step) {
        long sum = 0;
        for (int at = 0; at < count; at += step) sum = sum * 31 + cells[at];
        return sum;
    }

    static long stridedWithoutArray(int from, int limit, int step) {
        long sum = 0;
        for (int at = from; at <= limit; at += step) sum = sum * 31 + at;
        return sum;
    }

    static long aroundTheEnd(int from, int to) {
        long sum = 0;
        for (int at = from; at != to; at += 3) sum = sum * 31 + at;
        return sum;
    }

    static void show(LongSupplier loop) {
        try {
            System.out.println(loop.getAsLong());
        } catch (IndexOutOfBoundsException thrown) {
            System.out.println(thrown.getMessage());
        }
    }

    static int[] numbered(int length) {
        int[] cells = new int[length];
        for (int i = 0; i < length; i++) cells[i] = i * i + 1;
        return cells;
    }

    public static void main(String[] arguments) {
        int[] cells = numbered(1000), many = numbered(1_200_000);
        int top = Integer.MAX_VALUE, bottom = Integer.MIN_VALUE;
        show(() -> hugeStep(cells));
        show(() -> hugeStep(numbered(400)));
        for (int limit : new int[] {400, 501, 502, 1000, top})
            for (int from : new int[] {0, 500, 501, 700}) show(() -> hugeStepTo(cells, from, limit));
        for (int distance = 0; distance < 9; distance++) {
            int back = distance;
            show(() -> nearTheTop(cells, top - 800, top - back));
            show(() -> nearTheBottom(cells, bottom + 800, bottom + back));
            show(() -> lookingAhead(cells, top - 800 + back, top - back / 2));
            show(() -> lookingAhead(cells, top - back, 0));
            show(() -> longCounter(cells, 497 + back, 1000));
        }
        for (int strips : new int[] {1, 2, 3, 8, 32, 64, 147}) {
            for (int extra = -2; extra <= 4; extra++) {
                int count = (strips << 13) + extra;
                show(() -> upwards(many, count) ^ downwards(many, count) ^ vectorised(many, count));
                for (int step : new int[] {1, 7, 1 << 17, top, -1}) show(() -> strided(many, count, step));
                show(() -> stridedWithoutArray(top - 5 - 5 * count, top - 5, 5) ^ stridedWithoutArray(bottom + count, 9, -3));
                show(() -> aroundTheEnd(top - 5000, top - 5000 + 3 * count));
            }
        }
    }
}
