package jaot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One call of 'jaot build'.
 *
 * @param mainClass null to build the jar alone, and MODULE/CLASS for a module path
 * @param training null unless the tests have been run for their profiles
 * @param tests what those depend on. It stands for the profiles, which differ from run to run.
 */
record Build(Jaot jaot, Path jdk, Path project, Path jar, List<Path> dependencies, String mainClass,
             List<String> options, Training training, List<Path> tests, Path output, Path stamp) {
    boolean isUpToDate() throws IOException {
        return Files.exists(stamp) && Files.readString(stamp).equals(fingerprint());
    }

    void run(Consumer<String> log) throws IOException {
        Files.createDirectories(output.getParent());
        Files.createDirectories(stamp.getParent());
        jaot.run(arguments(), project, log);
        Files.writeString(stamp, fingerprint());
    }

    private List<Path> jars() {
        return Stream.concat(Stream.of(jar), dependencies.stream()).toList();
    }

    private List<String> arguments() throws IOException {
        List<String> words = new ArrayList<>(List.of("build", "--jdk", jdk.toString(), "-o", output.toString()));
        words.addAll(options);
        if (training != null && !training.profiles().isEmpty()) words.add("--profile=" + training.folder());
        String path = jars().stream().map(Path::toString).collect(Collectors.joining(":"));
        if (mainClass == null) words.addAll(List.of("-jar", jar.toString()));
        else if (mainClass.contains("/")) words.addAll(List.of("-p", path, "-m", mainClass));
        else words.addAll(List.of("-cp", path, mainClass));
        return words;
    }

    private String fingerprint() throws IOException {
        Fingerprint fingerprint = new Fingerprint();
        arguments().forEach(fingerprint::add);
        for (Path file : List.of(jaot.path(), jdk.resolve("lib/modules"), output)) fingerprint.addVersionOf(file);
        for (Path input : jars()) fingerprint.addContentsOf(input);
        for (Path input : training == null ? List.<Path>of() : tests) fingerprint.addContentsOf(input);
        // Any part of an option may name a file. A VM option's is for the run, not for the build.
        for (String option : options) {
            if (option.startsWith("-D") || option.startsWith("-X")) continue;
            for (String name : option.split("[=:@*]"))
                if (!name.isEmpty() && !project.startsWith(project.resolve(name).normalize()))
                    fingerprint.addContentsOf(project.resolve(name));
        }
        return fingerprint.finish();
    }
}
