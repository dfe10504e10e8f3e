import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.builder.EqualsBuilder;
import org.apache.commons.lang3.math.Fraction;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.commons.lang3.time.DurationFormatUtils;

/** Runs a library for long enough to have it compiled, and takes some branches only late. */
public class Covered {
    public static void main(String[] arguments) {
        long sum = 0;
        for (int i = 1; i <= 200_000; i++) {
            String text = i < 199_990 ? Integer.toString(i) : i % 2 == 0 ? "0x" + i : i + ".5e2f";
            sum += NumberUtils.createNumber(text).intValue() + StringUtils.center(text, i % 20, '*').length();
            sum += Fraction.getReducedFraction(i % 97, 1 + i % 13).add(Fraction.ONE_THIRD).getDenominator();
            if (i % 1000 == 0) sum += DurationFormatUtils.formatDurationWords(i * 7919L, true, true).length();
        }
        System.out.println(sum + " " + EqualsBuilder.reflectionEquals(Fraction.ONE_HALF, Fraction.TWO_QUARTERS));
    }
}
