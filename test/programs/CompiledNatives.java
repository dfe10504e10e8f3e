// hot: always
import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.*;
import sun.misc.Unsafe;

/** Native methods that compiled code carries out itself, with arguments that are not constants. */
public class CompiledNatives {
    private static final class Hidden {}
    protected interface Shape {}
    abstract static class Abstract {}
    enum Colour { RED { } }

    static class Late {
        static { System.out.println("initialised"); }
        int value = 5;
    }

    static final Class<?>[] CLASSES = {Object.class, String.class, Hidden.class, Hidden[].class, Hidden[][].class,
        Shape.class, Shape[].class, Abstract.class, Colour.class, Colour.RED.getClass(), int.class, void.class,
        int[].class, new Object() {}.getClass(), Class.class, Late.class};

    static String describe(Class<?> type) { return type.getModifiers() + " " + type.getSuperclass(); }

    static Object allocate(Unsafe unsafe, Class<?> type) {
        try {
            Object object = unsafe.allocateInstance(type);
            return object instanceof Late late ? late.value : object.getClass();
        } catch (Exception e) {
            return e.getClass();
        }
    }

    static String copy(Object[] from, Object[] to) {
        try {
            System.arraycopy(from, 0, to, 1, from.length);
            return Arrays.toString(to);
        } catch (RuntimeException e) {
            return Arrays.toString(to) + " " + e;
        }
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        for (int round = 0; round < 2; round++) {
            for (Class<?> type : CLASSES) System.out.println(describe(type) + " " + allocate(unsafe, type));
            System.out.println(Hidden.class.getModifiers() + " " + Shape.class.getSuperclass() + " "
                + Hidden[].class.getSuperclass() + " " + Object.class.getSuperclass());

            System.out.println(copy(new Object[] {"a", null, "b"}, new String[4]));
            System.out.println(copy(new Object[] {"a", 1, "b"}, new String[4]));
            System.out.println(copy(new Object[] {"a", "b"}, new String[2]));

            ByteBuffer buffer = ByteBuffer.allocateDirect(64);
            byte[] bytes = "some bytes that overlap when they move".getBytes();
            buffer.put(bytes).position(5).compact().get(0, bytes);
            System.out.println(new String(bytes, 0, 33));

            WeakReference<Object> weak = new WeakReference<>(bytes);
            PhantomReference<Object> phantom = new PhantomReference<>(bytes, null);
            System.out.print(weak.refersTo(bytes) + " " + phantom.refersTo(bytes) + " ");
            weak.clear();
            phantom.clear();
            System.out.println(weak.get() + " " + phantom.refersTo(null));

            // These loops end only if each turn reads the clock again.
            long millis = System.currentTimeMillis(), nanos = System.nanoTime();
            while (System.currentTimeMillis() < millis + 3) { }
            while (System.nanoTime() < nanos + 5_000_000) { }
            System.out.println(Math.abs(millis - java.time.Instant.now().toEpochMilli()) < 600_000);
        }
    }
}
