import java.util.Arrays;
import java.util.List;

public class PatternSwitches {
    sealed interface Shape permits Circle, Pair, Unit {}
    record Circle(int radius) implements Shape {}
    record Pair(Shape first, Shape second) implements Shape {}
    enum Unit implements Shape { DOT, LINE }

    record Faulty(int value) {
        @Override
        public int value() { throw new IllegalStateException("no value"); }
    }

    enum Late {
        ONLY;

        static { System.out.println("Late is initialised"); }
    }

    static int area(Shape shape) {
        return switch (shape) {
            case Circle(int radius) when radius > 10 -> -1;
            case Circle circle -> 3 * circle.radius() * circle.radius();
            case Pair(Circle(int radius), Unit unit) -> radius + unit.ordinal();
            case Pair(var first, var second) -> area(first) + area(second);
            case Unit.DOT -> 0;
            case Unit.LINE -> 1;
        };
    }

    static String describe(Object value) {
        return switch (value) {
            case null -> "null";
            case String text when text.isEmpty() -> "empty";
            case int[] numbers -> numbers.length + " numbers";
            case Faulty(int number) -> "number " + number;
            case Late late -> switch (late) {
                case ONLY -> "only";
                case Late other -> "other";
            };
            default -> value.getClass().getSimpleName();
        };
    }

    public static void main(String[] arguments) {
        List<Shape> shapes = List.of(new Circle(2), new Circle(11), new Pair(new Circle(4), Unit.LINE),
                new Pair(Unit.DOT, new Pair(Unit.LINE, new Circle(1))));
        long total = 0;
        for (int i = 0; i < 200_000; i++) total += area(shapes.get(i % shapes.size()));
        System.out.println(total);
        for (Object value : Arrays.asList(null, "", "text", new int[3], 1.5)) System.out.println(describe(value));
        System.out.println(describe(Late.ONLY));
        try {
            describe(new Faulty(1));
        } catch (MatchException expected) {
            System.out.println(expected);
        }
    }
}
