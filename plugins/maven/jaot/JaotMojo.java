package jaot;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.MavenProject;

/** What the goals share. Maven sets the fields, as plugin.xml says. */
abstract class JaotMojo extends AbstractMojo {
    /** In the plugin's context once the tests have been set up to train. */
    static final String TRAINS = "trains";

    MavenProject project;
    String command;
    File jdk;
    boolean skip;

    abstract void perform(Jaot jaot) throws IOException;

    Path folder() {
        return project.getBasedir().toPath();
    }

    Path workFolder() {
        return Path.of(project.getBuild().getDirectory(), "jaot");
    }

    Training training() {
        return new Training(workFolder().resolve("profiles"));
    }

    @Override
    public void execute() throws MojoExecutionException {
        if (skip || project.getPackaging().equals("pom")) return;
        try {
            perform(Jaot.find(command, folder()));
        } catch (IOException e) {
            throw new MojoExecutionException(e.getMessage(), e);
        }
    }
}
