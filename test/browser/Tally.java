public class Tally {
    static long sum(int[] values) {
        long total = 0;
        for (int value : values) {
            total += value;
        }
        return total;
    }

    static int share(int amount, int people) {
        try {
            return amount / people;
        } catch (ArithmeticException nobody) {
            return 0;
        }
    }

    public static void main(String[] arguments) {
        long total = sum(new int[] {3, 4});
        System.out.println(total);
        System.out.println(share((int) total, 0));
    }
}
