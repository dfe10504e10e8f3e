package jaot;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Turns the project's jar into an executable. */
public final class BuildMojo extends JaotMojo {
    File output;
    String mainClass;
    List<String> options = List.of();

    @Override
    void perform(Jaot jaot) throws IOException {
        File jar = project.getArtifact().getFile();
        if (jar == null || !jar.isFile()) throw new IOException("the project has no jar yet; run the package phase");
        List<Path> dependencies = project.getArtifacts().stream()
                .filter(artifact -> artifact.getArtifactHandler().isAddedToClasspath())
                .map(artifact -> artifact.getFile().toPath()).toList();
        Training training = getPluginContext().containsKey(TRAINS) ? training() : null;
        if (training != null && training.profiles().isEmpty())
            getLog().warn("The tests left no profile: they did not run, or Surefire's argLine lacks @{argLine}");
        Build build = new Build(jaot, jdk.toPath(), folder(), jar.toPath(), dependencies, mainClass, options, training,
                List.of(Path.of(project.getBuild().getTestOutputDirectory())), output.toPath(),
                workFolder().resolve(output.getName() + ".stamp"));
        if (build.isUpToDate()) getLog().info(output + " is up to date");
        else build.run(getLog()::info);
    }
}
