// stress: 50000
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;

/** Litmus tests: two threads race through many cells, and no cell may show an outcome that the JLS forbids. */
public class MemoryModel {
    static final int CELLS = 20_000, ROUNDS = 10;
    static final VarHandle A = handle("a"), B = handle("b");

    static final class Holder {
        final int[] contents;

        Holder(int value) { contents = new int[] {value}; }
    }

    static final class Cell {
        volatile int x, y;
        int a, b, first, second;
        long wide;
        Holder holder;
    }

    interface Step { void run(Cell cell); }
    interface Outcome { boolean isForbidden(Cell cell); }

    static VarHandle handle(String name) {
        try {
            return MethodHandles.lookup().findVarHandle(Cell.class, name, int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static final Cell progress = new Cell();

    /** The threads keep in step every few cells, for otherwise one would be done before the other began. */
    static void runInStep(Cell[] cells, Step step, IntConsumer arrive, IntSupplier other) {
        for (int i = 0; i < cells.length; i++) {
            if (i % 1000 == 0) {
                arrive.accept(i + 1);
                while (other.getAsInt() <= i) Thread.yield();
            }
            step.run(cells[i]);
        }
    }

    static void race(String name, Step left, Step right, Outcome outcome) throws InterruptedException {
        int forbidden = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Cell[] cells = new Cell[CELLS];
            Arrays.setAll(cells, i -> new Cell());
            progress.x = progress.y = 0;
            Thread thread = new Thread(() -> runInStep(cells, left, at -> progress.x = at, () -> progress.y));
            thread.start();
            runInStep(cells, right, at -> progress.y = at, () -> progress.x);
            thread.join();
            for (Cell cell : cells) if (outcome.isForbidden(cell)) forbidden++;
        }
        System.out.println(name + ": " + forbidden + " forbidden outcomes");
    }

    static void spinEnds(String name, BooleanSupplier isSet, Runnable set) throws InterruptedException {
        Thread spinner = new Thread(() -> { while (!isSet.getAsBoolean()) {} });
        spinner.start();
        Thread.sleep(100);
        set.run();
        spinner.join();
        System.out.println(name + ": seen");
    }

    public static void main(String[] args) throws InterruptedException {
        Outcome bothMissed = c -> c.first == 0 && c.second == 0, flagBeforeData = c -> c.first == 1 && c.second == 0;
        race("volatile stores", c -> { c.x = 1; c.first = c.y; }, c -> { c.y = 1; c.second = c.x; }, bothMissed);
        race("volatile mode", c -> { A.setVolatile(c, 1); c.first = (int) B.getVolatile(c); },
                c -> { B.setVolatile(c, 1); c.second = (int) A.getVolatile(c); }, bothMissed);
        race("full fences", c -> { c.a = 1; VarHandle.fullFence(); c.first = c.b; },
                c -> { c.b = 1; VarHandle.fullFence(); c.second = c.a; }, bothMissed);
        race("volatile flag", c -> { c.a = 1; c.x = 1; }, c -> { int early = c.a; c.first = c.x; c.second = c.a | early; }, flagBeforeData);
        race("release and acquire", c -> { c.a = 1; B.setRelease(c, 1); },
                c -> { int early = c.a; c.first = (int) B.getAcquire(c); c.second = c.a | early; }, flagBeforeData);
        race("final fields", c -> c.holder = new Holder(1),
                c -> { Holder seen = c.holder; if (seen != null) { c.first = 1; c.second = seen.contents[0]; } }, flagBeforeData);
        Step add = c -> A.getAndAdd(c, 1), locked = c -> { synchronized (c) { c.wide++; } };
        race("atomic updates", add, add, c -> c.a != 2);
        race("monitors", locked, locked, c -> c.wide != 2);

        Cell flags = new Cell();
        spinEnds("volatile", () -> flags.x != 0, () -> flags.x = 1);
        spinEnds("opaque", () -> (int) A.getOpaque(flags) != 0, () -> A.setOpaque(flags, 1));
    }
}
