import java.lang.ref.WeakReference;
import java.util.Random;

/** The collector's threads race for objects that many others refer to, and each must still end up as one object. */
// options: -XX:ParallelGCThreads=4
// stress: 40000
public class SharedTracing {
    static final class Node {
        final int number, hash;
        final Node[] others;
        final WeakReference<Node> self = new WeakReference<>(this);

        Node(int number, int degree) {
            this.number = number;
            hash = number % 3 == 0 ? System.identityHashCode(this) : 0;
            others = new Node[degree];
        }
    }

    public static void main(String[] arguments) {
        Random random = new Random(5);
        long checksum = 0;
        Node[] former = {};
        for (int round = 0; round < 6; round++) {
            Node[] nodes = new Node[40_000];
            for (int i = 0; i < nodes.length; i++) {
                nodes[i] = new Node(i, i % 5000 == 0 ? 3000 : 4);
                for (int k = 0; k < nodes[i].others.length; k++)
                    nodes[i].others[k] = nodes[k % 2 == 0 ? random.nextInt(i + 1) : i - i % 500];
            }
            if (round % 2 == 1) System.gc();
            checksum += check(nodes) + check(former);
            former = nodes;
        }
        System.out.println(checksum);
    }

    static long check(Node[] nodes) {
        long sum = 0;
        for (Node node : nodes) {
            if (node.self.get() != node) throw new AssertionError("lost the referent of " + node.number);
            if (node.hash != 0 && node.hash != System.identityHashCode(node)) throw new AssertionError("hash changed");
            for (Node other : node.others) {
                if (other != nodes[other.number]) throw new AssertionError("two copies of " + other.number);
                sum += other.number;
            }
        }
        return sum;
    }
}
