import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** What a method has let go of is collected, also when a helper asks for the collection. */
public class DroppedLocals {
    static void collect() {
        for (int i = 0; i < 3; i++) System.gc();
    }

    public static void main(String[] arguments) {
        List<Object> dropped = new ArrayList<>();
        WeakReference<Object> reference = new WeakReference<>(dropped);
        dropped.add("first");
        dropped.add("second");
        System.out.println(dropped);
        dropped = null;
        collect();
        System.out.println(reference.get() == null ? "collected" : "alive");
    }
}
