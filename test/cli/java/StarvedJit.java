import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import sun.misc.Signal;

/** Computes while it has used up its `files` or its `threads`, and again after giving them back; or counts `signals`. */
public class StarvedJit {
    static long starved(long x) {
        for (int i = 0; i < 1000; i++) x = x * 31 + (x >>> 7) + i;
        return x;
    }

    static long fed(long x) {
        for (int i = 0; i < 1000; i++) x = x * 37 + (x >>> 5) + i;
        return x;
    }

    public static void main(String[] arguments) throws Exception {
        List<FileInputStream> files = new ArrayList<>();
        List<Thread> threads = new ArrayList<>();
        Semaphore end = new Semaphore(0);
        Runnable idle = end::acquireUninterruptibly;
        AtomicInteger signals = new AtomicInteger();
        if (arguments[0].equals("signals"))
            for (String name : List.of("PROF", "VTALRM", "ALRM", "URG"))
                Signal.handle(new Signal(name), signal -> signals.incrementAndGet());
        try {
            for (int i = 0; i < 500 && arguments[0].equals("files"); i++) files.add(new FileInputStream("/dev/null"));
            for (int i = 0; i < 500 && arguments[0].equals("threads"); i++) {
                threads.add(new Thread(idle));
                threads.get(i).start();
            }
        } catch (IOException | OutOfMemoryError shortage) {
            System.out.println("starved");
        }
        long sum = 0;
        for (int i = 0; i < 15_000; i++) sum += starved(i);
        for (FileInputStream file : files) file.close();
        end.release(threads.size());
        for (Thread thread : threads) thread.join();
        for (int i = 0; i < 400_000; i++) sum += fed(i);
        System.out.println("sum " + sum + ", signals " + signals);
    }
}
