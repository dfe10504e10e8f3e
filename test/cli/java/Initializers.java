import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;

/** Classes whose names start with Pure may be initialised by a build. The arguments choose the order of the cycles. */
public class Initializers {
    enum PureColour {
        RED { @Override int weight() { return 3; } },
        GREEN;

        int weight() { return 1; }
    }

    static class PureTables {
        static final int[][] PRODUCTS = new int[9][9];
        static final List<String> NAMES = List.of("a" + PRODUCTS.length, "b".repeat(3));
        static final BigInteger LARGE = BigInteger.ONE.shiftLeft(100);
        static final double ROOT = StrictMath.sqrt(2) + StrictMath.sin(1);
        static int uses = 40;

        static {
            for (int i = 0; i < 81; i++) PRODUCTS[i / 9][i % 9] = i / 9 * (i % 9);
        }
    }

    static class PureLibrary {
        static final Map<String, Object> EMPTY = new HashMap<>();
        static final AtomicInteger COUNTER = new AtomicInteger(5);
        static final EnumSet<PureColour> COLOURS = EnumSet.allOf(PureColour.class);
        static final EnumMap<PureColour, String> WORDS = new EnumMap<>(PureColour.class);
        static final IntUnaryOperator TWICE = value -> 2 * value;
        static final IntUnaryOperator SCALED = scaling(TWICE.applyAsInt(PureColour.RED.weight()));

        static synchronized IntUnaryOperator scaling(int factor) { return value -> factor * value; }
    }

    static class PurePattern { static final Pattern WORD = Pattern.compile("(ab|c)+x"); }

    static class PureHandle {
        static final VarHandle COUNT = find("count");
        int count;

        static VarHandle find(String name) {
            try {
                return MethodHandles.lookup().findVarHandle(PureHandle.class, name, int.class);
            } catch (ReflectiveOperationException missing) {
                System.out.println("no " + name);
                return null;
            }
        }
    }
    static class LacksField { static final VarHandle HANDLE = PureHandle.find("other"); }

    static class Prints { static { System.out.println("Prints"); } }
    static class ExtendsPrints extends Prints { static final int[] VALUES = {1}; }
    static class NeedsPrints { static final Object VALUE = new Prints(); }

    interface PrintsToo {
        Object VALUE = System.out.append("PrintsToo\n");
        default void use() {}
    }
    static class ImplementsPrints implements PrintsToo { static final int[] VALUES = {2}; }

    static class Counts { static final int SERIAL = ++PureTables.uses; }
    static class Resets { static { PureTables.uses = 0; } }
    static class CountsAtomically { static final int SERIAL = PureLibrary.COUNTER.incrementAndGet(); }
    static class ReadsCount { static final int SEEN = PureTables.uses; }
    static class ReadsElement { static final int SEEN = PureTables.PRODUCTS[2][3]; }
    static class CopiesElements { static final int[] SEEN = PureTables.PRODUCTS[2].clone(); }
    static class ReadsMap { static final int SEEN = PureLibrary.EMPTY.size(); }
    static class Registers { static { PureLibrary.EMPTY.put("key", 1); } }

    static class ReadsClock { static final long MILLIS = System.currentTimeMillis(), NANOS = System.nanoTime(); }
    static class ReadsProperty { static final String VALUE = System.getProperty("mark") + Integer.getInteger("count"); }
    static class ReadsFolder { static final String VALUE = new java.io.File("file").getAbsolutePath(); }
    static class ReadsSeparator { static final String VALUE = System.lineSeparator(); }
    static class ReadsEnvironment { static final String VALUE = System.getenv("MARK"); }
    static class ReadsLocale { static final String VALUE = "I".toLowerCase() + String.format("%,d", 1234); }
    static class ReadsThread { static final String VALUE = Thread.currentThread().getName(); }
    static class ReadsAssertions {
        static boolean areOn;
        static { assert areOn = true; }
    }
    static class SeedsGenerator { static final long VALUE = new Random().nextLong(); }

