// options: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// last release: 21
import static java.lang.invoke.MethodType.methodType;
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.ConstantDynamic;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.MethodVisitor;

/** Method handles, var handles, hidden classes, dynamic constants and call sites with bootstraps of our own. */
public class HandlesAndConstants {
    interface Greeter { default String greet() { return "default"; } }
    static class Quiet implements Greeter {}
    static class Loud extends Quiet { @Override public String greet() { return "LOUD"; } }

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(Object.class, "first"));
    static final String PREFIX = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
    static int bootstraps;
    volatile long counter;

    static double mix(byte a, long b, float c, double d, char e, Object f, int g, long h, int i, short j) {
        return a + b + c + d + e + f.hashCode() + g + h + i + j;
    }

    static Object constant(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        bootstraps++;
        if (name.equals("broken")) throw new IllegalStateException("no constant");
        return name.equals("nothing") ? null : type == long.class ? (Object) (1L << 40) : List.of(arguments);
    }

    static CallSite site(MethodHandles.Lookup lookup, String name, MethodType type) {
        bootstraps++;
        return name.equals("broken") ? null : SITE;
    }

    static MethodHandle generate(Consumer<MethodVisitor> body) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, 0, "Generated", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PRIVATE | ACC_STATIC, "get", "()Ljava/lang/Object;", null, null);
        body.accept(code);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        Class<?> hidden = LOOKUP.defineHiddenClass(writer.toByteArray(), true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
        System.out.println(hidden.isHidden() + " " + hidden.getName().startsWith("Generated/0x") + " " + hidden.getNestHost());
        return LOOKUP.findStatic(hidden, "get", methodType(Object.class));
    }

    static void twice(MethodHandle getter) throws Throwable {
        for (int round = 0; round < 2; round++) {
            try {
                System.out.println(getter.invokeExact() + " after " + bootstraps + " bootstraps");
            } catch (BootstrapMethodError e) {
                System.out.println(e + " after " + bootstraps + " bootstraps");
            }
            SITE.setTarget(MethodHandles.constant(Object.class, "target " + bootstraps));
        }
    }

    public static void main(String[] args) throws Throwable {
        MethodHandle mix = LOOKUP.findStatic(HandlesAndConstants.class, "mix", methodType(double.class, byte.class, long.class,
                float.class, double.class, char.class, Object.class, int.class, long.class, int.class, short.class));
        double sum = 0;
        for (int i = 0; i < 20_000; i++) sum += (double) mix.invokeExact((byte) i, 1L << 33, .5f, .25, 'a', (Object) "f", i, -1L, 9, (short) -7);
        System.out.println(sum);

        for (Class<?> holder : List.of(Greeter.class, Quiet.class)) {
            MethodHandle greet = LOOKUP.findVirtual(holder, "greet", methodType(String.class));
            System.out.println(greet.invoke(new Quiet()) + " " + greet.invoke(new Loud()) + " " + LOOKUP.revealDirect(greet));
        }
        System.out.println(LOOKUP.findConstructor(ArrayList.class, methodType(void.class, java.util.Collection.class)).invoke(List.of(1, 2)));
        try {
            int wrong = (int) mix.invokeExact();
        } catch (WrongMethodTypeException e) {
            System.out.println(e);
        }

        VarHandle counter = LOOKUP.findVarHandle(HandlesAndConstants.class, "counter", long.class);
        HandlesAndConstants object = new HandlesAndConstants();
        for (int i = 0; i < 20_000; i++) counter.getAndAdd(object, 3L);
        System.out.println(counter.compareAndSet(object, 60_000L, -1L) + " " + object.counter);

        Handle constant = new Handle(H_INVOKESTATIC, "HandlesAndConstants", "constant", PREFIX + "Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;", false);
        ConstantDynamic wide = new ConstantDynamic("wide", "J", constant);
        for (String name : List.of("list", "nothing", "broken"))
            twice(generate(code -> code.visitLdcInsn(new ConstantDynamic(name, "Ljava/lang/Object;", constant, 1, 2.5, "text", wide))));
        Handle site = new Handle(H_INVOKESTATIC, "HandlesAndConstants", "site", PREFIX + "Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;", false);
        for (String name : List.of("mutable", "broken")) twice(generate(code -> code.visitInvokeDynamicInsn(name, "()Ljava/lang/Object;", site)));
    }
}
