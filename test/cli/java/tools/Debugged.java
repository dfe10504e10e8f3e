import java.util.List;

/** What Debugger inspects. It finds lines by their comments. */
public class Debugged {
    static int sold;
    long takings;

    static int price(int count, boolean isLast) {
        int cents = count * 3;
        if (isLast)
            cents += 1000; // price
        return cents;
    }

    synchronized long sell(String item, int count) {
        long before = takings;
        takings += price(count, count < 0); // sell
        sold++;
        return takings - before;
    }

    String describe(int width) { return "till of " + width; }

    static String motto() { return "old motto"; }

    static void parse(String text) {
        try {
            Integer.parseInt(text);
        } catch (NumberFormatException e) {
            System.out.println("caught " + e.getMessage());
        }
    }

    public static void main(String[] args) throws Exception {
        Debugged till = new Debugged();
        double rate = 1.5;
        // Enough for all of it to be compiled.
        for (int i = 200_000; i >= -1; i--) {
            if (i == -1) System.out.println("warm " + motto());
            long gain = till.sell("tea", i);
            if (i == -1) System.out.println("gain " + gain + " at " + rate);
        }
        List.of("x").forEach(Debugged::parse); // library
        till.sell("cake", 2);
        System.out.println(motto());
        if (Runtime.version().feature() >= 21) {
            Runnable task = () -> {
                for (int round = 0; round < 2; round++) {
                    Thread.yield(); // virtual
                    System.out.println("round " + round);
                }
            };
            ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task)).join();
        }
    }
}
