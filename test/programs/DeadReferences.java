// hot: always
// options: -Xmx64m -XX:MaxDirectMemorySize=32m
// stress: 200000
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;

/** No register, spill slot or argument keeps an object that the program has let go of; a local that it has not, does. */
public class DeadReferences {
    /** Two do not fit in the heap. */
    static final int HUGE = 40 << 20;

    static final class Node {
        Node next;
        long a, b, c, d, e, f, g, h, i, j, k, l, m, n;
    }

    static int replaceArray() {
        int sum = 0;
        for (int i = 0; i < 4; i++) {
            byte[] block = new byte[HUGE];
            Arrays.fill(block, 0, 100, (byte) i);
            sum += block[i];
            block = null;
        }
        return sum;
    }

    static int replaceBuffer() {
        int sum = 0;
        for (int i = 0; i < 4; i++) sum += ByteBuffer.allocateDirect(20 << 20).put(5, (byte) 1).get(5);
        return sum;
    }

    static int dropArgument(byte[] block) {
        int length = block.length;
        block = null;
        return length + new byte[HUGE].length;
    }

    /** The last argument is passed on the stack. */
    static int dropLastArgument(int a, int b, int c, int d, int e, int f, long g, byte[] block) {
        System.out.println(block.length);
        block = null;
        return a + b + c + d + e + f + (int) g + new byte[HUGE].length;
    }

    /** Any earlier node would hold all that follow it. */
    static int growChain(Node tail) {
        int count = 0;
        for (; count < 800_000; count++) tail = tail.next = new Node();
        return count;
    }

    /** The loop runs long enough to move to compiled code, which drops what the interpreted frame had. */
    static int dropInLoop(byte[] block) {
        int sum = 0;
        for (int i = 0; i < 30_000_000; i++) {
            if (i == 29_000_000) block = null;
            sum += block == null ? 1 : block[i & 7];
        }
        return sum + new byte[HUGE].length;
    }

    static int afterException() {
        try {
            throwWith(new byte[HUGE]);
        } catch (IllegalStateException expected) {
            return new byte[HUGE].length;
        }
        return 0;
    }

    static void throwWith(byte[] block) {
        throw new IllegalStateException(String.valueOf(block.length));
    }

    static int afterIdleWorker() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        int length = pool.submit(() -> String.valueOf(Arrays.hashCode(Arrays.copyOf(new byte[HUGE], 9))).length()).get();
        length += new byte[HUGE].length;
        pool.shutdown();
        return length;
    }

    static int afterBlockedThread() throws Exception {
        SynchronousQueue<Integer> lengths = new SynchronousQueue<>();
        Process cat = new ProcessBuilder("cat").start();
        Thread reader = new Thread(() -> {
            try {
                lengths.put(new java.io.ByteArrayInputStream(new byte[HUGE]).available());
                cat.getInputStream().read();
            } catch (Exception failure) {
                throw new AssertionError(failure);
            }
        });
        reader.start();
        int length = lengths.take();
        Thread.sleep(50);
        length += new byte[HUGE].length;
        cat.getOutputStream().close();
        reader.join();
        return length;
    }

    static void keepUntilOverwritten() {
        Object kept = new StringBuilder("kept");
        WeakReference<Object> reference = new WeakReference<>(kept);
        System.gc();
        System.out.println(reference.get());
        kept = null;
        System.gc();
        System.out.println(reference.get());
    }

    static final class Unloaded {
        static int count;
    }

    /** Code that was compiled before Unloaded is loaded leaves the rest of this method to the interpreter. */
    static void keepPastExit() {
        Object kept = new StringBuilder("kept past an exit");
        WeakReference<Object> reference = new WeakReference<>(kept);
        Unloaded.count++;
        System.gc();
        System.out.println(reference.get());
        kept = null;
        System.gc();
        System.out.println(reference.get());
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(replaceArray());
        System.out.println(replaceBuffer());
        System.out.println(dropArgument(new byte[HUGE]));
        System.out.println(dropLastArgument(1, 2, 3, 4, 5, 6, 7, new byte[HUGE]));
        System.out.println(growChain(new Node()));
        System.out.println(dropInLoop(new byte[HUGE]));
        System.out.println(afterException());
        System.out.println(afterIdleWorker());
        System.out.println(afterBlockedThread());
        keepUntilOverwritten();
        keepPastExit();
    }
}
