import java.util.Arrays;

/** Each value is all zeros or all ones, whatever another thread does while it is copied or filled. */
public class UntornCopies {
    static final long MILLISECONDS = 150;
    static volatile boolean isDone;

    static class Flags implements Cloneable {
        volatile long first, second, last;

        Flags twin() {
            try {
                return (Flags) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    interface Round {
        boolean tears(int number);
    }

    static void race(String name, Runnable writer, Round reader) throws InterruptedException {
        isDone = false;
        Thread thread = new Thread(() -> {
            while (!isDone) writer.run();
        });
        thread.start();
        boolean isTorn = false;
        long end = System.currentTimeMillis() + MILLISECONDS;
        for (int number = 0; System.currentTimeMillis() < end; number++) isTorn |= reader.tears(number);
        isDone = true;
        thread.join();
        System.out.println(name + " torn: " + isTorn);
    }

    static boolean isTorn(long value) {
        return value != 0 && value != -1;
    }

    static boolean isTorn(int[] values) {
        for (int value : values) if (isTorn(value)) return true;
        return false;
    }

    /** Long copies go in pieces, which must be taken in the right order. */
    static void overlaps() {
        for (int distance : new int[] {1, 495, 496, 497, 3000}) {
            int[] up = new int[8000];
            Arrays.setAll(up, i -> i);
            int[] down = up.clone();
            System.arraycopy(up, 3, up, 3 + distance, 4001);
            System.arraycopy(down, 3 + distance, down, 3, 4001);
            System.out.println(distance + ": " + Arrays.hashCode(up) + " " + Arrays.hashCode(down));
        }
    }

    public static void main(String[] args) throws InterruptedException {
        overlaps();
        Flags flags = new Flags();
        race("fields", () -> flags.first = flags.second = flags.last = ~flags.last, number -> {
            Flags twin = flags.twin();
            return isTorn(twin.first) || isTorn(twin.second) || isTorn(twin.last);
        });

        int[] source = new int[4100], target = new int[4600];
        Runnable flip = () -> {
            for (int i = 0; i < source.length; i += 7) source[i] = ~source[i];
        };
        race("arraycopy", flip, number -> {
            System.arraycopy(source, number % 9, target, number % 515, 600 + number * 37 % 3400);
            return isTorn(target);
        });
        race("clone", flip, number -> isTorn(source.clone()));
        race("fill", () -> {
            Arrays.fill(source, 1, 700, 0);
            Arrays.fill(source, 3, 691, -1);
        }, number -> isTorn(source));
    }
}
