// options: -Xmx64m
import java.util.Arrays;
import java.util.Random;

/** Every way of storing a new object in an old one keeps it alive, in small arrays and in large ones. */
public class OldToYoungStores {
    static Cell inStatic;

    static final class Cell implements Cloneable {
        final int id;
        final int[] padding;
        Cell other;

        Cell(int id, int length) {
            this.id = id;
            padding = new int[length];
            if (padding[length - 1] != 0) throw new AssertionError("a new array is not zero");
            padding[length - 1] = id;
        }

        Cell copy() throws CloneNotSupportedException {
            return (Cell) clone();
        }

        int check() {
            if (padding[padding.length - 1] != id) throw new AssertionError("cell " + id + " changed");
            return id;
        }
    }

    static long churn(int slots) throws CloneNotSupportedException {
        Random random = new Random(slots);
        Cell[] table = new Cell[slots];
        Arrays.fill(table, inStatic = new Cell(0, 1));
        System.gc();
        long sum = 0;
        for (int step = 1; step <= 40_000; step++) {
            int at = random.nextInt(slots - 8);
            Cell fresh = new Cell(step, step % 300 == 0 ? 1000 + random.nextInt(20_000) : 1 + random.nextInt(200));
            sum = sum * 31 + table[at].check() + (table[at].other == null ? 0 : table[at].other.check());
            switch (random.nextInt(6)) {
                case 0 -> table[at] = fresh;
                case 1 -> table[at].other = fresh;
                case 2 -> System.arraycopy(new Cell[] {fresh, inStatic, fresh}, 0, table, at, 3);
                case 3 -> System.arraycopy(table, at + step % 2, table, at + 1 - step % 2, 7);
                case 4 -> table[at] = table[at + 1].copy();
                default -> inStatic = fresh;
            }
            if (step % 15_000 == 0) table = table.clone();
        }
        for (Cell cell : table) sum += cell.check();
        return sum;
    }

    public static void main(String[] args) throws CloneNotSupportedException {
        for (int slots : new int[] {50, 1500, 100_000}) System.out.println(slots + ": " + churn(slots));
    }
}
