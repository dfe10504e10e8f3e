// Two paths reach the loop's header with different values of a local that the loop itself leaves alone.
// RUN: --method LoopWithTwoEntries.climb
// CHECK: %step = phi i32 [ 2, %{{[a-z0-9]+}} ], [ 3, %{{[a-z0-9]+}} ], [ %step, %
public class LoopWithTwoEntries {
    static int climb(int height, boolean slowly) {
        int step;
        if (slowly) step = 2;
        else step = 3;
        while (height < 100) height += step;
        return height;
    }
}
