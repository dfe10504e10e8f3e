import java.util.ArrayList;
import java.util.List;

/** What filled the heap was held only by a compiled frame, whose remains later frames must not inherit. */
// options: -Xmx32m
// stress: 50000
public class RecoveryInCompiledCode {
    static void fill(int length) {
        List<long[]> hoard = new ArrayList<>();
        while (true) hoard.add(new long[length]);
    }

    static long work(int count) {
        long[][] rows = new long[count][];
        long total = 0;
        for (int i = 0; i < count; i++) total += (rows[i] = new long[1 + i % 3000]).length;
        return total;
    }

    public static void main(String[] arguments) {
        for (int length : new int[] {4000, 500, 30_000}) {
            try {
                fill(length);
            } catch (OutOfMemoryError expected) {
                System.out.println(work(1500));
            }
        }
    }
}
