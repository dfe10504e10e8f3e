package jaot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder in which each JVM of the project's tests leaves a profile. */
record Training(Path folder) {
    /** Empties the folder, and gives the VM option. */
    String start() throws IOException {
        Files.createDirectories(folder);
        for (Path profile : profiles()) Files.delete(profile);
        return option();
    }

    String option() {
        return "--save-profile=" + folder;
    }

    List<Path> profiles() throws IOException {
        if (!Files.isDirectory(folder)) return List.of();
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".profile")).toList();
        }
    }
}
