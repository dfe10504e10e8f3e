public class Calls {
    interface Shape {
        int area();
    }

    static class Square implements Shape {
        public int area() { return 4; }
        int corners() { return 4; }
    }

    static class Rounded extends Square {
        @Override
        int corners() { return 0; }
    }

    static int rank(Square square) { return 1; }
    static int rank(Rounded rounded) { return 2; }

    static int overload(Square square) { return rank(square); }
    static int override(Square square) { return square.corners(); }
    static int measure(Shape shape) { return shape.area(); }
    static Shape lambda(int side) { return () -> side * side; }

    public static void main(String[] args) {
        Square square = new Rounded();
        overload(square);
        override(square);
        measure(square);
        measure(lambda(3));
    }
}
