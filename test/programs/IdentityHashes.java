import java.util.Arrays;

// wide: always
public class IdentityHashes {
    static Object sink;

    static Object make(int i) {
        return switch (i % 5) {
            case 0 -> new Object();
            case 1 -> new byte[i % 41];
            case 2 -> new Object[i % 7];
            case 3 -> new StringBuilder("n" + i);
            default -> new long[i % 500 == 4 ? 3000 + i / 20 : 1];
        };
    }

    public static void main(String[] args) {
        Object[] objects = new Object[20_000];
        int[] hashes = new int[objects.length];
        int classHash = String.class.hashCode(), changed = 0;
        for (int i = 0; i < objects.length; i++) objects[i] = make(i);
        // Each round hashes some objects for the first time, at another age.
        for (int round = 0; round < 4; round++) {
            for (int i = round; i < objects.length; i += 4) hashes[i] = System.identityHashCode(objects[i]);
            for (int i = 0; i < 10_000; i++) sink = new byte[1000];
            if (round >= 2) System.gc();
            for (int i = 0; i < objects.length; i++) {
                if (i % 4 <= round && hashes[i] != System.identityHashCode(objects[i])) changed++;
            }
        }
        System.out.println("changed: " + changed + ", class's kept: " + (classHash == String.class.hashCode()));

        int[] original = {1, 2, 3};
        int originalHash = original.hashCode();
        System.gc();
        System.out.println("a clone has its own: " + (original.clone().hashCode() != originalHash));

        // These die young, so their addresses are used again and again.
        int[] fresh = new int[50_000], buckets = new int[64];
        for (int i = 0; i < fresh.length; i++) buckets[(fresh[i] = new byte[1000].hashCode()) & 63]++;
        Arrays.sort(fresh);
        Arrays.sort(buckets);
        int repeats = 0;
        for (int i = 1; i < fresh.length; i++) if (fresh[i] == fresh[i - 1]) repeats++;
        System.out.println("positive: " + (fresh[0] > 0) + ", few repeats: " + (repeats < 20));
        System.out.println("evenly spread: " + (buckets[0] > 600 && buckets[63] < 1000));
    }
}
