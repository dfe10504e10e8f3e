import java.util.Random;
import java.util.function.LongSupplier;

public class Matrices implements LongSupplier {
    private static final int SIZE = 256;
    private final double[][] left = random(1), right = random(2);

    private static double[][] random(int seed) {
        Random random = new Random(seed);
        double[][] matrix = new double[SIZE][];
        for (int row = 0; row < SIZE; row++) matrix[row] = random.doubles(SIZE).toArray();
        return matrix;
    }

    @Override
    public long getAsLong() {
        double[][] product = new double[SIZE][SIZE];
        for (int row = 0; row < SIZE; row++) {
            for (int inner = 0; inner < SIZE; inner++) {
                double factor = left[row][inner];
                double[] from = right[inner], to = product[row];
                for (int column = 0; column < SIZE; column++) to[column] += factor * from[column];
            }
        }
        double trace = 0;
        for (int row = 0; row < SIZE; row++) trace += product[row][row];
        return Double.doubleToLongBits(trace);
    }
}
