import java.io.*;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import java.util.zip.*;

/** Reports on whatever its first argument names. */
public class Probe {
    public static void main(String[] arguments) throws Exception {
        List<String> rest = Arrays.asList(arguments).subList(1, arguments.length);
        switch (arguments[0]) {
            case "arguments" -> rest.forEach(argument -> System.out.println("[" + argument + "]"));
            case "properties" -> rest.forEach(name -> System.out.println(name + "=" + System.getProperty(name)));
            case "resources" -> resources(rest.get(0));
            case "assertions" -> System.out.println(Probe.class.desiredAssertionStatus());
            case "heap" -> System.out.println(Runtime.getRuntime().maxMemory() >> 20);
            case "opens" -> System.out.println(String.class.getDeclaredField("value").trySetAccessible());
            case "exit" -> System.exit(Integer.parseInt(rest.get(0)));
            case "throw" -> throw new IllegalStateException("thrown by main");
            case "settings" -> settings();
            case "library" -> library();
            case "home" -> home();
            case "package" -> System.out.println(Class.forName(rest.get(0)).getPackage().getImplementationVersion());
            case "load" -> load(rest);
            case "signers" -> System.out.println(Arrays.toString(Probe.class.getSigners()).contains("CN=Tester"));
            case "nested" -> nested();
            case "spawn" -> System.out.println(new ProcessBuilder(rest).inheritIO().start().waitFor());
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    static void resources(String name) throws IOException {
        for (URL url : Collections.list(ClassLoader.getSystemResources(name))) {
            try (InputStream stream = url.openStream()) {
                System.out.print(new String(stream.readAllBytes()));
            }
        }
    }

    static void load(List<String> names) {
        for (String name : names) {
            try {
                System.out.println(Class.forName(name).getConstructor().newInstance());
            } catch (ReflectiveOperationException | LinkageError | SecurityException failure) {
                System.out.println(failure.getClass().getName());
            }
        }
    }

    /** Loads a class from a jar within this one, having found this one as such launchers do. */
    static void nested() throws Exception {
        File self = new File(Probe.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (ZipFile outer = new ZipFile(self);
                ZipInputStream inner = new ZipInputStream(outer.getInputStream(outer.getEntry("lib/inner.jar")))) {
            while (!inner.getNextEntry().getName().endsWith(".class")) {}
            byte[] bytes = inner.readAllBytes();
            class Loader extends ClassLoader {
                Class<?> define() {
                    return defineClass(null, bytes, 0, bytes.length);
                }
            }
            System.out.println(new Loader().define().getConstructor().newInstance());
        }
    }

    static void settings() throws IOException {
        for (String name : List.of("user.dir", "user.name", "user.home", "file.encoding", "sun.jnu.encoding", "color")) {
            System.out.println(name + "=" + System.getProperty(name));
        }
        System.out.println(new File("").getAbsolutePath() + " " + Path.of("").toAbsolutePath());
        System.out.println(Locale.getDefault() + " " + Charset.defaultCharset() + " " + ZoneId.systemDefault());
        System.out.println(String.format("%,.2f \u00e9", 12345.678));
        System.out.println(Runtime.getRuntime().availableProcessors());
        System.out.println(System.getenv("PROBE"));
        System.out.println(new String(System.in.readAllBytes()));
    }

    /** Uses the JDK's data files, optional modules and native libraries. */
    static void library() throws Exception {
        resources("data/greeting.txt");
        System.out.println(Instant.ofEpochSecond(1_720_000_000).atZone(ZoneId.of("Australia/Adelaide")));
        System.out.println(String.format(Locale.GERMANY, "%,.1f %tB", 9876.5, Month.MARCH));
        System.out.println(Arrays.toString("\u65e5".getBytes("EUC-JP")));
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream stream = new GZIPOutputStream(packed)) {
            stream.write("through zlib".getBytes());
        }
        System.out.println(new String(new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes()));
        System.out.println(HexFormat.of().formatHex(java.security.MessageDigest.getInstance("SHA-256").digest()));
        System.out.println(javax.crypto.Cipher.getMaxAllowedKeyLength("AES"));
        System.out.println(java.util.logging.Logger.getLogger("").getLevel());
    }

    /** Reads java.home in each of the ways that Java can. */
    static void home() throws IOException {
        Path home = Path.of(System.getProperty("java.home")), data = home.resolve("lib/tzdb.dat");
        try (var files = Files.walk(home.resolve("conf/security/policy"))) {
            System.out.println(files.map(home::relativize).sorted().toList());
        }
        System.out.println(new TreeSet<>(List.of(home.resolve("conf/security").toFile().list())));
        System.out.println(Files.exists(home.resolve("lib/absent")) + " " + Files.isDirectory(home.resolve("lib/../conf/")));
        System.out.println(Files.isSameFile(data, home.resolve("conf/../lib/./tzdb.dat").toRealPath()));
        System.out.println(data.toFile().length() + " " + Arrays.hashCode(Files.readAllBytes(data)));
        try (RandomAccessFile file = new RandomAccessFile(data.toFile(), "r")) {
            file.seek(file.length() - 3);
            System.out.println(file.read(new byte[10]) + " " + file.read() + " " + file.getFilePointer());
        }
        try (FileChannel channel = FileChannel.open(data)) {
            System.out.println(channel.map(FileChannel.MapMode.READ_ONLY, 5000, 100).hashCode());
            System.out.println(channel.read(ByteBuffer.allocate(100), channel.size() - 7));
            ByteBuffer[] buffers = {ByteBuffer.allocate(4), ByteBuffer.allocate(40)};
            System.out.println(channel.position(channel.size() - 9).read(buffers) + " " + buffers[1].flip().hashCode());
        }
    }
}
