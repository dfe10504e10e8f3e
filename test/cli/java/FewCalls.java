import java.nio.file.Files;
import java.nio.file.Path;

/** Calls a method too seldom for the usual thresholds, and ends once the named log says that it has been compiled. */
public class FewCalls {
    static int step(int value) {
        return value * 31 + 7;
    }

    public static void main(String[] arguments) throws Exception {
        int value = 0;
        for (int i = 0; i < 200; i++) {
            value = step(value);
        }
        while (!Files.readString(Path.of(arguments[0])).contains("compiled FewCalls.step")) {
            Thread.sleep(20);
        }
    }
}
