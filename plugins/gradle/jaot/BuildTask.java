package jaot;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.ProjectLayout;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.TaskAction;

/** Turns the project's jar into an executable. */
public abstract class BuildTask extends DefaultTask {
    @Nested public abstract Property<JaotSettings> getSettings();
    @Classpath public abstract ConfigurableFileCollection getDependencies();
    @InputFiles public abstract ConfigurableFileCollection getProfiles();
    @Inject protected abstract ProjectLayout getLayout();

    /** Gradle watches the declared inputs. This adds jaot, the JDK and the files that options name. */
    boolean matchesStamp() {
        try {
            return describe().isUpToDate();
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    @TaskAction
    public void build() throws IOException {
        describe().run(getLogger()::lifecycle);
    }

    private Build describe() throws IOException {
        JaotSettings settings = getSettings().get();
        Path project = getLayout().getProjectDirectory().getAsFile().toPath();
        return new Build(Jaot.find(settings.getCommand().get(), project), settings.getJdk().getAsFile().get().toPath(),
                project, settings.getJar().getAsFile().get().toPath(),
                getDependencies().getFiles().stream().map(File::toPath).toList(), settings.getMainClass().getOrNull(),
                settings.getOptions().get(),
                getProfiles().getFiles().stream().findAny().map(folder -> new Training(folder.toPath())).orElse(null),
                List.of(), settings.getOutput().getAsFile().get().toPath(),
                getTemporaryDir().toPath().resolve("stamp"));
    }
}
