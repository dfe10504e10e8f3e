import java.util.concurrent.CountDownLatch;

/** The process outlives a main thread that throws, waits for no daemon, and runs its hooks. */
public class ThreadEndings {
    static volatile long spins;

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((t, e) -> System.out.println(t.getName() + " died of " + e));
        Thread failing = new Thread(() -> { throw new IllegalStateException("worker"); }, "failing");
        failing.start();
        failing.join();

        Thread deep = new Thread(null, ThreadEndings::recurse, "deep", 200_000);
        deep.start();
        deep.join();

        CountDownLatch all = new CountDownLatch(200);
        for (int i = 0; i < 200; i++) new Thread(all::countDown).start();
        all.await();

        Thread daemon = new Thread(() -> { while (true) spins++; });
        daemon.setDaemon(true);
        daemon.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook, daemon " + daemon.isAlive())));

        Thread main = Thread.currentThread();
        new Thread(() -> {
            try {
                main.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.gc();
            System.out.println("main is " + main.getState());
        }).start();
        throw new IllegalStateException("main");
    }

    static void recurse() {
        recurse();
    }
}
