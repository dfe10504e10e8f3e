import java.util.BitSet;
import java.util.stream.Collectors;

/** Counts the primes up to a limit, by their last digit. */
public class Primes {
    public static void main(String[] arguments) {
        int limit = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 100;
        BitSet primes = sieve(limit);
        System.out.println(primes.cardinality() + " primes up to " + limit);
        primes.stream().boxed()
                .collect(Collectors.groupingBy(prime -> prime % 10, Collectors.counting()))
                .forEach((digit, count) -> System.out.println("  ending in " + digit + ": " + count));
    }

    static BitSet sieve(int limit) {
        BitSet primes = new BitSet();
        primes.set(2, Math.max(limit + 1, 2));
        for (int factor = 2; factor > 0 && factor <= limit / factor; factor = primes.nextSetBit(factor + 1)) {
            for (long multiple = (long) factor * factor; multiple <= limit; multiple += factor) {
                primes.clear((int) multiple);
            }
        }
        return primes;
    }
}
