import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

// options: --enable-native-access=ALL-UNNAMED
// stress: 50000
public class ForeignFunctions {
    static final Linker LINKER = Linker.nativeLinker();
    static final MemoryLayout MIXED = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_LONG);
    static final MemoryLayout WIDE = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(5, JAVA_LONG));

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), type, options);
    }

    static MemorySegment upcall(String name, FunctionDescriptor type, Arena arena) throws ReflectiveOperationException {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(ForeignFunctions.class, name, type.toMethodType()),
                type, arena);
    }

    static void downcalls(Arena arena) throws Throwable {
        MethodHandle abs = function("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
        long total = 0;
        for (int i = 0; i < 100_000; i++) total += (int) abs.invokeExact(-i);
        System.out.println(total + " " + (float) function("ldexpf",
                FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, JAVA_INT)).invokeExact(1.5f, 3));

        MemorySegment quotient = (MemorySegment) function("ldiv", FunctionDescriptor.of(
                MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG), JAVA_LONG, JAVA_LONG)).invoke(arena, 100L, 7L);
        System.out.println(Arrays.toString(quotient.toArray(JAVA_LONG)));

        MemorySegment text = arena.allocate(100);
        function("snprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE, ADDRESS,
                JAVA_LONG, JAVA_INT, JAVA_INT), Linker.Option.firstVariadicArg(3)).invoke(text, 100L,
                arena.allocateFrom("%d %.2f %s %ld %d %d"), -1, 2.5, arena.allocateFrom("three"), 1L << 40, 5, 6);
        System.out.println(text.getString(0));

        MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
        int closed = (int) function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT),
                Linker.Option.captureCallState("errno")).invoke(state, -1);
        System.out.println(closed + " " + state.get(JAVA_INT, 0));

        System.out.println((long) function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS), Linker.Option.critical(true))
                .invoke(MemorySegment.ofArray("in the heap\0".getBytes()).asSlice(3)));
        System.out.println(SymbolLookup.libraryLookup("libm.so.6", arena).find("cbrt").isPresent());
    }

    static int compare(MemorySegment first, MemorySegment second) {
        if (first.get(JAVA_INT, 0) == 0) System.gc();
        Thread.yield();
        return Integer.compare(first.get(JAVA_INT, 0), second.get(JAVA_INT, 0));
    }

    static MemorySegment combine(MemorySegment mixed, byte small, MemorySegment wide, float fraction) {
        MemorySegment result = Arena.ofAuto().allocate(MIXED);
        result.set(JAVA_DOUBLE, 0, mixed.get(JAVA_DOUBLE, 0) + fraction);
        result.set(JAVA_LONG, 8, mixed.get(JAVA_LONG, 8) + small + Arrays.stream(wide.toArray(JAVA_LONG)).sum());
        return result;
    }

    static long inThreadOfC(long argument) {
        System.out.println("daemon: " + Thread.currentThread().isDaemon());
        return argument + 1;
    }

    static void upcalls(Arena arena) throws Throwable {
        MemoryLayout pointer = ADDRESS.withTargetLayout(JAVA_INT);
        MemorySegment numbers = arena.allocateFrom(JAVA_INT, 5, 3, 0, -8, 13, 2);
        function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                .invoke(numbers, 6L, 4L, upcall("compare", FunctionDescriptor.of(JAVA_INT, pointer, pointer), arena));
        System.out.println(Arrays.toString(numbers.toArray(JAVA_INT)));

        // The system's own functions above check the convention; here a downcall goes straight to an upcall.
        FunctionDescriptor type = FunctionDescriptor.of(MIXED, MIXED, JAVA_BYTE, WIDE, JAVA_FLOAT);
        MemorySegment mixed = arena.allocateFrom(JAVA_LONG, Double.doubleToLongBits(1.25), 100);
        MemorySegment result = (MemorySegment) LINKER.downcallHandle(upcall("combine", type, arena), type)
                .invoke(arena, mixed, (byte) -3, arena.allocateFrom(JAVA_LONG, 1, 2, 3, 4, 5), 0.5f);
        System.out.println(result.get(JAVA_DOUBLE, 0) + " " + result.get(JAVA_LONG, 8));

        MemorySegment cell = arena.allocate(JAVA_LONG);
        function("pthread_create", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG)).invoke(cell,
                MemorySegment.NULL, upcall("inThreadOfC", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG), arena), 41L);
        function("pthread_join", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS)).invoke(cell.get(JAVA_LONG, 0), cell);
        System.out.println(cell.get(JAVA_LONG, 0));
    }

    /** The memory is so large that closing unmaps it, and a late access would crash. */
    static void closeUnderReaders() throws InterruptedException {
        for (int round = 0; round < 6; round++) {
            Arena shared = Arena.ofShared();
            MemorySegment memory = shared.allocate(40 << 20);
            CountDownLatch reading = new CountDownLatch(1);
            Thread reader = (round % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> {
                try {
                    reading.countDown();
                    for (long at = 0; ; at = (at + 4096) % memory.byteSize()) at += memory.get(JAVA_BYTE, at);
                } catch (IllegalStateException expected) {
                    System.out.println(expected.getMessage());
                }
            });
            reading.await();
            Thread.sleep(round * 40);
            shared.close();
            reader.join();
        }
    }

    public static void main(String[] arguments) throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            downcalls(arena);
            upcalls(arena);
        }
        Thread.startVirtualThread(() -> {
            try (Arena arena = Arena.ofConfined()) {
                upcalls(arena);
            } catch (Throwable failure) {
                throw new AssertionError(failure);
            }
        }).join();
        closeUnderReaders();
    }
}
