import java.util.StringJoiner;
import org.mockito.Mockito;

/** Final classes can be mocked only by retransforming them, and Object with them. */
public class Mocking {
    static final class Rates {
        int of(String currency) {
            return currency.length();
        }
    }

    public static void main(String[] arguments) {
        Rates rates = Mockito.mock(Rates.class);
        Mockito.when(rates.of("EUR")).thenReturn(42);
        StringJoiner joiner = Mockito.mock(StringJoiner.class);
        Mockito.when(joiner.length()).thenReturn(9);
        System.out.println(rates.of("EUR") + " " + rates.of("CHF") + " " + new Rates().of("EUR") + " " + joiner.length());
        Mockito.verify(rates).of("CHF");
    }
}
