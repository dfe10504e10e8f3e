import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Runs a class in one loader after another, keeps a few, and prints how much the memory for code grew meanwhile. */
public class DroppedCode {
    public static class Plugin implements IntUnaryOperator {
        public int applyAsInt(int value) {
            try {
                return divide(value) + ("<" + value).length();
            } catch (ArithmeticException e) {
                return e.getStackTrace()[0].getLineNumber();
            }
        }

        static int divide(int value) { return 1000 / (value % 3); }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static long residentCodeKilobytes() throws Exception {
        long most = 0;
        boolean isCode = false;
        for (String line : Files.readAllLines(Path.of("/proc/self/smaps"))) {
            isCode |= line.contains(" r-xs ");
            if (!line.startsWith("Rss:")) continue;
            if (isCode) most = Math.max(most, Long.parseLong(line.replaceAll("\\D", "")));
            isCode = false;
        }
        return most;
    }

    public static void main(String[] arguments) throws Exception {
        byte[] bytes = DroppedCode.class.getResourceAsStream("DroppedCode$Plugin.class").readAllBytes();
        List<IntUnaryOperator> kept = new ArrayList<>();
        long sum = 0;
        long[] resident = new long[4];
        for (int round = 0; round < resident.length; round++) {
            for (int i = 0; i < 200; i++) {
                var plugin = (IntUnaryOperator) new Loader().define(bytes).getConstructor().newInstance();
                sum += plugin.applyAsInt(i);
                if (i % 70 == 33) kept.add(plugin);
                if (i % 20 == 0) System.gc();
            }
            for (IntUnaryOperator plugin : kept) sum += plugin.applyAsInt(round);
            resident[round] = residentCodeKilobytes();
        }
        System.out.println(sum);
        System.err.println(resident[1] + " " + resident[3]);
    }
}
