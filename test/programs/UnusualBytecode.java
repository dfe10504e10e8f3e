// options: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// last release: 21
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.*;

/** Code that javac does not write. Each case is the body of a method `static int run(int)` in an old class file. */
public class UnusualBytecode {
    static void ops(MethodVisitor m, int... opcodes) { for (int opcode : opcodes) m.visitInsn(opcode); }

    /** One subroutine calls another, and its two callers keep different kinds of value in local 3. */
    static void subroutines(MethodVisitor m) {
        Label outer = new Label(), inner = new Label(), loop = new Label();
        m.visitLdcInsn(2.5f); m.visitVarInsn(FSTORE, 3); m.visitJumpInsn(JSR, outer);
        m.visitVarInsn(FLOAD, 3); m.visitInsn(F2I); m.visitVarInsn(ISTORE, 3); m.visitJumpInsn(JSR, outer);
        m.visitVarInsn(ILOAD, 3); m.visitVarInsn(ILOAD, 0); ops(m, IADD, IRETURN);
        m.visitLabel(outer); m.visitVarInsn(ASTORE, 300);
        m.visitLabel(loop); m.visitJumpInsn(JSR, inner); m.visitVarInsn(ILOAD, 0); m.visitJumpInsn(IFLT, loop);
        m.visitVarInsn(RET, 300);
        m.visitLabel(inner); m.visitVarInsn(ASTORE, 2); m.visitIincInsn(0, 3); m.visitVarInsn(RET, 2);
    }

    /** The class is missing, so compiled code leaves for the interpreter with a return address in its frame. */
    static void exitInSubroutine(MethodVisitor m) {
        Label routine = new Label(), start = new Label(), end = new Label();
        m.visitTryCatchBlock(start, end, end, "java/lang/NoClassDefFoundError");
        m.visitLdcInsn(1L << 40); m.visitVarInsn(LSTORE, 2); m.visitJumpInsn(JSR, routine);
        m.visitVarInsn(LLOAD, 2); m.visitVarInsn(ILOAD, 0); ops(m, LSHR, L2I, IRETURN);
        m.visitLabel(routine); m.visitVarInsn(ASTORE, 1);
        m.visitLabel(start); m.visitFieldInsn(GETSTATIC, "Absent", "field", "Ljava/lang/Object;");
        m.visitLabel(end); m.visitInsn(POP); m.visitIincInsn(0, 20); m.visitVarInsn(RET, 1);
    }

    /** A loop with two entries, and a value on the stack all the way round. */
    static void irreducible(MethodVisitor m) {
        Label first = new Label(), second = new Label();
        m.visitInsn(ICONST_1); m.visitVarInsn(ILOAD, 0); ops(m, ICONST_1, IAND); m.visitJumpInsn(IFEQ, second);
        m.visitLabel(first); ops(m, ICONST_3, IMUL); m.visitIincInsn(0, 1);
        m.visitLabel(second); m.visitVarInsn(ILOAD, 0); m.visitInsn(IADD);
        m.visitVarInsn(ILOAD, 0); m.visitInsn(ICONST_5); m.visitJumpInsn(IF_ICMPLT, first); m.visitInsn(IRETURN);
    }

    static void shuffles(MethodVisitor m) {
        m.visitVarInsn(ILOAD, 0);
        ops(m, ICONST_2, ICONST_3, ICONST_4, DUP2_X2, DUP_X2, SWAP, DUP2_X1, DUP_X1, NOP, DUP2, POP, DUP, POP2);
        for (int i = 0; i < 9; i++) ops(m, ICONST_5, IMUL, ISUB);
        ops(m, LCONST_1, DUP2_X1, DCONST_1, DUP2_X2, D2L, LADD, L2D, DADD, D2I, IADD, DUP_X2, I2L, LSUB, L2I, IMUL, IRETURN);
    }

    /** Results of comparisons that no branch follows. */
    static void comparisons(MethodVisitor m) {
        m.visitVarInsn(ILOAD, 0); ops(m, I2L, LCONST_1, LCMP);
        for (int compare : new int[] {FCMPL, FCMPG, DCMPL, DCMPG}) {
            ops(m, ICONST_3, IMUL); m.visitVarInsn(ILOAD, 0); ops(m, I2F, FCONST_0, FDIV);
            if (compare >= DCMPL) ops(m, F2D, DCONST_1); else m.visitInsn(FCONST_2);
            ops(m, compare, IADD);
        }
        m.visitInsn(IRETURN);
    }

    /** Ints that are too large for the boolean or byte that they are stored in or returned as. */
    static void narrowing(MethodVisitor m, String self) {
        m.visitInsn(ICONST_1); m.visitIntInsn(NEWARRAY, T_BOOLEAN); ops(m, DUP, ICONST_0); m.visitVarInsn(ILOAD, 0);
        ops(m, BASTORE, ICONST_0, BALOAD);
        m.visitVarInsn(ILOAD, 0); m.visitFieldInsn(PUTSTATIC, self, "flag", "Z"); m.visitFieldInsn(GETSTATIC, self, "flag", "Z");
        m.visitInsn(IADD);
        for (String type : new String[] {"Z", "B", "C", "S"}) {
            m.visitVarInsn(ILOAD, 0); m.visitLdcInsn(54321); m.visitInsn(IMUL);
            m.visitMethodInsn(INVOKESTATIC, self, "same", "(I)" + type, false); m.visitInsn(IADD);
        }
        m.visitInsn(IRETURN);
    }

    /** A handler that covers itself, and is also reached by falling into it. */
    static void handlerLoop(MethodVisitor m) {
        Label handler = new Label(), end = new Label();
        m.visitTryCatchBlock(handler, end, handler, null);
        m.visitInsn(ACONST_NULL);
        m.visitLabel(handler); m.visitInsn(POP); m.visitIincInsn(0, 1);
        m.visitIntInsn(BIPUSH, 100); m.visitVarInsn(ILOAD, 0); ops(m, ICONST_4, IDIV, IDIV);
        m.visitLabel(end); m.visitInsn(IRETURN);
    }

    static void run(String name, Consumer<MethodVisitor> body) throws Exception {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V1_4, ACC_PUBLIC, name, null, "java/lang/Object", null);
        writer.visitField(ACC_STATIC, "flag", "Z", null, null);
        for (String type : new String[] {"Z", "B", "C", "S"}) {
            MethodVisitor same = writer.visitMethod(ACC_STATIC, "same", "(I)" + type, null, null);
            same.visitVarInsn(ILOAD, 0); same.visitInsn(IRETURN); same.visitMaxs(1, 1);
        }
        MethodVisitor m = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(I)I", null, null);
        body.accept(m);
        m.visitMaxs(16, 301);
        Method method = MethodHandles.lookup().defineClass(writer.toByteArray()).getMethod("run", int.class);
        System.out.print(name);
        for (int argument = -7; argument < 7; argument++) System.out.print(" " + method.invoke(null, argument));
        System.out.println();
    }

    public static void main(String[] args) throws Exception {
        run("Subroutines", UnusualBytecode::subroutines);
        run("ExitInSubroutine", UnusualBytecode::exitInSubroutine);
        run("Irreducible", UnusualBytecode::irreducible);
        run("Shuffles", UnusualBytecode::shuffles);
        run("Comparisons", UnusualBytecode::comparisons);
        run("Narrowing", m -> narrowing(m, "Narrowing"));
        run("HandlerLoop", UnusualBytecode::handlerLoop);
    }
}
