// options: -Xmx32m -XX:+DisableExplicitGC -XX:+ExitOnOutOfMemoryError
// stress: 100000000
import java.lang.ref.WeakReference;

/** A forced collection would hide whether System.gc() was ignored, so the stress mode forces none. */
public class MemoryFlags {
    static WeakReference<Object> weak;

    public static void main(String[] args) throws InterruptedException {
        Thread maker = new Thread(() -> weak = new WeakReference<>(new Object()));
        maker.start();
        maker.join();
        System.gc();
        System.out.println("collected: " + weak.refersTo(null));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        try {
            System.out.println(new long[100_000_000].length);
        } catch (OutOfMemoryError e) {
            System.out.println("caught");
        }
    }
}
