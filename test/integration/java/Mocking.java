import java.util.UUID;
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
        UUID id = Mockito.mock(UUID.class);
        Mockito.when(id.version()).thenReturn(9);
        System.out.println(rates.of("EUR") + " " + rates.of("CHF") + " " + new Rates().of("EUR") + " " + id.version());
        Mockito.verify(rates).of("CHF");
    }
}
