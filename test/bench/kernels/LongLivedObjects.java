import java.util.function.LongSupplier;

/** Replaces the trees of a forest of about 50 MB in turn, so each lives through many collections. */
public class LongLivedObjects implements LongSupplier {
    private record Tree(Tree left, Tree right) {
        static Tree ofDepth(int depth) {
            return depth == 0 ? new Tree(null, null) : new Tree(ofDepth(depth - 1), ofDepth(depth - 1));
        }

        int size() { return left == null ? 1 : 1 + left.size() + right.size(); }
    }

    private final Tree[] forest = new Tree[1600];
    private int next;

    @Override
    public long getAsLong() {
        long nodes = 0;
        for (int i = 0; i < forest.length; i++) {
            next = (next + 7) % forest.length;
            forest[next] = Tree.ofDepth(10);
            nodes += forest[next].size();
        }
        return nodes;
    }
}
