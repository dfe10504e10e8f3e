import java.lang.reflect.Proxy;

/** One thread loops over the only implementation of an interface, until another thread makes a second. */
public class SecondImplementation {
    interface Step { int next(int value); }

    static class Increment implements Step { public int next(int value) { return value + 1 & 0xffff; } }

    static volatile Step step = new Increment();
    static volatile boolean isRunning;

    static int loop() {
        int value = 0;
        while (value >= 0) {
            value = step.next(value);
            if (value == 1000) isRunning = true;
        }
        return value;
    }

    public static void main(String[] arguments) {
        new Thread(() -> {
            while (!isRunning) Thread.yield();
            step = (Step) Proxy.newProxyInstance(Step.class.getClassLoader(), new Class<?>[] {Step.class},
                    (proxy, method, values) -> -42);
        }).start();
        System.out.println("result " + loop());
    }
}
