import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

public class ShortLivedObjects implements LongSupplier {
    private record Point(long x, long y) {
        Point plus(Point other) { return new Point(x + other.x, y + other.y); }
    }

    @Override
    public long getAsLong() {
        long checksum = 0;
        for (int round = 0; round < 50_000; round++) {
            List<Point> path = new ArrayList<>();
            for (int i = 0; i < 12; i++) path.add(new Point(round, i).plus(new Point(i, 1)));
            for (Point point : path) checksum += point.x() ^ point.y();
        }
        return checksum;
    }
}
