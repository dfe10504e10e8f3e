package jaot;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** A hash of all that a build depends on. */
final class Fingerprint {
    private final MessageDigest digest;

    Fingerprint() {
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has it", e);
        }
    }

    void add(Object value) {
        digest.update((value + "\0").getBytes(StandardCharsets.UTF_8));
    }

    /** For a large file that is not written anew by each build. */
    void addVersionOf(Path file) throws IOException {
        add(Files.exists(file) ? Files.size(file) + " " + Files.getLastModifiedTime(file) : "absent");
    }

    void addContentsOf(Path root) throws IOException {
        if (!Files.exists(root)) return;
        try (Stream<Path> tree = Files.walk(root.toRealPath())) {
            for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
                add(file);
                if (file.toString().endsWith(".jar")) addEntriesOf(file);
                else digest.update(Files.readAllBytes(file));
            }
        }
    }

    /** A jar that is made again differs in its times alone. */
    private void addEntriesOf(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries()))
                add(entry + " " + entry.getSize() + " " + entry.getCrc());
        } catch (ZipException e) {
            addVersionOf(jar);
        }
    }

    String finish() {
        return HexFormat.of().formatHex(digest.digest());
    }
}
