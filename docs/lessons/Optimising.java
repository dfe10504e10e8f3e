public class Optimising {
    static final class Point {
        final int x, y;

        Point(int x, int y) {
            this.x = x;
            this.y = y;
        }

        int dot(Point other) {
            return x * other.x + y * other.y;
        }
    }

    static int sum(int[] values) {
        int total = 0;
        for (int i = 0; i < values.length; i++) total += values[i];
        return total;
    }

    static void add(int[] to, int[] from, int count) {
        for (int i = 0; i < count; i++) to[i] += from[i];
    }

    static int lengthSquared(int x, int y) {
        Point point = new Point(x, y);
        return point.dot(point);
    }

    static int bits(int bytes) {
        return bytes * 8;
    }

    public static void main(String[] arguments) {
        int[] values = {1, 2, 3};
        add(values, values, 3);
        System.out.println(sum(values));
        System.out.println(lengthSquared(3, 4));
        System.out.println(bits(5));
    }
}
