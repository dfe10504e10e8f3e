import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import sun.misc.Unsafe;

public class UnsafeAccess {
    static String shared = "static";
    boolean flag;
    byte small;
    char letter;
    int count = 5;
    long wide;
    double real;
    Object link;

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);

        UnsafeAccess o = (UnsafeAccess) unsafe.allocateInstance(UnsafeAccess.class);
        System.out.println("no constructor ran: " + o.count);
        unsafe.putBoolean(o, unsafe.objectFieldOffset(field("flag")), true);
        unsafe.putByteVolatile(o, unsafe.objectFieldOffset(field("small")), (byte) -3);
        unsafe.putChar(o, unsafe.objectFieldOffset(field("letter")), '\uffee');
        unsafe.putDoubleVolatile(o, unsafe.objectFieldOffset(field("real")), -2.5);
        System.out.println(o.flag + " " + o.small + " " + (int) o.letter + " " + o.real);
        System.out.println(unsafe.getByte(o, unsafe.objectFieldOffset(field("small"))) + " "
                + (int) unsafe.getCharVolatile(o, unsafe.objectFieldOffset(field("letter"))));

        long wide = unsafe.objectFieldOffset(field("wide")), link = unsafe.objectFieldOffset(field("link"));
        System.out.println(unsafe.compareAndSwapLong(o, wide, 1, 2) + " " + unsafe.compareAndSwapLong(o, wide, 0, 1L << 40)
                + " " + unsafe.getAndAddLong(o, wide, 1) + " " + o.wide);
        System.gc();
        System.out.println(unsafe.compareAndSwapObject(o, link, null, new StringBuilder("young")));
        for (int i = 0; i < 200; i++) shared = new String(new char[50_000]);
        System.out.println(unsafe.getAndSetObject(o, link, null) + " " + o.link);
        unsafe.putObject(unsafe.staticFieldBase(field("shared")), unsafe.staticFieldOffset(field("shared")), "changed");
        System.out.println(shared);

        long memory = unsafe.allocateMemory(16);
        unsafe.setMemory(memory, 16, (byte) 1);
        unsafe.putInt(memory + 1, 0x05040302);
        memory = unsafe.reallocateMemory(memory, 4096);
        byte[] bytes = new byte[6];
        unsafe.copyMemory(null, memory, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, bytes.length);
        unsafe.freeMemory(memory);
        System.out.println(Arrays.toString(bytes) + " " + unsafe.arrayIndexScale(long[].class));

        ByteBuffer swapped = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        swapped.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 0x01020304});
        System.out.println(swapped.get(28) + " " + swapped.get(31));

        for (Class<?> type : new Class<?>[] {int.class, int[].class, Runnable.class, Number.class, Class.class}) {
            try {
                unsafe.allocateInstance(type);
            } catch (Exception e) {
                System.out.println(e);
            }
        }
    }

    static Field field(String name) throws Exception {
        return UnsafeAccess.class.getDeclaredField(name);
    }
}
