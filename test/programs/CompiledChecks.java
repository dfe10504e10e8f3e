import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.*;

/** The checks in compiled code: each fails with its message, at its line, also through inlined calls. */
public class CompiledChecks {
    static class Node { Node next; int value; long wide; boolean flag; int value() { return value; } }
    static class D1 extends Node {} static class D2 extends D1 {} static class D3 extends D2 {}
    static class D4 extends D3 {} static class D5 extends D4 {} static class D6 extends D5 {}
    static class D7 extends D6 {} static class D8 extends D7 implements Runnable { public void run() {} }
    static class Plain { Object copy() throws CloneNotSupportedException { return clone(); } }
    static class Copyable extends Plain implements Cloneable {}

    static final Object[] SAMPLES = {null, "text", 1, new Node(), new D3(), new D7(), new D8(), new int[1], new int[1][1],
        new String[1], new Object[1], new D8[1], new Runnable[1], new boolean[1], new Copyable(), new Plain()};

    static int element(int[] array, int index) { return array[index]; }
    static int second(Node node) { return node.next.value(); }

    static Object attempt(int what, Object o) throws Exception {
        switch (what) {
        case 0: return (String) o != null;
        case 1: return ((Node) o).value;
        case 2: return second((Node) o);
        case 3: return element((int[]) o, 1);
        case 4: return element((int[]) o, -1);
        case 5: ((Object[]) o)[0] = "stored"; ((Object[]) o)[0] = null; return true;
        case 6: ((Object[]) o)[0] = new D8(); ((Object[]) o)[0] = null; return true;
        case 7: ((Runnable) o).run(); return true;
        case 8: return (D7) o != null;
        case 9: return ((Node[]) o).length;
        case 10: return new long[o == null ? -1 : 0].length;
        case 11: return new int[2][o == null ? -3 : 3][].length;
        case 12: synchronized (o) { return Thread.holdsLock(o); }
        case 13: throw (RuntimeException) o;
        case 14: return Array.getLength(o);
        case 15: return Array.newInstance(o.getClass(), 2).getClass();
        case 16: return CharSequence.class.cast(o);
        case 17: return ((Plain) o).copy().getClass();
        case 18: System.arraycopy(o, 0, new Runnable[1], 0, 1); return true;
        case 19: System.arraycopy((int[]) o, 1, new int[2], 0, 1); return true;
        case 20: return Objects.checkIndex(o == null ? 3 : 2, 3);
        case 21: return System.identityHashCode(o) == o.hashCode();
        case 22: return (o instanceof Serializable ? 1 : 0) + (o instanceof Object[] ? 2 : 0) + (o instanceof D8 ? 4 : 0)
            + (o instanceof Cloneable[] ? 8 : 0) + (o instanceof Runnable[] ? 16 : 0) + (o instanceof Number ? 32 : 0);
        default:
            Class<?> c = o.getClass();
            return List.of(c.isArray(), c.isInterface(), c.isPrimitive(), c.isInstance(SAMPLES[6]),
                c.isAssignableFrom(D7.class), int.class.isAssignableFrom(c), Runnable.class.isAssignableFrom(c));
        }
    }

    public static void main(String[] args) {
        // HotSpot's JIT words a failed cast differently from its interpreter while the target is unresolved.
        Objects.requireNonNull(Node[].class);
        for (int what = 0; what < 24; what++) {
            for (Object sample : SAMPLES) {
                Object outcome = null;
                for (int round = 0; round < 3; round++) {
                    try {
                        outcome = attempt(what, sample);
                    } catch (Exception e) {
                        outcome = e + " " + Arrays.toString(e.getStackTrace());
                    }
                }
                System.out.println(what + " " + outcome);
            }
        }
    }
}
