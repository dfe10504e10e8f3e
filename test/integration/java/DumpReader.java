import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;
import org.graalvm.visualvm.lib.jfluid.heap.PrimitiveArrayInstance;
import org.graalvm.visualvm.lib.jfluid.heap.ThreadObjectGCRoot;

/** Prints what VisualVM's reader finds in a dump of Watched. */
public class DumpReader {
    static List<String> elements(Instance holder, String field) {
        return ((PrimitiveArrayInstance) holder.getValueOfField(field)).getValues();
    }

    public static void main(String[] arguments) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(arguments[0]));
        TreeSet<String> facts = new TreeSet<>();
        for (Instance order : heap.getJavaClassByName("Watched$Order").getInstances()) {
            boolean isReachable = order.getNearestGCRootPointer() != null;
            facts.add(order.getValueOfField("number") + " " + elements(order, "prices") + " " + isReachable
                    + elements((Instance) order.getValueOfField("customer"), "value"));
        }
        Instance orders = (Instance) heap.getJavaClassByName("Watched").getValueOfStaticField("ORDERS");
        facts.add(orders.getValueOfField("size") + " orders, retained: " + (orders.getRetainedSize() > 100_000));
        for (Object root : heap.getGCRoots()) {
            if (!(root instanceof ThreadObjectGCRoot thread) || thread.getStackTrace() == null) continue;
            // HotSpot's interpreter has gone past the line of a monitor that it waits for, so the newest frame may differ.
            Arrays.stream(thread.getStackTrace()).skip(1).map(Object::toString).filter(frame -> frame.startsWith("Watched."))
                    .forEach(facts::add);
        }
        facts.add(heap.getSystemProperties().getProperty("sun.java.command"));
        facts.forEach(System.out::println);
    }
}
