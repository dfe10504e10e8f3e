import java.lang.reflect.Proxy;
import java.util.function.IntUnaryOperator;

/** The first argument chooses which of several receivers a call meets. */
public class Trained {
    record Adding(int amount) implements IntUnaryOperator {
        public int applyAsInt(int value) { return value + amount; }
    }

    static int repeat(IntUnaryOperator step, int count) {
        int value = 1;
        for (int i = 0; i < count; i++) value = i % 1000 == 0 ? -value : step.applyAsInt(value);
        return value;
    }

    public static void main(String[] arguments) {
        IntUnaryOperator step = switch (arguments[0]) {
            case "record" -> new Adding(3);
            case "a lambda" -> value -> value * 5 + 1;
            default -> Integer::reverse;
        };
        System.out.println(repeat(step, 10_000));
        // A profile then names a class whose package gets its module only at run time.
        Runnable proxy = (Runnable) Proxy.newProxyInstance(Trained.class.getClassLoader(),
                new Class<?>[] {Runnable.class}, (self, method, none) -> null);
        proxy.run();
        if (arguments.length > 1) System.exit(Integer.parseInt(arguments[1]));
    }
}
