// RUN: --method ArraysInFields.scale --stage optimized
// CHECK: fmul <{{[0-9]+}} x double>
public class ArraysInFields {
    double[] from, to;

    // Each load of a field or a length comes after a check that may leave the loop.
    void scale(double factor, int count) {
        for (int i = 0; i < count; i++) to[i] += factor * from[i];
    }
}
