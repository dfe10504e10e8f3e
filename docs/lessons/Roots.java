import java.lang.ref.WeakReference;

public class Roots {
    public static void main(String[] args) {
        Object held = new Object();
        WeakReference<Object> weak = new WeakReference<>(held);
        System.gc();
        System.out.println(weak.refersTo(null) ? "collected" : "alive");
        held = null;
        System.gc();
        System.out.println(weak.refersTo(null) ? "collected" : "alive");
    }
}
