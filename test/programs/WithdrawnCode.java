// Classes arrive, and call sites change, under running code that has assumed that they would not.
// hot: always
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.util.function.IntFunction;

public class WithdrawnCode {
    static final int LENGTH = 300, NEVER = -1;

    /** An instance of a class that no build can see: the template, with another supertype in place of Decoy0. */
    @SuppressWarnings("unchecked")
    static <T> T late(String template, Class<T> supertype) {
        try (InputStream file = WithdrawnCode.class.getResourceAsStream("WithdrawnCode$" + template + ".class")) {
            String text = new String(file.readAllBytes(), StandardCharsets.ISO_8859_1)
                    .replace("Decoy0", supertype.getSimpleName());
            var lookup = MethodHandles.lookup().defineHiddenClass(text.getBytes(StandardCharsets.ISO_8859_1), true);
            return (T) lookup.lookupClass().getDeclaredConstructor().newInstance();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static class Decoy0 { int apply(int value) { return 0; } }
    static class Negating extends Decoy0 { int apply(int value) { return -value; } }
    static class Throwing extends Decoy0 {
        int apply(int value) {
            StringBuilder callers = new StringBuilder();
            for (StackTraceElement each : new Throwable().getStackTrace())
                if (each.getClassName().equals("WithdrawnCode") && each.getMethodName().startsWith("level"))
                    callers.append(each.getMethodName()).append(':').append(each.getLineNumber()).append(' ');
            throw new ArithmeticException(callers + "locked " + Thread.holdsLock(WithdrawnCode.class));
        }
    }

    /** Runs a scenario until it has code that has resolved everything, and then with the change half way. */
    static void show(String name, IntFunction<Object> scenario) {
        Object before = null;
        for (int round = 0; round < 60; round++) before = scenario.apply(NEVER);
        System.out.println(name + ": " + before + ", " + scenario.apply(LENGTH / 2) + ", " + scenario.apply(NEVER));
    }

    static class Simple { int apply(int value) { return value + 1; } }
    static Simple simple = new Simple();

    static long plainLoop(int change) {
        long sum = 0;
        for (int i = 0; i < LENGTH; i++) {
            if (i == change) simple = late("Negating", Simple.class);
            sum = sum * 3 + simple.apply(i);
        }
        return sum;
    }

    static class Nested { int apply(int value) { return value + 2; } }
    static Nested nested = new Nested();
    static final Object BLOCK_LOCK = new Object();

    static synchronized int level3(int value) { return nested.apply(value); }
    static long level2(long wide, int value) { return wide + level3(value); }
    static double level1(double half, int value) {
        synchronized (BLOCK_LOCK) {
            return half * level2(1L << 40, value);
        }
    }

    static String inlinedCallers(int change, String template) {
        double sum = 0;
        String caught = "nothing";
        for (int i = 0; i < LENGTH; i++) {
            if (i == change) nested = late(template, Nested.class);
            try {
                sum += 1 + level1(0.5, i);
            } catch (ArithmeticException e) {
                caught = e.getMessage();
            }
        }
        return sum + " " + caught + " " + Thread.holdsLock(BLOCK_LOCK) + Thread.holdsLock(WithdrawnCode.class);
    }

    static class Raised { int apply(int value) { return value + 3; } }
    static Raised raised = new Raised();

    static synchronized int levelInner(int value) { return raised.apply(value); }
    static int levelOuter(int value) {
        try {
            return levelInner(value);
        } catch (IllegalStateException e) {
            return 0;
        }
    }

    static String throwsThroughCallers(int change) {
        int sum = 0;
        try {
            for (int i = 0; i < LENGTH; i++) {
                if (i == change) raised = late("Throwing", Raised.class);
                sum += levelOuter(i);
            }
            return "" + sum;
        } catch (ArithmeticException e) {
            return sum + " " + e.getMessage() + " " + Thread.holdsLock(WithdrawnCode.class);
        }
    }

    static class Beside { int apply(int value) { return value + 4; } }
    static Beside beside = new Beside();
    static final class Counter { long total; double weight = 0.25; byte small = -3; String name = "kept"; }
    static final class Pair {
        final Counter first, second;
        Pair(Counter first, Counter second) { this.first = first; this.second = second; }
    }

    static long removedObjects(int change) {
        Counter counter = new Counter();
        Pair pair = new Pair(counter, counter);
        for (int i = 0; i < LENGTH; i++) {
            if (i == change) beside = late("Negating", Beside.class);
            Counter lock = new Counter();
            synchronized (lock) {
                pair.first.total += beside.apply(i) + lock.small;
            }
            pair.second.weight += 1;
        }
        return counter.total * 1000 + (long) (4 * counter.weight) + counter.small + counter.name.length();
    }

    static class Roomy0 { int apply(int value) { return value + 5; } }
    static Roomy0 roomy = new Roomy0();

    static long manyLocals(int change) {
        long a = change, b = a + 1, c = b + a, d = c + b, e = d + c, f = e + d, g = f + e, h = g + f, j = h + g;
        long k = j + h, l = k + j, m = l + k, n = m + l, o = n + m, p = o + n, q = p + o, r = q + p, s = r + q;
        long t = s + r, u = t + s, v = u + t, w = v + u, x = w + v, y = x + w, z = y + x;
        for (int i = 0; i < LENGTH; i++) {
            if (i == change) roomy = late("Negating", Roomy0.class);
            z += roomy.apply(i);
        }
        return a ^ c ^ e ^ g ^ j ^ l ^ n ^ p ^ r ^ t ^ v ^ w ^ x ^ z;
    }

    interface Absent {}
    interface Single { int size(); }
    static class OnlySingle implements Single { public int size() { return 7; } }
    static Object first = "", second = new OnlySingle();

    static Object proxyOf(Class<?> type) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> 1000);
    }

