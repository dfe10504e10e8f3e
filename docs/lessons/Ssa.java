public class Ssa {
    static int distance(int a, int b) {
        return a > b ? a - b : b - a;
    }

    static int triangle(int count) {
        int sum = 0;
        for (int i = 1; i <= count; i++)
            sum += i;
        return sum;
    }
}
