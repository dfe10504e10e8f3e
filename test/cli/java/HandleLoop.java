import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Spends its run in one loop, which calls a static method handle. */
public class HandleLoop {
    static final MethodHandle STEP = findStep();

    static long step(long sum, int i) { return sum * 31 + (sum >>> 7) + i; }

    static MethodHandle findStep() {
        try {
            return MethodHandles.lookup().findStatic(HandleLoop.class, "step",
                    MethodType.methodType(long.class, long.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long run(int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) sum = (long) STEP.invokeExact(sum, i);
        return sum;
    }

    public static void main(String[] arguments) throws Throwable {
        System.out.println(run(Integer.parseInt(arguments[0])));
    }
}
