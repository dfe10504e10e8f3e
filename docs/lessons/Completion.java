public class Completion {
    static int attempts;

    static int divide(int dividend, int divisor) {
        return dividend / divisor;
    }

    static int counted(int divisor) {
        try {
            return divide(6, divisor);
        } finally {
            attempts++;
        }
    }

    static int guarded(int divisor) {
        try {
            return counted(divisor);
        } catch (IllegalStateException e) {
            return -1;
        } catch (RuntimeException e) {
            return -2;
        }
    }

    public static void main(String[] args) {
        System.out.println(guarded(Integer.parseInt(args[0])));
    }
}
