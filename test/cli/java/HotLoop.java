/** Spends its whole run in one call of main, so only a move to compiled code in mid-loop can speed it up. */
public class HotLoop {
    public static void main(String[] arguments) {
        long rounds = Long.parseLong(arguments[0]), sum = 0;
        for (long i = 0; i < rounds; i++) {
            sum = sum * 31 + i;
        }
        System.out.println(sum);
    }
}
