import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** Touches a mapping past the end of its file. HotSpot throws at no fixed place, so it is no measure for this. */
public class MappingFaults {
    static final int SIZE = 1 << 16;
    static final int[] TABLE = new int[256];
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    static volatile long sink;

    /** It is first used between a fault and its error. */
    static class Late {
        static final String NAME = String.valueOf(System.nanoTime());
    }

    static boolean faults(IntConsumer access) {
        try {
            access.accept(SIZE / 2);
            sink += Late.NAME.length();
            // The error may come late.
            Thread.sleep(1);
            return false;
        } catch (InternalError | InterruptedException e) {
            return e instanceof InternalError;
        }
    }

    public static void main(String[] args) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            MappedByteBuffer map = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            map.order(ByteOrder.LITTLE_ENDIAN);
            byte[] bytes = new byte[SIZE / 2];
            List<IntConsumer> accesses = List.of(
                    at -> sink = TABLE[map.get(at) & 0xff],
                    at -> sink = map.getShort(at) * 1000,
                    at -> sink = map.getInt(at) == 0x12345678 ? 1 : 2,
                    at -> sink += map.getLong(at),
                    at -> sink = (long) (map.getDouble(at) * 3),
                    at -> map.put(at, (byte) 7),
                    at -> map.putChar(at, '\u1234'),
                    at -> map.putInt(at, map.getInt(at) + 100_000),
                    at -> map.putFloat(at, sink),
                    at -> {
                        long sum = 0;
                        for (int i = 0; i < 64; i++) sum += map.getInt(at + 4 * i);
                        sink = sum;
                    },
                    at -> sink = (int) INTS.getAndAdd(map, at, 3),
                    at -> sink = INTS.compareAndSet(map, at, 0, 1) ? 1 : 0,
                    at -> sink = map.slice(at, 1000).mismatch(ByteBuffer.wrap(bytes)),
                    at -> map.slice(at, 1000).order(ByteOrder.BIG_ENDIAN).asIntBuffer().put(new int[200]),
                    at -> map.get(at, bytes, 0, 100),
                    at -> map.get(at, bytes),
                    at -> map.put(at, bytes));
            for (int rounds : new int[] {1, 300}) {
                file.setLength(SIZE);
                for (IntConsumer access : accesses)
                    for (int i = 0; i < rounds; i++) access.accept(i % 8 * 8);
                file.setLength(0);
                System.out.println(accesses.stream().filter(MappingFaults::faults).count() + " of " + accesses.size());
            }

            AtomicInteger caught = new AtomicInteger();
            List<Thread> threads = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                threads.add(new Thread(() -> {
                    for (int j = 0; j < 10; j++)
                        if (faults(accesses.get(j))) caught.incrementAndGet();
                }));
            }
            threads.forEach(Thread::start);
            for (Thread thread : threads) thread.join();
            System.out.println("in threads: " + caught);

            file.setLength(SIZE);
            map.putInt(SIZE / 2, 42);
            file.seek(SIZE / 2);
            System.out.println("after growing: " + file.read());
        }
    }
}
