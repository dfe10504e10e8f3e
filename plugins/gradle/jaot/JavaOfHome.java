package jaot;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.ValueSource;
import org.gradle.api.provider.ValueSourceParameters;

/** Asks jaot for its bin/java. Gradle's configuration cache allows a process only within a ValueSource. */
public abstract class JavaOfHome implements ValueSource<String, JavaOfHome.Parameters> {
    public interface Parameters extends ValueSourceParameters {
        Property<String> getCommand();
        DirectoryProperty getJdk();
        DirectoryProperty getProject();
    }

    @Override
    public String obtain() {
        Path project = getParameters().getProject().getAsFile().get().toPath();
        try {
            Jaot jaot = Jaot.find(getParameters().getCommand().get(), project);
            return jaot.java(getParameters().getJdk().getAsFile().get().toPath(), project).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }
}
