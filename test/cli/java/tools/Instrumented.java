import java.lang.instrument.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.concurrent.*;

/** An agent and its program. The folder "changed" has other versions of the classes of Subjects.java. */
public class Instrumented {
    static volatile Instrumentation instrumentation;
    static final Set<String> SEEN = new ConcurrentSkipListSet<>();

    interface Change {
        byte[] apply(String name, Class<?> redefined, byte[] bytes) throws Exception;
    }

    static ClassFileTransformer add(boolean canRetransform, Change change) {
        ClassFileTransformer transformer = new ClassFileTransformer() {
            public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
                try {
                    return change.apply(name, redefined, bytes);
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }
        };
        instrumentation.addTransformer(transformer, canRetransform);
        return transformer;
    }

    static byte[] changed(String name) throws Exception {
        return Files.readAllBytes(Path.of("changed", name + ".class"));
    }

    static byte[] replace(byte[] bytes, String old, String text) {
        return new String(bytes, StandardCharsets.ISO_8859_1).replace(old, text).getBytes(StandardCharsets.ISO_8859_1);
    }

    public static void agentmain(String options, Instrumentation given) {
        instrumentation = given;
    }

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
        if ("throw".equals(options)) throw new IllegalStateException("the agent gives up");
        if (!"load".equals(options)) return;
        add(false, (name, redefined, bytes) -> {
            if (name.equals("Untouched")) throw new IllegalStateException("which is ignored");
            return null;
        });
        add(false, (name, redefined, bytes) -> {
            if (Set.of("Base", "Derived", "Caller", "Untouched", "Unused", "java/util/zip/Adler32").contains(name))
                SEEN.add(name + " " + Arrays.hashCode(bytes));
            return name.equals("Base") ? changed(name) : null;
        });
    }

    static void attachToSelf() throws Exception {
        Path jar = Path.of("agent.jar").toAbsolutePath();
        var self = com.sun.tools.attach.VirtualMachine.attach("" + ProcessHandle.current().pid());
        self.loadAgent(jar.toString());
        self.detach();
    }

    static void redefine(Class<?> klass, byte[] bytes) {
        try {
            instrumentation.redefineClasses(new ClassDefinition(klass, bytes));
            System.out.println("redefined");
        } catch (Throwable e) {
            System.out.println(e);
        }
    }

    static void retransform() throws Exception {
        Throwable early = Greeter.fail();
        java.lang.reflect.Method greet = Greeter.class.getDeclaredMethod("greet");
        System.out.println(Greeter.greet() + " " + Greeter.around(() -> {
            redefine(Greeter.class, changed("Greeter"));
            return null;
        }) + " " + Greeter.greet() + " " + Greeter.around(() -> null));
        System.out.println(greet.getAnnotation(Deprecated.class) + " " + early.getMessage());

        var transformer = add(true, (name, redefined, bytes) -> redefined == Greeter.class ? replace(bytes, "new", "NEW")
            : redefined == Object.class ? replace(bytes, "\1\0\1@", "\1\0\1#") : null);
        for (int round = 0; round < 2; round++) {
            instrumentation.retransformClasses(Greeter.class, Object.class);
            System.out.println(Greeter.greet() + " " + String.valueOf(new Object()).replaceAll("[0-9a-f]+$", ""));
            instrumentation.removeTransformer(transformer);
        }

        redefine(Base.class, changed("Base"));
        redefine(Base.class, changed("Greeter"));
        redefine(Greeter.class, Arrays.copyOf(changed("Greeter"), 100));
        // An areturn becomes an ireturn.
        redefine(Greeter.class, replace(changed("Greeter"), "\u00b0\0\0", "\u00ac\0\0"));
        System.out.println(Greeter.greet() + " " + instrumentation.isModifiableClass(int[].class));
    }

    static volatile long turns;

    static void spin() {
        long count = 0;
        while (Greeter.version() == 1) turns = ++count;
    }

    static void loop() throws Exception {
        Thread spinner = new Thread(Instrumented::spin);
        spinner.start();
        while (turns < 300_000_000) Thread.sleep(10);
        attachToSelf();
        redefine(Greeter.class, changed("Greeter"));
        spinner.join();
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "load" -> {
                new java.util.zip.Adler32();
                System.out.println(Caller.total() + " " + Untouched.total() + " " + SEEN);
                System.out.println(Base.class.getDeclaredFields().length + " " + new Derived().name());
            }
            case "attach" -> {
                attachToSelf();
                retransform();
            }
            case "loop" -> loop();
            default -> retransform();
        }
    }
}