    static int absentInterface(int change) {
        int count = 0;
        for (int i = 0; i < LENGTH; i++) {
            if (i == change) first = proxyOf(Absent.class);
            if (first instanceof Absent) count++;
        }
        return count;
    }

    static int soleImplementation(int change) {
        int count = 0;
        for (int i = 0; i < LENGTH; i++) {
            if (i == change) second = proxyOf(Single.class);
            count += ((Single) second).size();
            try {
                count += ((Single) first).size();
            } catch (ClassCastException e) {
                count--;
            }
        }
        return count;
    }

    static class Passed { int apply(int value) { return value + 6; } }
    static Passed passed = new Passed();

    static int onArgument(Passed argument, int change) {
        int sum = 0;
        for (int i = 0; i < LENGTH; i++) {
            if (i == change) passed = late("Negating", Passed.class);
            sum += argument.apply(i);
        }
        return sum;
    }

    static class Spun00 { int apply(int value) { return value; } }
    static volatile Spun00 spun = new Spun00();
    static volatile int turns;

    static int spin(int most) {
        int result;
        turns = 0;
        while ((result = spun.apply(5)) > 0 && ++turns != most) {}
        return result;
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static final SwitchPoint POINT = new SwitchPoint();
    static final MethodHandle GUARDED =
            POINT.guardWithTest(MethodHandles.constant(int.class, 1), MethodHandles.constant(int.class, -1));

    static int callSite(int change) {
        int sum = 0;
        try {
            for (int i = 0; i < LENGTH; i++) {
                if (i == change) SITE.setTarget(MethodHandles.constant(int.class, 100));
                sum += (int) INVOKER.invokeExact();
            }
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }

    static int spinOnSwitchPoint(int most) {
        try {
            int result;
            turns = 0;
            while ((result = (int) GUARDED.invokeExact()) > 0 && ++turns != most) {}
            return result;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    static void inOtherThread(String name, IntFunction<Object> loop, Runnable change) throws InterruptedException {
        for (int round = 0; round < 200; round++) loop.apply(200);
        Thread thread = new Thread(() -> System.out.println(name + ": " + loop.apply(0)));
        thread.start();
        while (turns < 1000) Thread.yield();
        change.run();
        thread.join();
    }

    public static void main(String[] arguments) throws Throwable {
        show("loop", WithdrawnCode::plainLoop);
        show("inlined callers", change -> inlinedCallers(change, "Negating"));
        show("then a throw", change -> inlinedCallers(change, "Throwing"));
        show("handlers", WithdrawnCode::throwsThroughCallers);
        show("removed objects", WithdrawnCode::removedObjects);
        show("many locals", WithdrawnCode::manyLocals);
        show("no implementation", WithdrawnCode::absentInterface);
        show("one implementation", WithdrawnCode::soleImplementation);
        show("argument", change -> onArgument(passed, change));
        show("call site", WithdrawnCode::callSite);
        inOtherThread("other thread", WithdrawnCode::spin, () -> spun = late("Negating", Spun00.class));
        inOtherThread("switch point", WithdrawnCode::spinOnSwitchPoint,
                () -> SwitchPoint.invalidateAll(new SwitchPoint[] {POINT}));
    }
}
