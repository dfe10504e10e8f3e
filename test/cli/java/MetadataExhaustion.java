import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Goes past what HotSpot can be compared on: the whole metadata space, and a hierarchy deeper than the stack. */
public class MetadataExhaustion {
    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static byte[] classFile(String name, String superclass, int padding) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        out.writeInt(0xcafebabe);
        out.writeInt(52);
        out.writeShort(5);
        out.writeByte(1); out.writeUTF(name);
        out.writeByte(7); out.writeShort(1);
        out.writeByte(1); out.writeUTF(superclass);
        out.writeByte(7); out.writeShort(3);
        // Public, this class, its superclass, no interfaces, fields or methods, and one unknown attribute.
        for (int word : new int[] {1, 2, 4, 0, 0, 0, 1, 1}) out.writeShort(word);
        out.writeInt(padding);
        out.write(new byte[padding]);
        return bytes.toByteArray();
    }

    static final List<Class<?>> kept = new ArrayList<>();

    static void fill(int padding) throws IOException {
        byte[] bytes = classFile("Padded", "java/lang/Object", padding);
        try {
            while (true) kept.add(new Loader().define(bytes));
        } catch (OutOfMemoryError e) {
            long filled = (long) kept.size() * padding;
            kept.clear();
            System.out.println(e.getMessage() + " past " + filled / 500_000_000 * 500 + " MB");
        }
    }

    static void chain(int depth) throws Exception {
        Loader loader = new Loader();
        Class<?> first = loader.define(classFile("C0", "java/lang/Object", 0)), last = first;
        for (int i = 1; i < depth; i++) last = loader.define(classFile("C" + i, last.getName(), 0));
        System.out.println(Class.forName(last.getName(), true, loader) + " " + first.isAssignableFrom(last));
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("chain")) {
            chain(70_000);
        } else {
            // The room that the smaller ones leave must serve the larger.
            fill(500_000);
            fill(4_000_000);
        }
    }
}
