/** One call that runs for seconds, and so can reach better code only by leaving its loop. */
public class LongLoop {
    public static void main(String[] arguments) {
        long state = 1;
        for (int round = 0; round < 2_000_000; round++)
            for (int i = 0; i < 1000; i++) state = state * 31 + (state >>> 7 ^ i);
        System.out.println("state " + state);
    }
}
