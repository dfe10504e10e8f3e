// hot: always

/** Compiled code names objects whose compressed references have their top bit set, as those of large arrays do. */
public class LargeConstants {
    static final int[] FIRST = new int[100_000], SECOND = new int[100_001];
    static Object stored;

    /** Synchronized and recursive, to remain a call with arguments on the stack. */
    static synchronized int lengths(int a, int b, int c, int d, int e, int f, int[] g, int[] h, int[] i) {
        return a > 0 ? lengths(a - 1, b, c, d, e, f, SECOND, FIRST, g) + h.length : g.length - i.length;
    }

    static long use(int round, int[] other) {
        int[] chosen = round % 3 == 0 ? FIRST : SECOND;
        chosen[round % 100] += round;
        stored = round % 2 == 0 ? SECOND : chosen;
        return lengths(round % 4, 1, 2, 3, 4, 5, FIRST, chosen, SECOND) + (other == FIRST ? FIRST[7] : SECOND[round % 100]);
    }

    public static void main(String[] arguments) {
        long sum = 0;
        for (int round = 0; round < 200_000; round++) sum += use(round, round % 5 == 0 ? FIRST : SECOND);
        System.out.println(sum + " " + (stored == SECOND));
    }
}
