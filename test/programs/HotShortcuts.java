// hot: always
// stress: 200
import java.util.*;
import java.util.zip.CRC32;

/** What optimised code leaves out or does in line: the results, exceptions and stack traces are still Java's. */
public class HotShortcuts {
    static int quotient(int top, int bottom) { return top / bottom; }

    static synchronized int lockedQuotient(int top, int bottom) { return top / bottom; }

    static int cleanups;

    static int guardedQuotient(int top, int bottom) {
        try {
            return top / bottom;
        } finally {
            cleanups++;
        }
    }

    static String ignore(int what, int number, Object object) {
        int stage = 0;
        try {
            try {
                stage = 1;
                switch (what) {
                    case 0 -> stage = quotient(70, number);
                    case 1 -> stage = lockedQuotient(70, number);
                    case 2 -> stage = guardedQuotient(70, number);
                    case 3 -> stage = ((int[]) object)[number];
                    default -> stage = ((String) object).length();
                }
                stage += 100;
            } catch (ArithmeticException | ClassCastException ignored) {
                stage = -stage;
            } catch (NullPointerException read) {
                return "null at line " + read.getStackTrace()[0].getLineNumber();
            }
        } catch (IndexOutOfBoundsException ignored) {
        }
        return stage + " " + cleanups + " " + Thread.holdsLock(HotShortcuts.class);
    }

    /** The exception is read only in a later round of the loop. */
    static String remember(int[] divisors) {
        Exception last = null;
        StringBuilder log = new StringBuilder();
        for (int divisor : divisors) {
            log.append(last == null ? "none" : last.getMessage()).append(' ');
            try {
                log.append(12 / divisor);
            } catch (ArithmeticException e) {
                last = e;
            }
        }
        return log.toString();
    }

    static int descend(int depth, int[] cells) {
        if (depth == 0) return cells[0];
        return depth % 2 == 0 ? 1 + descend(depth - 1, cells) : 2 * descend(depth - 1, cells);
    }

    static int endless(int depth) { return endless(depth + 1) + endless(depth + 2); }

    static void recursion() {
        for (int depth = 0; depth < 9; depth++) {
            try {
                System.out.print(descend(depth, new int[] {depth}) + " ");
                descend(depth, new int[0]);
            } catch (ArrayIndexOutOfBoundsException e) {
                for (StackTraceElement frame : e.getStackTrace()) System.out.println(frame.getLineNumber());
            }
        }
        try {
            endless(0);
        } catch (StackOverflowError e) {
            System.out.println("overflow");
        }
    }

    static long equality() {
        long sum = 0;
        for (String letter : List.of("a", "\0", "\u00ff", "\u0100")) {
            for (int length = 0; length < 12; length++) {
                String text = letter.repeat(length);
                for (int at = 0; at <= length; at++) {
                    String other = at == length ? new String(text.toCharArray())
                        : text.substring(0, at) + (char) (letter.charAt(0) ^ 0x80) + text.substring(at + 1);
                    sum = sum * 3 + (text.equals(other) ? 1 : 0) + (other.equals(text + letter) ? 2 : 0);
                    sum = sum * 3 + ("a".equals(other) || other.equals("aaaaaaaa") || "".equals(other) ? 1 : 0);
                }
            }
        }
        return sum;
    }

    static long wideStrings() {
        Random random = new Random(3);
        long sum = 0;
        for (int length = 0; length < 150; length++) {
            StringBuilder builder = new StringBuilder("\u6161");
            for (int i = 0; i < length; i++) builder.append("ab\u00e9\u6100\uff61".charAt(random.nextInt(5)));
            String text = builder.toString(), tail = text.substring(length - length / 8);
            for (int start : new int[] {-1, 0, length / 2, length, length + 1, Integer.MAX_VALUE}) {
                for (String pattern : List.of("a", "b\u00e9", "aba", "\u6100a", tail, text, text + "a", ""))
                    sum = sum * 31 + text.indexOf(pattern, start) + builder.indexOf(pattern, start);
                for (int letter : new int[] {'a', 0xe9, 0xff61, 0x61 - 0x10000, 0x10061, 0})
                    sum = sum * 31 + text.indexOf(letter, start);
            }
            String changed = text.substring(0, length) + "\u8000";
            sum = sum * 31 + text.compareTo(changed) + 7 * tail.compareTo(text) + builder.compareTo(new StringBuilder(changed));
            String narrow = "\u00e9b".repeat(length);
            sum = sum * 31 + builder.append(narrow).toString().hashCode() + builder.substring(length + 1).hashCode();
            sum += builder.substring(length + 1).equals(narrow) ? 1 : 0;
        }
        return sum;
    }

    record Link(Link next, Object first, long a, long b, long c, Object last) {}

    /** The second box is made after the link, which a collection may have moved to the old space by then. */
    static long chain() {
        Link head = null;
        for (int i = 0; i < 20_000; i++) {
            Object box = new int[] {i};
            head = i % 2 == 0 ? new Link(head, box, 0, 0, 0, box) : new Link(head, box, 0, 0, 0, new int[] {-i});
        }
        long sum = 0;
        for (; head != null; head = head.next) sum = sum * 31 + ((int[]) head.first)[0] - 2 * ((int[]) head.last)[0];
        return sum;
    }

    static void round(double number) {
        for (double each : new double[] {Math.nextDown(number), number, Math.nextUp(number), -number})
            System.out.println(Math.floor(each) + " " + Math.ceil(each) + " " + Math.rint(each));
    }

    static class Shelf {
        Collection<String> books = new ArrayList<>();

        int letters() {
            int sum = books.size();
            for (String book : books) sum += book.length();
            return sum;
        }
    }

    enum Side { LEFT, RIGHT }

    static String clones(int length) {
        long[] numbers = new long[length];
        String[] words = new String[length];
        for (int i = 0; i < length; i++) {
            numbers[i] = -i;
            words[i] = "w".repeat(i);
        }
        int hash = System.identityHashCode(words);
        long[] otherNumbers = numbers.clone();
        Object[] otherWords = words.clone();
        Arrays.fill(numbers, 1);
        Side.values()[0] = null;
        try {
            otherWords[0] = numbers;
        } catch (ArrayStoreException | ArrayIndexOutOfBoundsException e) {
            System.out.println(e);
        }
        return Arrays.toString(otherNumbers) + Arrays.toString(otherWords) + Side.values()[0] + (hash == words.hashCode());
    }

    public static void main(String[] arguments) {
        for (int what = 0; what < 5; what++)
            for (Object object : new Object[] {null, new int[] {5}, "text"})
                System.out.println(ignore(what, 0, object) + ", " + ignore(what, 7, object));
        System.out.println(remember(new int[] {3, 0, 4, 0, 6}));
        recursion();
        for (double number : new double[] {0, 0.5, 1, 1.5, 2.5, 0x1p51 + 0.5, 0x1p52, 0x1p53, 1 / 0.0, Double.NaN}) round(number);
        Shelf shelf = new Shelf();
        for (Collection<String> books : List.of(shelf.books, new ArrayDeque<String>(), new ArrayList<String>() {})) {
            books.add("title");
            shelf.books = books;
            System.out.println(shelf.letters());
        }
        for (int length : new int[] {0, 1, 9}) System.out.println(clones(length));
        CRC32 checksum = new CRC32();
        for (int i = -300; i < 300; i++) checksum.update(i * 7);
        System.out.println(equality() + " " + wideStrings() + " " + chain() + " " + checksum.getValue());
    }
}
