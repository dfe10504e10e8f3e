// wide: always
// options: -Xmx24m
// stress: 150000
import java.lang.ref.WeakReference;

/** Keeps three quarters of the heap alive while it replaces arrays at random, in sizes that waste lines and pages. */
public class CrowdedHeap {
    static final int LIVE_BYTES = 18 << 20, REPLACED_BYTES = 16 << 20;
    static long seed = 1;

    static int next(int bound) {
        seed = seed * 6364136223846793005L + 1442695040888963407L;
        return (int) ((seed >>> 33) % bound);
    }

    /** Its ends say whose it is. Some have a hash or a weak reference, which must follow them when they move. */
    static Object[] make(Integer[] names, int index, int least, int most) {
        Object[] array = new Object[(least + next(most - least + 1)) / 4];
        array[0] = array[array.length - 1] = names[index % names.length];
        if (index % 7 == 0) array[1] = new int[] {System.identityHashCode(array)};
        if (index % 101 == 0) array[2] = new WeakReference<>(array);
        return array;
    }

    static boolean isIntact(Integer[] names, int index, Object[] array) {
        return array[0] == names[index % names.length] && array[array.length - 1] == array[0]
                && (index % 7 != 0 || ((int[]) array[1])[0] == System.identityHashCode(array))
                && (index % 101 != 0 || ((WeakReference<?>) array[2]).get() == array);
    }

    static void churn(int least, int most) {
        Integer[] names = new Integer[97];
        for (int i = 0; i < names.length; i++) names[i] = 1000 + i;
        Object[][] live = new Object[LIVE_BYTES / ((least + most) / 2 + 28)][];
        for (int i = 0; i < live.length; i++) live[i] = make(names, i, least, most);
        int damaged = 0;
        synchronized (live[0]) {
            for (int left = REPLACED_BYTES; left > 0; ) {
                int index = 1 + next(live.length - 1);
                if (!isIntact(names, index, live[index])) damaged++;
                live[index] = make(names, index, least, most);
                left -= live[index].length * 4 + 16;
            }
            if (!Thread.holdsLock(live[0])) damaged++;
        }
        for (int i = 0; i < live.length; i++) if (!isIntact(names, i, live[i])) damaged++;
        System.out.println(live.length + " arrays of " + least + " to " + most + " bytes, damaged: " + damaged);
    }

    public static void main(String[] args) throws InterruptedException {
        int[][] shapes = {{16, 400}, {520, 520}, {6600, 6600}, {8192, 8192}, {16400, 16400}, {16, 70_000}};
        for (int[] shape : shapes) {
            Thread thread = new Thread(() -> churn(shape[0], shape[1]));
            thread.start();
            thread.join();
        }
    }
}
