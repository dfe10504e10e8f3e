public class Speculation {
    abstract static class Shape {
        abstract int area();
    }

    static class Square extends Shape {
        int area() {
            return 4;
        }
    }

    static class Circle extends Shape {
        int area() {
            return 3;
        }
    }

    static int measure(Shape shape) {
        return shape.area();
    }

    static int charge(int amount) {
        if (amount < 0) return refund(amount);
        return amount + 1;
    }

    static int refund(int amount) {
        return -amount;
    }

    static long repeat(Shape shape, int amount) {
        long total = 0;
        for (int i = 0; i < 200_000; i++) total += measure(shape) + charge(amount);
        return total;
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(repeat(new Square(), 1));
        // By name, or the verifier would load Circle before main starts.
        Shape circle = (Shape) Class.forName("Speculation$Circle").getDeclaredConstructor().newInstance();
        System.out.println(repeat(circle, 1));
        System.out.println(repeat(circle, -1));
    }
}
