package jaot;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The installed program. */
record Jaot(Path path) {
    /** A name without a slash is looked for on PATH. */
    static Jaot find(String name, Path project) throws IOException {
        String folders = name.contains("/") ? "" : System.getenv().getOrDefault("PATH", "");
        for (String folder : folders.split(File.pathSeparator)) {
            Path path = project.resolve(folder).resolve(name);
            if (Files.isRegularFile(path) && Files.isExecutable(path)) return new Jaot(path.toRealPath());
        }
        throw new IOException("cannot find " + name + "; put jaot on PATH, or name it with the setting 'command'");
    }

    void run(List<String> arguments, Path folder, Consumer<String> log) throws IOException {
        List<String> command = new ArrayList<>(List.of(path.toString()));
        command.addAll(arguments);
        Process process = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
        process.getOutputStream().close();
        String last = "";
        try (BufferedReader output = process.inputReader()) {
            for (String line; (line = output.readLine()) != null; last = line) log.accept(line);
        }
        if (process.onExit().join().exitValue() != 0) throw new IOException(last);
    }

    /** The java of 'jaot home'. */
    Path java(Path jdk, Path folder) throws IOException {
        List<String> lines = new ArrayList<>();
        run(List.of("home", "--quiet", "--jdk", jdk.toString()), folder, lines::add);
        return Path.of(lines.get(lines.size() - 1), "bin/java");
    }
}
