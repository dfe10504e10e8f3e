import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** With one carrier, each of these would never end if a monitor kept a thread on it. */
// options: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1
public class UnpinnedMonitors {
    interface Task {
        void run() throws InterruptedException;
    }

    static Thread start(Thread.Builder builder, Task task) {
        return builder.start(() -> {
            try {
                task.run();
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        });
    }

    static int turn;

    static synchronized void takeTurn(int number, int players) throws InterruptedException {
        while (turn % players != number) UnpinnedMonitors.class.wait(number % 2 * 3);
        turn++;
        UnpinnedMonitors.class.notifyAll();
    }

    public static void main(String[] arguments) throws InterruptedException {
        Object lock = new Object();
        CountDownLatch held = new CountDownLatch(1), gate = new CountDownLatch(1);
        Thread owner = start(Thread.ofVirtual(), () -> {
            synchronized (lock) {
                held.countDown();
                gate.await();
                System.out.println("owner holds it: " + Thread.holdsLock(lock));
            }
        });
        held.await();
        Thread rival = start(Thread.ofVirtual(), () -> {
            System.out.println("rival holds it: " + Thread.holdsLock(lock));
            synchronized (lock) {
                System.out.println("rival entered");
            }
        });
        while (rival.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        System.gc();
        System.out.println(rival.getStackTrace()[0].getClassName());
        start(Thread.ofVirtual(), gate::countDown);
        owner.join();
        rival.join();

        List<Thread> players = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            int number = i;
            players.add(start(i % 4 == 3 ? Thread.ofPlatform() : Thread.ofVirtual(), () -> {
                for (int round = 0; round < 300; round++) takeTurn(number, 8);
            }));
        }
        for (Thread player : players) player.join();
        System.out.println(turn);
    }
}
