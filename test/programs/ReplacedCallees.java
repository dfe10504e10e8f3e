// hot: always
/** Direct calls go on reaching their methods while these get other code, and collections free the old. */
public class ReplacedCallees {
    static class Step { long apply(long value) { return value + 1; } }
    static class Doubling extends Step { @Override long apply(long value) { return value * 2; } }
    static class Negating extends Step { @Override long apply(long value) { return -value; } }

    static Step step = new Step();

    /** Being recursive, it is called however much is inlined. Its code assumes which steps there are. */
    static long descend(long value, int depth) {
        return depth == 0 ? step.apply(value) : descend(value + depth, depth - 1) ^ descend(value, depth / 3);
    }

    static long run() {
        long sum = 0;
        for (int i = 0; i < 2000; i++) sum += descend(i, 12);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"Step", "Doubling", "Step", "Negating", "Doubling"}) {
            step = (Step) Class.forName("ReplacedCallees$" + name).getDeclaredConstructor().newInstance();
            for (int round = 0; round < 3; round++) {
                System.out.println(name + " " + run());
                System.gc();
            }
        }
    }
}
