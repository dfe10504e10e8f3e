public class Frames {
    static long scale(long value, int factor) {
        long product = value * factor;
        return product + 1;
    }

    public static void main(String[] args) {
        System.out.println(scale(20, 2));
    }
}