    static class Throws { static final int VALUE = 1 / PureTables.PRODUCTS.length / 0; }
    static class Catches {
        static final StackTraceElement[] TRACE;
        static {
            try {
                throw new IllegalStateException();
            } catch (Throwable caught) {
                TRACE = caught.getStackTrace();
            }
        }
    }

    /** What the build had done before it gave up must not show: the count, the lock, and the state of the subclass. */
    static class GivesUpLate {
        static int count;
        static class Helper extends GivesUpLate {}
        static {
            count++;
            new Helper();
            synchronized (PureTables.class) {
                try {
                    System.out.println("GivesUpLate");
                } finally {
                    count++;
                }
            }
        }
    }

    static class Loops { static { for (long i = 0; i < 30_000_000; i++) ; } static void use() {} }

    static class First { static final int VALUE = Second.VALUE + 1; }
    static class Second { static final int VALUE = First.VALUE + 10; }
    static class Parent { static final Object SEEN = Child.VALUE; }
    static class Child extends Parent { static final String VALUE = String.valueOf(7); }

    static class HoldsObject { static Object value = new Object(); }
    static class HoldsList { static final List<List<Object>> LISTS = new ArrayList<>(List.of(new ArrayList<>(4))); }

    static void show(Object... values) { System.out.println(Arrays.deepToString(values)); }

    static boolean isCleared(WeakReference<?> reference) {
        for (int i = 0; i < 5 && reference.get() != null; i++) System.gc();
        return reference.get() == null;
    }

    static WeakReference<Object> storeAndDrop() {
        Object stored = new Object();
        HoldsList.LISTS.get(0).add(stored);
        HoldsList.LISTS.clear();
        return new WeakReference<>(stored);
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("seed")) {
            show(SeedsGenerator.VALUE);
            return;
        }
        long millis = System.currentTimeMillis(), nanos = System.nanoTime();
        show(PureTables.PRODUCTS[8], PureTables.NAMES, PureTables.LARGE, PureTables.ROOT, PureLibrary.COLOURS,
             PureLibrary.WORDS, PureLibrary.SCALED.applyAsInt(7), PurePattern.WORD.matcher("abcx").matches());
        show(PureHandle.COUNT.compareAndSet(new PureHandle(), 0, 1), LacksField.HANDLE);
        show(ExtendsPrints.VALUES, NeedsPrints.VALUE != null, ImplementsPrints.VALUES);

        PureTables.uses += 100;
        PureTables.PRODUCTS[2][3] = -1;
        PureLibrary.EMPTY.put("first", 0);
        show(PureLibrary.COUNTER.addAndGet(10), Counts.SERIAL, CountsAtomically.SERIAL, ReadsCount.SEEN);
        show(ReadsElement.SEEN, CopiesElements.SEEN, ReadsMap.SEEN);
        show(PureLibrary.EMPTY.size(), new Registers() != null, PureLibrary.EMPTY.size());

        show(PureTables.uses, new Resets() != null, PureTables.uses);

        show(ReadsClock.MILLIS >= millis, ReadsClock.NANOS - nanos >= 0, ReadsProperty.VALUE, ReadsFolder.VALUE,
             ReadsSeparator.VALUE, ReadsEnvironment.VALUE, ReadsLocale.VALUE, ReadsAssertions.areOn);
        Thread other = new Thread(() -> show(ReadsThread.VALUE), "other");
        other.start();
        other.join();

        for (int i = 0; i < 2; i++) {
            try {
                show(Throws.VALUE);
            } catch (LinkageError error) {
                show(error.getClass(), error.getCause().getClass());
            }
        }
        show(Catches.TRACE[1].getMethodName());
        new GivesUpLate.Helper();
        show(GivesUpLate.count, Thread.holdsLock(PureTables.class));
        Loops.use();

        if (arguments[0].equals("forward")) show(First.VALUE, Second.VALUE, Parent.SEEN, Child.VALUE);
        else show(Second.VALUE, First.VALUE, Child.VALUE, Parent.SEEN);

        WeakReference<Object> held = new WeakReference<>(HoldsObject.value);
        HoldsObject.value = null;
        show(isCleared(held), isCleared(storeAndDrop()));
    }
}
