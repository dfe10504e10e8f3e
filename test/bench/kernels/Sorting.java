import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;

public class Sorting implements LongSupplier {
    private record Entry(int rank, String name) {}

    private final int[] numbers = new Random(4).ints(100_000).toArray();
    private final List<Entry> entries =
            new Random(5).ints(30_000, 0, 1 << 20).mapToObj(key -> new Entry(key % 100, "entry " + key)).toList();

    @Override
    public long getAsLong() {
        int[] sortedNumbers = numbers.clone();
        Arrays.sort(sortedNumbers);
        List<Entry> sortedEntries = new ArrayList<>(entries);
        sortedEntries.sort(Comparator.comparingInt(Entry::rank).thenComparing(Entry::name));
        long checksum = Arrays.hashCode(sortedNumbers);
        for (Entry entry : sortedEntries) checksum = checksum * 31 + entry.name().hashCode();
        return checksum;
    }
}
