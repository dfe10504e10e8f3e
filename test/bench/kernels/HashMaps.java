import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;

public class HashMaps implements LongSupplier {
    private final String[] words =
            new Random(6).ints(200_000, 0, 20_000).mapToObj(number -> "word" + number).toArray(String[]::new);

    @Override
    public long getAsLong() {
        Map<String, Integer> counts = new HashMap<>();
        for (String word : words) counts.merge(word, 1, Integer::sum);
        Map<Long, String> byPosition = new HashMap<>();
        for (int i = 0; i < 50_000; i++) byPosition.put(i * 7919L, words[i]);
        long checksum = 0;
        for (long key = 0; key < 200_000; key++) {
            String word = byPosition.get(key * 7919L);
            if (word != null) checksum += counts.get(word);
        }
        return checksum;
    }
}
