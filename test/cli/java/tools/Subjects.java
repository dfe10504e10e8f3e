// The classes that Instrumented changes. The other version has what follows "//>" in place of the line before it.
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;

class Base {
    int weight() { return 1; }
    //> int added = 2; int weight() { return added; }
    String name() { return "base"; }
}

class Derived extends Base {
    String name() { return "derived of " + weight(); }
}

class Caller {
    static int once(Base base) {
        IntSupplier weight = base::weight;
        return base.weight() + weight.getAsInt();
    }

    static int total() {
        int total = 0;
        for (int i = 0; i < 10_000; i++) total += once(new Derived());
        return total;
    }
}

class Untouched {
    static int square(int value) { return value * value; }

    static int total() {
        int total = 0;
        for (int i = 0; i < 10_000; i++) total += square(i % 10);
        return total;
    }
}

class Unused {}

class Greeter {
    static int version() { return 1; }
    //> static int version() { return "a constant that renumbers the pool".length(); }

    @Deprecated(since = "long ago")
    static String greet() { return "old"; }
    //> static String greet() { return "new"; }

    static String around(Callable<?> action) throws Exception {
        action.call();
        return "old frame " + Untouched.square(2);
        //> return "new frame";
    }

    static Throwable fail() {
        try {
            int[] missing = null;
            //> Object missing = new Object(); missing.notify();
            return new Error("" + missing.length);
            //> return null;
        } catch (RuntimeException e) {
            return e;
        }
    }
}
