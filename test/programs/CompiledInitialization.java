import java.util.concurrent.CountDownLatch;

/** Compiled code initialises classes when the interpreter would, and waits for another thread that is doing so. */
public class CompiledInitialization {
    static int say(String text) { System.out.println(text); return text.length(); }

    static class ByField { static int value = say("field"); }
    static class ByCall { static { say("call"); } static int get() { return 1; } }
    interface WithDefault { int MARK = say("interface"); default void use() {} }
    static class ByNew implements WithDefault {}
    static class Recursive { static int early = peek(), late = 7; static int peek() { return late; } }
    static class Broken { static int value = 1 / say(""); }

    static class Leaky implements Runnable {
        static int value;
        static final Thread READER = new Thread(new Leaky());
        static {
            READER.start();
            try { STARTED.await(); Thread.sleep(50); } catch (InterruptedException e) { throw new Error(e); }
            value = 42;
        }
        public void run() { STARTED.countDown(); say("the other thread reads " + value); }
    }
    static final CountDownLatch STARTED = new CountDownLatch(1);

    public static void main(String[] args) throws InterruptedException {
        int sum = 0;
        for (int i = 0; i < 8; i++) {
            say("round " + i);
            try {
                if (i >= 1) sum += ByField.value;
                if (i >= 2) sum += ByCall.get();
                if (i >= 3) new ByNew();
                if (i >= 4) sum += Recursive.early + Recursive.late;
                if (i >= 5) sum += Broken.value;
            } catch (LinkageError e) {
                say(e.getClass().getName());
            }
        }
        say("sum " + sum);
        Leaky.READER.join();
    }
}
