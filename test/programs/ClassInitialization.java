import java.util.concurrent.CountDownLatch;

public class ClassInitialization {
    static int note(String text) {
        System.out.println("initialise " + text);
        return 1;
    }

    interface Plain { int MARK = note("Plain"); }
    interface Base { int MARK = note("Base"); default void act() {} }
    interface Derived extends Base, Plain { int MARK = note("Derived"); default void more() {} }
    static class Parent { static int inherited = note("Parent"); }
    static class Child extends Parent implements Derived { static final String NAME = "child"; static { note("Child"); } }

    static class Early { static int first = Late.second + 1; }
    static class Late { static int second = Early.first + 10; }

    static class Failing { static int value = Integer.parseInt("x"); }
    static class Heir extends Failing {}
    static class Erring { static { if (true) throw new AssertionError("as it is"); } }

    static final CountDownLatch started = new CountDownLatch(1);

    static class Slow {
        static int value;
        static int read() { return value; }

        static {
            started.countDown();
            try {
                Thread.sleep(100);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            value = 42;
        }
    }

    interface Lazy { int MARK = note("Lazy"); void run(); default void other() {} }

    static void attempt(Runnable use) {
        try {
            use.run();
        } catch (Error e) {
            System.out.println(e + ", cause " + e.getCause());
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Child.NAME + new Child[1].length + Child.inherited);
        new Child();
        System.out.println(Early.first + " " + Late.second);
        for (int round = 0; round < 2; round++) {
            attempt(() -> Failing.value++);
            attempt(() -> new Heir());
            attempt(() -> new Erring());
        }

        new Thread(() -> Slow.read()).start();
        started.await();
        System.out.println("another thread waits, and sees " + Slow.read());

        System.out.println("before the lambda");
        Lazy lazy = () -> System.out.println("in the lambda");
        lazy.run();
    }
}
