// Withdrawn code lets go of its constants, even while a frame that began in it goes on.
// The option stops the library from making a class for the handle, whose own code would keep it for one more collection.
// options: -Djava.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD=-1
// hot: always
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.ref.WeakReference;

public class WithdrawnConstants {
    static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(Object.class));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static WeakReference<Object> former;

    static Object setTarget(int length) {
        Object target = new byte[length];
        SITE.setTarget(MethodHandles.constant(Object.class, target));
        return target;
    }

    static String use(boolean changes) throws Throwable {
        if (changes) setTarget(2);
        int length = 0;
        for (int i = 0; i < 300; i++) length = ((byte[]) (Object) INVOKER.invokeExact()).length;
        if (changes) System.gc();
        return length + " " + (former.get() == null);
    }

    public static void main(String[] arguments) throws Throwable {
        former = new WeakReference<>(setTarget(1000));
        for (int round = 0; round < 60; round++) use(false);
        System.out.println(use(false));
        System.out.println(use(true));
    }
}
