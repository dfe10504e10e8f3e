// options: -Xmx48m
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class ReferenceStrengths {
    static final CountDownLatch finalized = new CountDownLatch(2);
    static final List<Object> resurrected = new ArrayList<>();
    static final ReferenceQueue<Object> queue = new ReferenceQueue<>();
    static Reference<Object> weak, soft, phantom;

    static class Mortal implements Cloneable {
        final int[] contents = {1, 2, 3};

        Object twin() throws CloneNotSupportedException {
            return clone();
        }

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            synchronized (resurrected) {
                resurrected.add(this);
            }
            finalized.countDown();
        }
    }

    interface Task {
        void run() throws Exception;
    }

    /** Leaves no stack behind that could still mention the task's objects. */
    static void elsewhere(Task task) throws InterruptedException {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        thread.start();
        thread.join();
    }

    /** In pieces, because G1 may have the room for one long array and yet not in a row. */
    static byte[][] megabytes(int count) {
        return new byte[count * 8][(1 << 17) - 64];
    }

    static void weakAndSoft() throws Exception {
        Object held = new Object();
        Reference<Object> toHeld = new WeakReference<>(held, queue);
        elsewhere(() -> {
            weak = new WeakReference<>(new Object(), queue);
            soft = new SoftReference<>(megabytes(20));
        });
        System.gc();
        System.out.println("weak enqueued: " + (queue.remove(30_000) == weak) + ", cleared: " + weak.refersTo(null));
        System.out.println("held referent kept: " + (toHeld.get() == held));
        System.out.println("soft kept: " + !soft.refersTo(null));
        toHeld.clear();
        byte[][] needed = megabytes(30);
        System.out.println("soft given up for " + needed.length + " pieces: " + soft.refersTo(null));
    }

    static void finalization() throws Exception {
        elsewhere(() -> {
            Mortal mortal = new Mortal();
            mortal.twin();
            weak = new WeakReference<>(mortal);
            phantom = new PhantomReference<>(mortal, queue);
        });
        System.gc();
        System.out.println("original and clone finalized: " + finalized.await(30, TimeUnit.SECONDS));
        System.gc();
        System.out.println("weak cleared: " + weak.refersTo(null) + ", phantom cleared: " + phantom.refersTo(null));
        elsewhere(() -> {
            for (Object mortal : resurrected) System.out.println("resurrected: " + ((Mortal) mortal).contents[2]);
            resurrected.clear();
        });
        // The finalizer's thread holds the object until it has returned from finalize().
        for (int i = 0; i < 3000 && !phantom.refersTo(null); i++) {
            System.gc();
            Thread.sleep(10);
        }
        System.out.println("phantom enqueued: " + (queue.remove(30_000) == phantom));
        System.out.println("finalized again: " + resurrected.size());
    }

    static void cleaners() throws Exception {
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner cleaner = Cleaner.create();
        elsewhere(() -> cleaner.register(new Object(), cleaned::countDown));
        System.gc();
        System.out.println("cleaned: " + cleaned.await(30, TimeUnit.SECONDS));
        long direct = 0;
        for (int i = 0; i < 50; i++) direct += ByteBuffer.allocateDirect(4 << 20).capacity();
        System.out.println("direct bytes, past the limit: " + direct);
    }

    static void weakMap() throws Exception {
        WeakHashMap<Object, Integer> map = new WeakHashMap<>();
        List<Object> kept = new ArrayList<>();
        elsewhere(() -> {
            for (int i = 0; i < 20_000; i++) {
                // A stack word that points just past an array keeps it alive, so keys are not arrays.
                Object key = new StringBuilder(64);
                map.put(key, i);
                if (i % 100 == 0) kept.add(key);
            }
        });
        System.gc();
        for (int i = 0; i < 3000 && map.size() > kept.size(); i++) Thread.sleep(10);
        int sum = 0;
        for (Object key : kept) sum += map.get(key);
        System.out.println("entries left: " + map.size() + ", sum: " + sum);
    }

    static class Dropped {
        static final CountDownLatch[] gone = new CountDownLatch[5];
        final int number;

        Dropped(int number) {
            gone[this.number = number] = new CountDownLatch(1);
        }

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            gone[number].countDown();
        }
    }

    static boolean drop(Object object, int number) throws InterruptedException {
        object = null;
        System.gc();
        return Dropped.gone[number].await(30, TimeUnit.SECONDS);
    }

    /** This thread's own stack has only just held each object. */
    static void droppedHere() throws InterruptedException {
        for (int i = 0; i < Dropped.gone.length; i++) {
            System.out.println("finalized: " + drop(new Dropped(i), i));
            System.gc();
        }
    }

    public static void main(String[] args) throws Exception {
        weakAndSoft();
        finalization();
        cleaners();
        weakMap();
        droppedHere();
    }
}
