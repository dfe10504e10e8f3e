import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Stream;
import java.util.zip.*;

/** The natives of libjava, libnio and libzip, and the module image. */
public class FilesAndZip {
    static void streams(File file) throws IOException {
        try (OutputStream out = new FileOutputStream(file)) {
            out.write("hello, file".getBytes());
        }
        try (RandomAccessFile random = new RandomAccessFile(file, "rw")) {
            random.seek(7);
            random.write('F');
        }
        try (InputStream in = new FileInputStream(file)) {
            System.out.println(new String(in.readAllBytes()) + " " + file.length());
        }
        try {
            new FileInputStream("/no/such/file").close();
        } catch (FileNotFoundException e) {
            System.out.println(e);
        }
    }

    static void channels(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            channel.map(FileChannel.MapMode.READ_WRITE, 0, 5).put(0, (byte) 'J');
            channel.write(ByteBuffer.wrap("!".getBytes()), channel.size());
            System.out.println(channel.tryLock().isValid());
        }
        System.out.println(Files.readString(path));
        try {
            Files.createDirectory(path);
        } catch (FileAlreadyExistsException e) {
            System.out.println("exists");
        }
    }

    static void zip(Path path) throws IOException {
        byte[] data = new byte[300_000];
        Random random = new Random(1);
        for (int i = 0; i < data.length; i++) data[i] = (byte) random.nextInt(8);
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(path))) {
            out.putNextEntry(new ZipEntry("data"));
            out.write(data);
        }
        try (ZipFile zip = new ZipFile(path.toFile())) {
            ZipEntry entry = zip.getEntry("data");
            System.out.println(entry.getCrc() + " " + Arrays.equals(data, zip.getInputStream(entry).readAllBytes()));
        }
        Inflater inflater = new Inflater();
        inflater.setInput(data);
        try {
            inflater.inflate(new byte[10]);
        } catch (DataFormatException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("files");
        streams(folder.resolve("text").toFile());
        channels(folder.resolve("text"));
        zip(folder.resolve("archive.zip"));
        try (Stream<Path> paths = Files.list(folder)) {
            for (Path path : paths.sorted().toList()) System.out.println(path.getFileName() + " " + path.toFile().delete());
        }
        Files.delete(folder);
        try (DataInputStream in = new DataInputStream(Object.class.getResourceAsStream("Object.class"))) {
            System.out.println(Integer.toHexString(in.readInt()));
        }
    }
}
