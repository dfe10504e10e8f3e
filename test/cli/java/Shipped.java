import java.nio.charset.Charset;
import java.util.Locale;
import java.util.logging.Logger;

/** Names only java.base and java.logging, and reaches other modules by its arguments. */
public class Shipped {
    static int descend(int depth) {
        if (depth > 0) return descend(depth - 1) + 1;
        System.out.println("at the bottom"); // the innermost line
        return 0;
    }

    public static void main(String[] arguments) throws ClassNotFoundException {
        switch (arguments[0]) {
            case "deep" -> descend(Integer.parseInt(arguments[1]));
            case "logging" -> System.out.println(Logger.getLogger("").getLevel());
            case "load" -> System.out.println(Class.forName(arguments[1]));
            case "format" -> System.out.printf(Locale.forLanguageTag(arguments[1]), "%,.2f%n", 1234.5);
            case "charset" -> System.out.println("\u03b1".getBytes(Charset.forName(arguments[1]))[0]);
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }
}
