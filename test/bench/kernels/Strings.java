import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.function.LongSupplier;

public class Strings implements LongSupplier {
    @Override
    public long getAsLong() {
        StringBuilder builder = new StringBuilder();
        for (int i = 0; i < 20_000; i++) {
            builder.append("order ").append(i).append(" holds ").append(i % 17).append(" crates of item-" + i % 300);
            builder.append('\n');
        }
        String text = new String(builder.toString().getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
        long checksum = text.indexOf("order 19999 holds");
        String previous = "";
        for (String line : text.split("\n")) {
            String item = line.substring(line.indexOf("item-")).toUpperCase(Locale.ROOT);
            checksum += item.hashCode() + line.compareTo(previous) + line.replace('o', '0').indexOf('0', 3);
            if (line.regionMatches(0, previous, 0, 9) || item.equals("ITEM-7")) checksum++;
            previous = line;
        }
        return checksum;
    }
}
