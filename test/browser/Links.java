import java.util.function.IntUnaryOperator;

public class Links {
    interface Priced {
        int price();
    }

    static class Book implements Priced {
        public int price() {
            return 12;
        }
    }

    Object item;
    int count;

    static int parse(String s) {
        try {
            int v = Integer.parseInt(s);
            return v * 7;
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    void store(Object o, int k) {
        item = o;
        count = k + 1;
    }

    static int average(int[] marks) {
        int sum = 0;
        for (int mark : marks) {
            try {
                sum += 100 / mark;
            } catch (ArithmeticException e) {
                sum--;
            }
        }
        return sum / marks.length;
    }

    static int charge(int amount) {
        if (amount < 0) return 0;
        return amount + 5;
    }

    static int total(Priced priced, String text) {
        IntUnaryOperator twice = number -> {
            return 2 * number;
        };
        return twice.applyAsInt(parse(text)) + priced.price();
    }
}
