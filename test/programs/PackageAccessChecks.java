// last release: 17
import java.io.InputStream;
import java.security.Permission;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** A security manager is asked about each class that a protection domain first names, in whatever way. */
@SuppressWarnings("removal")
public class PackageAccessChecks {
    public static class Subclass extends java.util.zip.CRC32 {}

    public static class Signature { public void take(java.util.zip.Inflater inflater) {} }

    public static class Subject implements Function<String, Object> {
        public Object apply(String use) {
            try {
                switch (use) {
                    case "before": return java.util.zip.Adler32.class;
                    case "before, by name": return Class.forName("java.util.zip.Adler32");
                    case "constant": return java.util.zip.ZipEntry.class;
                    case "array": return java.util.zip.ZipFile[].class;
                    case "name": return Class.forName("java.util.zip.Deflater");
                    case "superclass": return Subclass.class;
                    case "signature": return Signature.class.getDeclaredMethods().length;
                    case "method type": return ((Supplier<java.util.zip.Checksum>) () -> null).get();
                    default: return java.util.BitSet.class;
                }
            } catch (SecurityException | ClassNotFoundException | LinkageError e) {
                return e;
            }
        }
    }

    static class Loader extends ClassLoader {
        final ProtectionDomain domain = new ProtectionDomain(null, null);

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.startsWith("PackageAccessChecks$")) return super.loadClass(name);
            try (InputStream in = PackageAccessChecks.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length, domain);
            } catch (java.io.IOException e) {
                throw new AssertionError(e);
            }
        }
    }

    static class Manager extends SecurityManager {
        boolean refuses = true;

        @Override public void checkPermission(Permission permission) {}

        @Override public void checkPackageAccess(String name) {
            if (refuses && name.equals("java.util.zip")) throw new SecurityException(name);
        }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        var subject = (Function<String, Object>) new Loader().loadClass("PackageAccessChecks$Subject").getConstructor().newInstance();
        subject.apply("before");
        Manager manager = new Manager();
        System.setSecurityManager(manager);
        for (String use : List.of("before, by name", "constant", "array", "name", "superclass", "signature", "method type", "other"))
            System.out.println(use + ": " + subject.apply(use));
        manager.refuses = false;
        System.out.println("a refusal does not last: " + subject.apply("constant"));
    }
}
