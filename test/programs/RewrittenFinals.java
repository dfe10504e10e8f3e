// options: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// last release: 21
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.function.IntUnaryOperator;
import jdk.internal.org.objectweb.asm.*;

/** Before version 53, any method of a class may store to its final fields, so they are not constants. */
public class RewrittenFinals {
    /** Its `applyAsInt(n)` reads the field by a call, and then stores n if that is not negative. */
    static byte[] holder(String name, boolean isStatic) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_5, ACC_PUBLIC, name, null, "java/lang/Object", new String[] {"java/util/function/IntUnaryOperator"});
        writer.visitField(ACC_FINAL | (isStatic ? ACC_STATIC : 0), "value", "I", null, null);
        MethodVisitor m = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        m.visitVarInsn(ALOAD, 0); m.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        m.visitInsn(RETURN); m.visitMaxs(0, 0);

        m = writer.visitMethod(ACC_PUBLIC, "applyAsInt", "(I)I", null, null);
        Label end = new Label();
        if (!isStatic) m.visitVarInsn(ALOAD, 0);
        m.visitFieldInsn(isStatic ? GETSTATIC : GETFIELD, name, "value", "I");
        m.visitVarInsn(ILOAD, 1); m.visitJumpInsn(IFLT, end);
        if (!isStatic) m.visitVarInsn(ALOAD, 0);
        m.visitVarInsn(ILOAD, 1); m.visitFieldInsn(isStatic ? PUTSTATIC : PUTFIELD, name, "value", "I");
        m.visitLabel(end); m.visitInsn(IRETURN); m.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    static IntUnaryOperator make(String name, boolean isStatic) {
        try {
            byte[] bytes = holder(name, isStatic);
            Class<?> made = isStatic ? MethodHandles.lookup().defineClass(bytes)
                    : MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
            return (IntUnaryOperator) made.getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static final IntUnaryOperator STATIC = make("OldStaticFinal", true), HIDDEN = make("OldHiddenFinal", false);

    static int read() { return STATIC.applyAsInt(-1) * 100 + HIDDEN.applyAsInt(-1); }

    public static void main(String[] args) {
        for (int round = 1; round <= 4; round++) {
            STATIC.applyAsInt(round);
            HIDDEN.applyAsInt(round * 2);
            long sum = 0;
            for (int i = 0; i < 100_000; i++) sum += read();
            System.out.println(sum);
        }
    }
}
