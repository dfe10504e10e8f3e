import java.util.ArrayList;
import java.util.List;

public class Shapes {
    static {
        System.out.println("initialised");
        Runtime.getRuntime().halt(7);
    }

    interface Named {
        default String name() { return "shape"; }
        int sides();
    }

    abstract static class Shape implements Named {
        byte tag;
        abstract double area();
        @Override public String toString() { return name(); }
    }

    static class Circle extends Shape {
        static int made;
        double radius;
        @Override double area() { return radius; }
        @Override public int sides() { return 0; }
    }

    static class Square extends Shape {
        int side;
        boolean isFull;
        @Override double area() { return side; }
        @Override public int sides() { return 4; }
        @Override public String toString() { return "\u001b[31m\"&lt;\\N\0\ud83d\ude00\ud800\u202e"; }
    }

    static long pick(boolean round, int count) {
        Shape shape = round ? new Circle() : new Square();
        long total = 0;
        for (int i = 0; i < count; i++) {
            try {
                total += shape.sides() / i;
            } catch (ArithmeticException e) {
                total--;
            }
        }
        return total;
    }

    static Object unrelated(boolean first, List<?> list) { return first ? list : "text"; }
    static Object related(boolean first, List<?> list) { return first ? new ArrayList<>() : list; }

    static int choose(int key) {
        switch (key) {
            case 1: case 2: return 10;
            case 900: return 20;
            default: return 30;
        }
    }

    static double scale(int value) { return value * 0.1f; }
    static double scale(long value) { return value * 1e100; }
    static Runnable lambda() { return () -> { }; }
}
