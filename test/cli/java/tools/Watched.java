import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Holds locks and objects for tools to find, until its input ends. */
public class Watched {
    static class Outer {}
    static class Inner {}
    static class Left {}
    static class Bell {}
    record Order(long number, String customer, double[] prices) {}

    static final List<Order> ORDERS = new ArrayList<>();
    static final Outer OUTER = new Outer();
    static final Phaser READY = new Phaser(5);
    static int turns;

    synchronized void third(boolean stays) {
        turns++;
        if (!stays) return;
        READY.arrive();
        while (true) LockSupport.park();
    }

    static synchronized void second(Watched self, Inner inner, boolean stays) {
        synchronized (inner) {
            self.third(stays);
        }
    }

    static void first(Watched self, Inner inner, boolean stays) {
        synchronized (OUTER) {
            second(self, inner, stays);
        }
    }

    static void start(String name, Callable<?> body) {
        Thread thread = new Thread(new FutureTask<>(body), name);
        thread.setDaemon(true);
        thread.start();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 1234; i++) ORDERS.add(new Order(i, "customer " + i, new double[] {i, 0.5}));
        if (args.length > 0) for (List<Object> all = new ArrayList<>(); ; ) all.add(new long[1000]);
        Left left = new Left();
        Lock right = new ReentrantLock();
        Phaser both = new Phaser(2);
        start("nested", () -> {
            Watched self = new Watched();
            Inner inner = new Inner();
            for (int i = 300_000; ; i--) first(self, inner, i == 0);
        });
        start("left", () -> {
            synchronized (left) {
                both.arriveAndAwaitAdvance();
                READY.arrive();
                right.lock();
                return null;
            }
        });
        start("right", () -> {
            right.lock();
            both.arriveAndAwaitAdvance();
            READY.arrive();
            synchronized (left) {
                return null;
            }
        });
        start("waiter", () -> {
            Bell bell = new Bell();
            synchronized (bell) {
                READY.arrive();
                while (true) bell.wait();
            }
        });
        READY.arriveAndAwaitAdvance();
        Set<String> names = Set.of("nested", "left", "right", "waiter");
        for (Thread thread : Thread.getAllStackTraces().keySet())
            while (names.contains(thread.getName()) && thread.getState() == Thread.State.RUNNABLE) Thread.sleep(1);
        System.out.println("ready");
        System.in.readAllBytes();
    }
}
