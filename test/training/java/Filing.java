import java.io.*;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import java.util.zip.*;

class Filing implements Chores.Chore {
    static long text(Path folder, List<String> words) throws IOException {
        File file = new File(folder.toFile(), "words.txt");
        try (PrintWriter out = new PrintWriter(new BufferedWriter(new FileWriter(file)))) {
            for (String word : words) out.println(word + " = " + word.length());
        }
        long total = file.exists() ? file.length() + file.getCanonicalPath().length() : 0;
        StringWriter copy = new StringWriter();
        try (BufferedReader in = new BufferedReader(new InputStreamReader(new FileInputStream(file), StandardCharsets.UTF_8))) {
            for (String line; (line = in.readLine()) != null;) copy.append(line).write('\n');
        }
        try (Reader in = Files.newBufferedReader(Files.writeString(folder.resolve("copy.txt"), copy.toString()))) {
            for (int c; (c = in.read()) >= 0;) total += c;
        }
        Properties properties = new Properties();
        properties.load(new StringReader(Files.readString(file.toPath())));
        for (String word : words.subList(0, 100)) System.out.println(properties.getProperty(word));
        return total + Files.readAllLines(Files.write(folder.resolve("lines.txt"), words)).size();
    }

    static long binary(Path folder, List<String> words) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(bytes)))) {
            for (String word : words) {
                out.writeUTF(word);
                out.writeInt(word.length());
                out.writeLong(word.hashCode());
                out.write(1);
            }
        }
        long total = 0;
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new GZIPInputStream(new ByteArrayInputStream(bytes.toByteArray()))))) {
            for (int left = words.size(); left > 0; left--) total += in.readUTF().length() + in.readInt() + in.readLong() + in.read();
        }
        Path archive = folder.resolve("words.zip");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (int i = 0; i < 10; i++) {
                out.putNextEntry(new ZipEntry("part" + i));
                bytes.writeTo(out);
            }
        }
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            for (ZipEntry entry : zip.stream().toList()) total += zip.getInputStream(entry).readAllBytes().length;
        }
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(1 << 15), ByteBuffer.allocateDirect(1 << 15).order(ByteOrder.LITTLE_ENDIAN)))
            try (RandomAccessFile file = new RandomAccessFile(folder.resolve("table").toFile(), "rw"); FileChannel channel = file.getChannel()) {
                for (String word : words) buffer.putInt(word.length()).putLong(word.hashCode()).putShort((short) 1).put((byte) 2).put(new byte[4]);
                channel.write(buffer.flip());
                channel.read(buffer.clear(), 0);
                for (buffer.flip(); buffer.hasRemaining(); buffer.get(new byte[4]))
                    total += buffer.getInt() + buffer.getLong() + buffer.getShort() + buffer.get();
            }
        return total + Files.readAllBytes(archive).length;
    }

    public Object run() throws IOException {
        Path folder = Files.createDirectories(Files.createTempDirectory(Path.of("."), "files").resolve("inner")).toAbsolutePath().normalize();
        List<String> words = Chores.words(500);
        long total = text(folder, words) + binary(folder, words) + folder.toFile().listFiles().length;
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                total += Files.size(path) + folder.relativize(path).getFileName().toString().length() + path.toUri().getScheme().length();
                Files.delete(path);
            }
        }
        return total;
    }
}
