// options: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// last release: 21
// stress: 500000
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import jdk.internal.org.objectweb.asm.ClassWriter;

/** Long chains of supertypes, whether one load brings in all of them or each is loaded before the next. */
public class DeepHierarchies {
    /** Makes "C7" extend "C6", and the interfaces "A7" and "B7" both extend "A6" and "B6". */
    static class Loader extends ClassLoader {
        @Override protected Class<?> findClass(String name) {
            int level = Integer.parseInt(name.substring(1));
            ClassWriter writer = new ClassWriter(0);
            if (name.startsWith("C")) {
                writer.visit(V17, ACC_PUBLIC, name, null, level > 0 ? "C" + (level - 1) : "java/lang/Object",
                        level > 0 ? null : new String[] {"A12"});
            } else {
                writer.visit(V17, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, name, null, "java/lang/Object",
                        level > 0 ? new String[] {"A" + (level - 1), "B" + (level - 1)} : null);
            }
            if (level == 0) writer.visitField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "in" + name, "I", null, 7);
            byte[] bytes = writer.toByteArray();
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] args) throws Throwable {
        Loader loader = new Loader();
        for (int level = 0; level <= 1000; level++) loader.loadClass("C" + level);
        Class<?> deep = Class.forName("C1000", true, loader);
        var lookup = java.lang.invoke.MethodHandles.lookup();
        for (String field : new String[] {"inC0", "inB0"})
            System.out.println(lookup.findStaticGetter(deep, field, int.class).invoke());
        System.out.println(loader.loadClass("C500").isAssignableFrom(deep));
        try {
            loader.loadClass("C60000");
        } catch (StackOverflowError e) {
            System.out.println("too deep to load at once");
        }
    }
}
