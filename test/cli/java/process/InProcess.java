import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.zip.Deflater;

/** Does what its first argument names. The natives are in native/process/InProcess.cpp. */
public class InProcess {
    static volatile double smallest = Double.MIN_NORMAL;
    static Object garbage;

    static class Defined {}

    static native void record();
    static native void use();
    static native int touchClosedPage();
    static native int descend(int kilobytes);
    static native void useDeleted();
    static native String readInManyWays(String path, FileDescriptor opened);
    static native int writeCriticalAfterCollections();

    static int[] newArray() {
        return new int[10];
    }

    static void churn() {
        for (int i = 0; i < 10_000; i++) garbage = new byte[5000];
    }

    static void attempt(Callable<?> step) {
        try {
            System.out.println(step.call());
        } catch (Exception e) {
            String reason = e.toString().contains("Read-only") ? ", read-only" : "";
            System.out.println(e.getClass().getSimpleName() + reason);
        }
    }

    static Path resource() throws Exception {
        return Path.of(InProcess.class.getResource("/defaults/settings.txt").toURI());
    }

    static void fillHeap() {
        List<long[]> kept = new ArrayList<>();
        try {
            while (true) kept.add(new long[100_000]);
        } catch (OutOfMemoryError e) {
            kept.clear();
        }
    }

    static void end(String how) throws Exception {
        record();
        Thread user = new Thread(() -> {
            while (true) use();
        });
        user.setDaemon(true);
        user.start();
        switch (how) {
            case "exit" -> System.exit(4);
            case "halt" -> Runtime.getRuntime().halt(5);
            case "throw" -> throw new IllegalStateException();
            case "full" -> fillHeap();
            case "signal" -> {
                new ProcessBuilder("sh", "-c", "kill $PPID").start();
                user.join();
            }
            default -> {}
        }
    }

    static List<InputStream> useUpDescriptors() {
        List<InputStream> opened = new ArrayList<>();
        try {
            while (true) opened.add(new FileInputStream("/dev/null"));
        } catch (IOException e) {
            return opened;
        }
    }

    static void compress() {
        Deflater deflater = new Deflater();
        deflater.setInput(new byte[1000]);
        deflater.finish();
        System.out.println(deflater.deflate(new byte[100]));
    }

    static Thread startVirtual(Runnable work) throws Exception {
        return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
    }

    static void parkVirtualThreads(int count, Runnable meanwhile) throws Exception {
        CountDownLatch started = new CountDownLatch(count), end = new CountDownLatch(1);
        List<Thread> threads = new ArrayList<>();
        while (threads.size() < count) {
            threads.add(startVirtual(() -> {
                started.countDown();
                try {
                    end.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }));
        }
        started.await();
        meanwhile.run();
        end.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println("joined " + count);
    }

    static WeakReference<?> defineAndDrop() throws IOException {
        byte[] code = InProcess.class.getResourceAsStream("InProcess$Defined.class").readAllBytes();
        return new WeakReference<>(new ClassLoader(null) {{ defineClass(null, code, 0, code.length); }});
    }

    static void loadNatives() {
        System.loadLibrary("jaot-test-process");
    }

    public static void main(String[] args) throws Exception {
        if (System.getProperty("natives") != null) loadNatives();
        switch (args[0]) {
            case "end" -> end(args[1]);
            case "mapping" -> MappingFaults.main(args);
            case "touch" -> System.out.println(touchClosedPage());
            case "halve" -> System.out.println(smallest / 2);
            case "misuse" -> useDeleted();
            case "critical" -> System.out.println(writeCriticalAfterCollections());
            case "property" -> System.out.println(System.getProperty(args[1]));
            case "read" -> {
                try (FileInputStream in = new FileInputStream(resource().toFile())) {
                    in.read();
                    System.out.println(readInManyWays(resource().toString(), in.getFD()));
                }
                System.out.println(Files.size(Files.writeString(Path.of("ordinary"), "an ordinary file")));
            }
            case "child" -> new ProcessBuilder("cat").inheritIO().redirectInput(resource().toFile()).start().waitFor();
            case "spawn" -> System.out.println(new ProcessBuilder("sh", "-c", "exit 3").start().waitFor());
            case "copy" -> {
                Path folder = Files.copy(resource().getParent(), Path.of("copied"));
                for (Path copy : List.of(folder, Files.copy(resource(), folder.resolve("file"))))
                    System.out.println(PosixFilePermissions.toString(Files.getPosixFilePermissions(copy)).charAt(1));
                System.out.println(Files.getFileStore(resource()).getTotalSpace() > 0);
            }
            case "change" -> {
                Path file = resource();
                attempt(() -> Files.setLastModifiedTime(file, FileTime.fromMillis(1000)));
                attempt(() -> {
                    Files.getFileAttributeView(file, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
                            .setPermissions(PosixFilePermissions.fromString("rw-------"));
                    return "changed";
                });
                attempt(() -> Files.deleteIfExists(file));
                attempt(() -> Files.createDirectory(file.resolveSibling("new")));
            }
            case "descriptors" -> System.out.println(useUpDescriptors().size() > 200);
            case "starved" -> {
                List<InputStream> opened = useUpDescriptors();
                for (int i = Integer.parseInt(args[1]); i > 0; i--) opened.remove(0).close();
                compress();
                for (InputStream each : opened) each.close();
                System.out.println(Files.size(new File("/dev/null").toPath()));
            }
            case "compress" -> compress();
            case "full" -> {
                fillHeap();
                fillHeap();
                System.out.println("caught");
            }
            case "soft" -> {
                SoftReference<?> soft = new SoftReference<>(new int[1]);
                for (int i = 0; i < 3; i++) {
                    Thread.sleep(3);
                    System.gc();
                }
                System.out.println(soft.get() == null);
            }
            case "unload" -> {
                WeakReference<?> loader = defineAndDrop();
                for (int i = 0; i < 3; i++) System.gc();
                System.out.println(loader.get() == null);
            }
            case "park" -> parkVirtualThreads(Integer.parseInt(args[1]), () -> {});
            case "descend" -> parkVirtualThreads(50, () -> attempt(() -> {
                loadNatives();
                startVirtual(() -> System.out.println(descend(Integer.parseInt(args[1])))).join();
                return "returned";
            }));
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
