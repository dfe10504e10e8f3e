import java.util.function.LongSupplier;

public class Sieve implements LongSupplier {
    @Override
    public long getAsLong() {
        boolean[] isComposite = new boolean[2_000_000];
        for (int factor = 2; factor * factor < isComposite.length; factor++) {
            if (isComposite[factor]) continue;
            for (int multiple = factor * factor; multiple < isComposite.length; multiple += factor) {
                isComposite[multiple] = true;
            }
        }
        long sum = 0;
        for (int number = 2; number < isComposite.length; number++) {
            if (!isComposite[number]) sum += number;
        }
        return sum;
    }
}
