import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

// stress: 50000
public class VirtualThreadLives {
    interface Task {
        void run() throws Exception;
    }

    static Thread start(Task task) {
        return Thread.ofVirtual().name("worker").start(() -> {
            try {
                task.run();
            } catch (Exception failure) {
                System.out.println("ended by " + failure.getClass());
            }
        });
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    static List<String> ownFrames(StackTraceElement[] trace) {
        return Arrays.stream(trace).filter(frame -> frame.getModuleName() == null)
                .map(frame -> frame.getMethodName() + ":" + frame.getLineNumber()).toList();
    }

    /** Each frame holds objects that only it refers to, across a park. */
    static long descend(int depth, int seed, CountDownLatch parked, CountDownLatch gate) throws InterruptedException {
        int[] numbers = {seed, depth};
        String text = "level " + depth;
        long below = 0;
        if (depth > 0) {
            below = descend(depth - 1, seed, parked, gate);
        } else {
            parked.countDown();
            gate.await();
        }
        return below * 3 + numbers[0] + numbers[1] + text.hashCode();
    }

    static void manyParked() throws Exception {
        int count = 5000;
        CountDownLatch parked = new CountDownLatch(count), gate = new CountDownLatch(1);
        AtomicLong total = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int seed = i;
            threads.add(start(() -> total.addAndGet(descend(seed % 7, seed, parked, gate))));
        }
        parked.await();
        for (int i = 0; i < 300_000; i++) total.addAndGet(new int[40].length);
        System.gc();
        await(threads.get(2), Thread.State.WAITING);
        System.out.println(ownFrames(threads.get(2).getStackTrace()));
        gate.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println(total);
    }

    static void handOffs() throws Exception {
        SynchronousQueue<Integer> queue = new SynchronousQueue<>();
        ThreadLocal<Integer> sum = ThreadLocal.withInitial(() -> 0);
        start(() -> {
            for (int i = 0; i < 20_000; i++) queue.put(i);
        });
        start(() -> {
            Thread self = Thread.currentThread();
            for (int i = 0; i < 20_000; i++) {
                sum.set(sum.get() + queue.take());
                if (Thread.currentThread() != self) throw new AssertionError("another thread");
            }
            System.out.println(sum.get() + " " + self.isVirtual() + " " + self.getName());
        }).join();
    }

    static void interrupts() throws Exception {
        Thread sleeper = start(() -> Thread.sleep(100_000));
        await(sleeper, Thread.State.TIMED_WAITING);
        sleeper.interrupt();
        sleeper.join();
        Object lock = new Object();
        Thread waiter = start(() -> {
            synchronized (lock) {
                lock.wait(2);
                try {
                    lock.wait();
                } finally {
                    System.out.println(Thread.holdsLock(lock) + " " + Thread.currentThread().isInterrupted());
                }
            }
        });
        await(waiter, Thread.State.WAITING);
        waiter.interrupt();
        waiter.join();
    }

    static volatile boolean isSpinning, mayStop;

    static int recurse(int depth) { return depth == 0 ? 0 : recurse(depth - 1) + 1; }

    static class Parking {
        static final String TEXT;

        static {
            LockSupport.parkNanos(1_000_000);
            TEXT = "parked in an initialiser";
        }
    }

    static void frames() throws Exception {
        Thread spinner = start(() -> { for (isSpinning = true; !mayStop;); });
        while (!isSpinning) Thread.sleep(1);
        System.out.println(ownFrames(spinner.getStackTrace()));
        mayStop = true;
        start(() -> {
            Thread.yield();
            System.out.println(Arrays.stream(new Error().getStackTrace()).map(StackTraceElement::getMethodName).toList());
            System.out.println(StackWalker.getInstance().walk(frames -> frames.count()) + " " + Parking.TEXT);
            System.out.println(recurse(4000));
            try {
                recurse(-1);
            } catch (StackOverflowError expected) {
                Thread.sleep(1);
                System.out.println("overflowed");
            }
        }).join();
    }

    static void sockets() throws Exception {
        int count = 40;
        try (ServerSocket server = new ServerSocket(0, count, InetAddress.getLoopbackAddress());
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> answers = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                int number = i;
                threads.submit(() -> {
                    try (Socket socket = server.accept()) {
                        int asked = new DataInputStream(socket.getInputStream()).readInt();
                        new DataOutputStream(socket.getOutputStream()).writeInt(asked * asked);
                        return null;
                    }
                });
                answers.add(threads.submit(() -> {
                    try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                        Thread.sleep(2);
                        new DataOutputStream(socket.getOutputStream()).writeInt(number);
                        return new DataInputStream(socket.getInputStream()).readInt();
                    }
                }));
            }
            int total = 0;
            for (Future<Integer> answer : answers) total += answer.get();
            System.out.println(total);
        }
    }

    static int guarded;

    /** More threads than carriers park while they hold the monitor that the rest want. */
    static void monitors() throws Exception {
        Object lock = new Object();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 20; i++)
            threads.add(start(() -> {
                for (int round = 0; round < 2000; round++)
                    synchronized (lock) {
                        int before = guarded;
                        if (round % 100 == 0) LockSupport.parkNanos(1000);
                        guarded = before + 1;
                    }
            }));
        for (Thread thread : threads) thread.join();
        System.out.println(guarded);
    }

    public static void main(String[] arguments) throws Exception {
        manyParked();
        handOffs();
        interrupts();
        frames();
        sockets();
        monitors();
    }
}
