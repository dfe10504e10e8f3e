// options: -Xmx24m
// stress: 100000
import java.util.concurrent.CountDownLatch;

public class HeapExhaustion {
    static final int MEGABYTE = 1 << 20;
    static Link chain;

    static final class Link {
        Link next;
        final byte[] payload;

        Link(Link next, int length) {
            this.next = next;
            payload = new byte[length];
        }
    }

    static long held;

    static void hoardLocally(int length) {
        held = 0;
        for (Link link = null; ; held += length + 32) link = new Link(link, length);
    }

    static void fill(int length) {
        try {
            hoardLocally(length);
        } catch (OutOfMemoryError e) {
            boolean nearLimit = held > 12 * MEGABYTE && held <= 24 * MEGABYTE;
            System.out.println(length + ": " + e.getMessage() + ", near the limit: " + nearLimit);
        }
    }

    static void refuse(int length) {
        try {
            System.out.println(new long[length].length);
        } catch (OutOfMemoryError | NegativeArraySizeException e) {
            System.out.println(e);
        }
    }

    /** The survivors are scattered, so the array fits only once they have been moved together. */
    static void fragment() {
        for (int i = 0; i < 100_000; i++) chain = new Link(chain, 120);
        System.gc();
        int kept = 0;
        for (Link link = chain; link != null; link = link.next, kept++) {
            for (int i = 0; i < 19 && link.next != null; i++) link.next = link.next.next;
        }
        System.out.println("kept " + kept + " beside " + new byte[14 * MEGABYTE].length);
        chain = null;
    }

    static void manyThreads() throws InterruptedException {
        Thread[] threads = new Thread[1000];
        CountDownLatch allocated = new CountDownLatch(threads.length), done = new CountDownLatch(1);
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                Link own = new Link(null, 500);
                allocated.countDown();
                try {
                    done.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(own.payload.length);
                }
            });
            threads[i].setDaemon(true);
            threads[i].start();
        }
        allocated.await();
        System.out.println("beside 1000 threads: " + new byte[10 * MEGABYTE].length);
        done.countDown();
        for (Thread thread : threads) thread.join();
    }

    public static void main(String[] args) throws InterruptedException {
        for (int length : new int[] {40, 700, 5000, 40_000, 200_000}) fill(length);
        refuse(100 * MEGABYTE);
        refuse(Integer.MAX_VALUE);
        refuse(-1);
        fragment();
        manyThreads();
        Runtime runtime = Runtime.getRuntime();
        long free = runtime.freeMemory(), total = runtime.totalMemory(), max = runtime.maxMemory();
        System.out.println("in order: " + (0 <= free && free <= total && total <= max && max <= 24 * MEGABYTE));
    }
}
