import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;

/** Constant and variable method handles, var handles and call sites, in loops that get compiled. */
public class CompiledHandles {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodHandle ADD, LENGTH, SIZE, GUARDED;
    static final VarHandle COUNT, NAME, SMALL, ELEMENT = MethodHandles.arrayElementVarHandle(long[].class),
        VIEW = MethodHandles.byteArrayViewVarHandle(int[].class, java.nio.ByteOrder.BIG_ENDIAN);
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle CURRENT = SITE.dynamicInvoker();
    static {
        try {
            ADD = LOOKUP.findStatic(Long.class, "sum", MethodType.methodType(long.class, long.class, long.class));
            LENGTH = LOOKUP.findVirtual(CharSequence.class, "length", MethodType.methodType(int.class));
            SIZE = LOOKUP.findVirtual(AbstractList.class, "size", MethodType.methodType(int.class));
            GUARDED = MethodHandles.guardWithTest(
                LOOKUP.findVirtual(CharSequence.class, "isEmpty", MethodType.methodType(boolean.class)),
                MethodHandles.dropArguments(MethodHandles.constant(int.class, -1), 0, CharSequence.class), LENGTH);
            COUNT = LOOKUP.findVarHandle(CompiledHandles.class, "count", int.class);
            NAME = LOOKUP.findVarHandle(CompiledHandles.class, "name", String.class);
            SMALL = LOOKUP.findVarHandle(CompiledHandles.class, "small", byte.class);
        } catch (ReflectiveOperationException e) {
            throw new Error(e);
        }
    }
    int count;
    String name = "a";
    byte small;

    record Point(int x, double y, String label) {}

    static long handles(int i, MethodHandle variable) throws Throwable {
        CharSequence text = i % 3 == 0 ? "" : i % 3 == 1 ? "four" : new StringBuilder("sixsix");
        long sum = (long) ADD.invokeExact((long) i, 2L) + (int) LENGTH.invokeExact(text);
        return sum + (int) GUARDED.invokeExact(text) + (int) variable.invokeExact(text) + (int) CURRENT.invokeExact()
            + (int) SIZE.invoke(new ArrayList<>(List.of(i)));
    }

    long variables(int i, long[] longs, byte[] bytes) {
        NAME.compareAndSet(this, "a", "b");
        long sum = ((String) NAME.getAndSet(this, i % 2 == 0 ? "a" : "ccc")).length();
        ELEMENT.setRelease(longs, i & 3, (long) ELEMENT.getAcquire(longs, i + 1 & 3) + i);
        VIEW.set(bytes, 1, i);
        return sum + (int) COUNT.getAndAdd(this, 3) + (byte) SMALL.getAndAdd(this, (byte) 7) + bytes[3]
            + (long) ELEMENT.compareAndExchange(longs, 0, 4L, 5L);
    }

    static long sites(int i) {
        double half = i / 2.0;
        IntUnaryOperator shift = x -> x + i;
        Supplier<Point> make = () -> new Point(i, half, "p" + (char) ('a' + i % 26) + (i % 2 == 0) + (long) i + '\u20ac');
        Function<Point, String> label = Point::label;
        return shift.applyAsInt(1) + label.apply(make.get()).hashCode() + (make.get().equals(make.get()) ? 1 : 0);
    }

    public static void main(String[] args) throws Throwable {
        CompiledHandles holder = new CompiledHandles();
        long[] sums = new long[3], longs = new long[4];
        byte[] bytes = new byte[8];
        for (int i = 0; i < 30_000; i++) {
            if (i == 29_000) SITE.setTarget(MethodHandles.constant(int.class, 1000));
            sums[0] += handles(i, i % 2 == 0 ? LENGTH : GUARDED);
            sums[1] += holder.variables(i, longs, bytes);
            sums[2] += sites(i);
        }
        System.out.println(Arrays.toString(sums));
        try {
            System.out.println((int) LENGTH.invokeExact((CharSequence) null));
        } catch (NullPointerException e) {
            System.out.println("null receiver at " + e.getStackTrace()[0]);
        }
        try {
            System.out.println((int) ADD.invokeExact(1, 2));
        } catch (WrongMethodTypeException e) {
            System.out.println(e.getMessage());
        }
    }
}
