import java.util.HashMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Its first argument chooses what it does. */
public class Traced {
    static int shared;
    static volatile boolean isSet;

    static double kinds(long wide, float single, String text) {
        double sum = wide + (double) single;
        long[] cells = {wide};
        long before = cells[0]++;
        return sum + before;
    }

    static void reusedSlots() {
        {
            long wide = -1;
        }
        int low;
        Object high = "high";
    }

    static int countDown(int left) {
        while (left > 0) left--;
        return left;
    }

    static void descend() {
        descend();
    }

    static void race() {
        for (int i = 0; i < 40; i++) shared++;
    }

    static void threads() throws InterruptedException {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
        Thread[] threads = {new Thread(Traced::race, "first"), new Thread(Traced::race, "second"), new Thread(() -> {
            race();
            queue.add(7);
            isSet = true;
        }, "third")};
        for (Thread thread : threads) thread.start();
        while (!isSet) Thread.onSpinWait();
        queue.take();
        for (Thread thread : threads) thread.join();
        System.out.println(shared);
    }

    static synchronized void add() {
        for (int i = 0; i < 12; i++) shared++;
    }

    static void contend() {
        for (int round = 0; round < 10; round++) {
            add();
            synchronized (Traced.class) {
                race();
            }
        }
    }

    static Object survive() {
        Object[] box = {new Object()};
        System.gc();
        new Object();
        return box[0];
    }

    static class Absent {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "kinds" -> kinds(1L << 40, 0.5f, "\u001b[31m<b>\n\u202e");
            case "slots" -> reusedSlots();
            case "loop" -> System.out.print(countDown(2));
            case "exit" -> {
                System.out.println("leaving");
                System.exit(3);
            }
            case "throw" -> Integer.parseInt("x");
            case "overflow" -> descend();
            case "threads" -> threads();
            case "monitors" -> {
                for (int i = 0; i < 3; i++) new Thread(Traced::contend).start();
            }
            case "collect" -> survive();
            case "library" -> new HashMap<String, String>().putIfAbsent("key", "value");
            case "absent" -> new Absent();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
