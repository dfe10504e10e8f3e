/** Methods whose checks, calls and allocations each meet a known fate. */
public class Fates {
    static class Late {
        static int value = Integer.getInteger("late", 0);
    }

    int weight;

    final int times(int factor) {
        return weight * factor;
    }

    static int scaled(Fates fates, int factor) {
        return fates.times(factor);
    }

    static int twice(int[] values, int index) {
        return values[index] + values[index];
    }

    static void fill(int[] values, int count) {
        for (int i = 0; i < count; i++) values[i] = i;
    }

    static boolean casts(Object object) {
        return (Fates) object == (Fates) object;
    }

    static int late() {
        return Late.value + Late.value;
    }

    static int temporary(int number) {
        Fates made = new Fates();
        made.weight = number;
        return made.weight;
    }

    static Object escaping() {
        return new Fates();
    }

    static int countDown(int number) {
        return number == 0 ? 0 : countDown(number - 1);
    }

    public static void main(String[] arguments) {
        System.out.println(1234567);
        late();
        late();
    }
}
