import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;

public class VirtualThreadExhaustion {
    static byte[] reserve = new byte[4 << 20];

    public static void main(String[] arguments) {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {});
        System.out.println("starting threads");
        Runtime runtime = Runtime.getRuntime();
        List<Thread> threads = new ArrayList<>();
        try {
            while (true) threads.add(Thread.startVirtualThread(LockSupport::park));
        } catch (OutOfMemoryError | RejectedExecutionException expected) {
            // The scheduler throws the second in place of the first if that comes as it grows its queue.
            // Threads that have yet to park may soon take this room too, so the answer is only an exit code.
            reserve = null;
            runtime.halt(threads.size() > 2000 ? 7 : 8);
        }
    }
}
