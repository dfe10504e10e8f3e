import java.util.Random;
import java.util.function.LongSupplier;

public class MegamorphicCalls implements LongSupplier {
    private interface Term {
        int valueAt(int x);
    }

    private record Constant(int value) implements Term {
        public int valueAt(int x) { return value; }
    }

    private record Variable() implements Term {
        public int valueAt(int x) { return x; }
    }

    private record Sum(Term left, Term right) implements Term {
        public int valueAt(int x) { return left.valueAt(x) + right.valueAt(x); }
    }

    private record Product(Term left, Term right) implements Term {
        public int valueAt(int x) { return left.valueAt(x) * right.valueAt(x); }
    }

    private record Greater(Term left, Term right) implements Term {
        public int valueAt(int x) { return Math.max(left.valueAt(x), right.valueAt(x)); }
    }

    private final Term tree = grow(new Random(8), 8);

    private static Term grow(Random random, int depth) {
        if (depth == 0) return random.nextBoolean() ? new Variable() : new Constant(random.nextInt(100));
        Term left = grow(random, depth - 1), right = grow(random, depth - 1);
        return switch (random.nextInt(3)) {
            case 0 -> new Sum(left, right);
            case 1 -> new Product(left, right);
            default -> new Greater(left, right);
        };
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int x = 0; x < 4000; x++) sum += tree.valueAt(x);
        return sum;
    }
}
