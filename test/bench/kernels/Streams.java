import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class Streams implements LongSupplier {
    private record Sale(int shop, int price, int count) {}

    private final List<Sale> sales =
            new Random(7).ints(100_000, 0, 1 << 20).mapToObj(n -> new Sale(n % 50, n % 997, n % 7)).toList();

    @Override
    public long getAsLong() {
        Map<Integer, Long> takings = sales.stream()
                .filter(sale -> sale.count() > 1)
                .collect(Collectors.groupingBy(Sale::shop, Collectors.summingLong(sale -> sale.price() * sale.count())));
        long squares = IntStream.range(0, 500_000).filter(n -> n % 3 == 0).mapToLong(n -> (long) n * n).sum();
        long prices = sales.stream().map(Sale::price).distinct().count();
        return takings.hashCode() + squares + prices;
    }
}
