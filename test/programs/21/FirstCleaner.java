import java.io.IOException;
import java.nio.file.Path;

/** The first use of the common cleaner makes a thread, which asks for this class's domain before a file was opened. */
public class FirstCleaner {
    public static void main(String[] arguments) throws IOException {
        System.out.println(Path.of("/proc/..").toRealPath());
        System.out.println(FirstCleaner.class.getProtectionDomain().getCodeSource() != null);
    }
}
