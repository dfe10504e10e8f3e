// options: -Xmx64m
// Each loop holds the only reference to its array, indexes it at an offset, and makes the collector run meanwhile.
// Were the array moved or freed, the garbage that takes its place would change the sums.
public class DerivedPointers {
    static final int LENGTH = 300;
    static int[] garbage;

    static int churn() {
        garbage = new int[LENGTH];
        java.util.Arrays.fill(garbage, -1);
        return garbage.length;
    }

    static int[] ints(int seed) {
        int[] values = new int[LENGTH];
        for (int i = 0; i < LENGTH; i++) values[i] = seed + i * i;
        return values;
    }

    static long farAhead(int seed, int start) {
        int[] values = ints(seed);
        long sum = 0;
        for (int i = -start; i < LENGTH - start; i++) sum = sum * 3 + churn() + values[i + start];
        return sum;
    }

    static long backwards(int seed, int start) {
        int[] values = ints(seed);
        long sum = 0;
        for (int i = start + LENGTH - 1; i >= start; i -= 2) sum = sum * 5 + churn() + values[i - start];
        return sum;
    }

    static long eitherArray(int seed, int start) {
        int[] first = ints(seed), second = ints(~seed);
        long sum = 0;
        for (int i = -start; i < LENGTH - start; i++) {
            churn();
            sum = sum * 7 + ((sum & 4) == 0 ? first[i + start] : second[i + start]);
        }
        return sum;
    }

    static long nested(int seed, int start) {
        int[] values = ints(seed);
        long sum = 0;
        for (int round = 0; round < 50; round++) {
            churn();
            for (int i = -start; i < LENGTH - start; i++) sum += values[i + start] ^ round;
        }
        return sum;
    }

    public static void main(String[] arguments) {
        long[] sums = new long[4];
        for (int seed = 0; seed < 150; seed++) {
            int start = 1_000_000 + seed;
            sums[0] += farAhead(seed, start);
            sums[1] += backwards(seed, start);
            sums[2] += eitherArray(seed, start);
            sums[3] += nested(seed, start);
        }
        System.out.println(java.util.Arrays.toString(sums));
    }
}
