import java.lang.ref.WeakReference;
import java.util.Random;

/** Threads keep moving the only reference to each old object, in all the ways that could hide it from a marker. */
// options: -Xmx48m -XX:MaxGCPauseMillis=1
// stress: 20000
// wide: always
public class HiddenFromMarking {
    static final class Item {
        final int number, hash = System.identityHashCode(this);
        final int[] contents;
        final String name;
        final WeakReference<Item> self = new WeakReference<>(this);

        Item(int number) {
            this.number = number;
            contents = new int[number % 1000 == 0 ? 3000 : number % 40 + 1];
            contents[contents.length - 1] = number;
            name = number % 16 == 0 ? ("item " + number).intern() : null;
        }

        long check() {
            boolean isWhole = contents[contents.length - 1] == number && hash == System.identityHashCode(this);
            if (!isWhole || self.get() != this || (name != null && name != ("item " + number).intern()))
                throw new AssertionError("item " + number + " is damaged");
            return number;
        }
    }

    record Box(Item item) {}

    static long shuffle(int seed) {
        Random random = new Random(seed);
        Item[][] shelves = new Item[4][];
        for (int i = 0; i < shelves.length; i++) {
            shelves[i] = new Item[i == 0 ? 12_000 : 1500];
            for (int k = 0; k < shelves[i].length; k++) shelves[i][k] = new Item(k);
        }
        Item inLocal = new Item(1);
        Box inYoung = new Box(new Item(2));
        long sum = 0;
        for (int step = 0; step < 250_000; step++) {
            Item[] shelf = shelves[random.nextInt(2) * random.nextInt(shelves.length)];
            int place = random.nextInt(shelf.length);
            Item taken = shelf[place];
            sum += taken.check();
            switch (random.nextInt(5)) {
                case 0 -> {
                    shelf[place] = inLocal;
                    inLocal = taken.self.get();
                }
                case 1 -> {
                    shelf[place] = inYoung.item();
                    inYoung = new Box(taken);
                }
                case 2 -> {
                    int length = Math.min(200, shelf.length - place - 1);
                    System.arraycopy(shelf, place + 1, shelf, place, length);
                    shelf[place + length] = taken;
                }
                default -> shelf[place] = new Item(step);
            }
            if (step % 20_000 == 0) shelves[0] = shelves[0].clone();
        }
        return sum + inLocal.check() + inYoung.item().check();
    }

    public static void main(String[] arguments) throws InterruptedException {
        long[] sums = new long[2];
        Thread other = new Thread(() -> sums[1] = shuffle(1));
        other.start();
        sums[0] = shuffle(0);
        other.join();
        System.out.println(sums[0] + " " + sums[1]);
    }
}
