// options: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// last release: 21
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;

/** Classes that javac would not write, each failing to link in its own way, twice. */
public class LinkageErrors {
    static class Space extends ClassLoader {
        final Map<String, ClassWriter> writers = new HashMap<>();
        final Map<String, ClassLoader> imports = new HashMap<>();

        Space(String name) { super(name, null); }

        ClassWriter type(int access, String name, String parent, String... interfaces) {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V17, access, name, null, parent, interfaces);
            if ((access & ACC_INTERFACE) == 0) method(writer, ACC_PUBLIC, "<init>", "()V", code -> {
                code.visitVarInsn(ALOAD, 0);
                code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
            });
            writers.put(name.replace('/', '.'), writer);
            return writer;
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (imports.containsKey(name)) return imports.get(name).loadClass(name);
            if (!writers.containsKey(name)) throw new ClassNotFoundException(name);
            byte[] bytes = writers.get(name).toByteArray();
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static final String OBJECT = "java/lang/Object";
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;
    static final Space space = new Space("space");
    static int callers;

    static void method(ClassWriter writer, int access, String name, String descriptor, Consumer<MethodVisitor> body) {
        MethodVisitor code = writer.visitMethod(access, name, descriptor, null, null);
        if (body == null) return;
        body.accept(code);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
    }

    static void make(MethodVisitor code, String type) {
        code.visitTypeInsn(NEW, type);
        code.visitInsn(DUP);
        code.visitMethodInsn(INVOKESPECIAL, type, "<init>", "()V", false);
    }

    static void attempt(Consumer<MethodVisitor> body) throws Exception {
        String name = "Caller" + callers++;
        method(space.type(ACC_PUBLIC, name, OBJECT), ACC_PUBLIC | ACC_STATIC, "run", "()V", body);
        for (int round = 0; round < 2; round++) {
            try {
                space.loadClass(name).getMethod("run").invoke(null);
                System.out.println(name + " ran");
            } catch (InvocationTargetException e) {
                // What follows a bracket names loaders by their identity hashes.
                String text = e.getCause().toString().replaceAll(" @\\p{XDigit}+", "").replaceAll(" \\(\\S+ (is|and) .*", "");
                System.out.println(name + " " + text + ", cause " + e.getCause().getCause());
            }
        }
    }

    static void call(String receiver, int opcode, String holder, String name) throws Exception {
        attempt(code -> {
            if (receiver != null) make(code, receiver);
            code.visitMethodInsn(opcode, holder, name, "()V", opcode == INVOKEINTERFACE);
        });
    }

    public static void main(String[] args) throws Exception {
        ClassWriter target = space.type(ACC_PUBLIC, "p/Target", OBJECT);
        method(target, ACC_PUBLIC, "instance", "()V", code -> {});
        method(target, ACC_PUBLIC | ACC_STATIC, "shared", "()V", code -> {});
        method(target, ACC_PRIVATE, "secret", "()V", code -> {});
        method(target, ACC_PROTECTED | ACC_STATIC, "guarded", "()V", code -> {});
        method(target, ACC_PUBLIC | ACC_FINAL, "fixed", "()V", code -> {});
        target.visitField(ACC_PUBLIC, "own", "I", null, null);
        target.visitField(ACC_STATIC, "local", "I", null, null);
        target.visitField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "constant", "I", null, null);
        call("p/Target", INVOKEVIRTUAL, "p/Target", "absent");
        call("p/Target", INVOKEVIRTUAL, "p/Target", "shared");
        call(null, INVOKESTATIC, "p/Target", "instance");
        call("p/Target", INVOKEVIRTUAL, "p/Target", "secret");
        call(null, INVOKESTATIC, "p/Target", "guarded");
        call("p/Target", INVOKEINTERFACE, "p/Target", "instance");
        for (String field : new String[] {"absent", "own", "local"})
            attempt(code -> code.visitFieldInsn(GETSTATIC, "p/Target", field, "I"));
        attempt(code -> {
            code.visitInsn(ICONST_1);
            code.visitFieldInsn(PUTSTATIC, "p/Target", "constant", "I");
        });

        method(space.type(INTERFACE, "Left", OBJECT), ACC_PUBLIC, "go", "()V", code -> {});
        method(space.type(INTERFACE, "Right", OBJECT), ACC_PUBLIC, "go", "()V", code -> {});
        method(space.type(INTERFACE, "Bare", OBJECT), ACC_PUBLIC | ACC_ABSTRACT, "go", "()V", null);
        space.type(ACC_PUBLIC, "Lacking", OBJECT, "Bare");
        space.type(ACC_PUBLIC, "Helped", OBJECT, "Bare", "Left");
        method(space.type(ACC_PUBLIC, "Shy", OBJECT, "Bare"), 0, "go", "()V", code -> {});
        for (String receiver : new String[] {"Lacking", "Helped", "Shy", "p/Target"}) call(receiver, INVOKEINTERFACE, "Bare", "go");
        space.type(ACC_PUBLIC, "Torn", OBJECT, "Left", "Right");
        call("Torn", INVOKEVIRTUAL, "Torn", "go");

        space.type(0, "p/Hidden", OBJECT);
        space.type(ACC_PUBLIC, "Orphan", "Absent");
        space.type(ACC_PUBLIC, "Hen", "Egg");
        space.type(ACC_PUBLIC, "Egg", "Hen");
        space.type(ACC_PUBLIC, "Text", "java/lang/String");
        space.type(ACC_PUBLIC, "Confused", "Left");
        space.type(ACC_PUBLIC, "Mistaken", OBJECT, "p/Target");
        space.type(ACC_PUBLIC, "Intruder", "p/Hidden");
        method(space.type(ACC_PUBLIC, "Rebel", "p/Target"), ACC_PUBLIC, "fixed", "()V", code -> {});
        for (String type : "Absent Bare p/Hidden Orphan Hen Text Confused Mistaken Intruder Rebel".split(" "))
            attempt(code -> code.visitTypeInsn(NEW, type));

        Space other = new Space("other");
        other.type(ACC_PUBLIC, "Token", OBJECT);
        other.loadClass("Token");
        method(other.type(ACC_PUBLIC, "Taker", OBJECT), ACC_PUBLIC | ACC_STATIC, "take", "(LToken;)V", code -> {});
        space.type(ACC_PUBLIC, "Token", OBJECT);
        space.imports.put("Taker", other);
        attempt(code -> {
            make(code, "Token");
            code.visitMethodInsn(INVOKESTATIC, "Taker", "take", "(LToken;)V", false);
        });
    }
}
