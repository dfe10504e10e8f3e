/** Calls a method as often as its argument says. */
public class FewCalls {
    static int step(int value) {
        return value % 3 == 0 ? value * 31 + 7 : value + 1;
    }

    public static void main(String[] arguments) {
        int value = 0;
        for (int i = Integer.parseInt(arguments[0]); i > 0; i--) {
            value = step(value);
        }
        System.out.println(value);
    }
}
