package jaot;

import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputFile;

/** The 'jaot' block of a build script. */
public interface JaotSettings {
    @Input Property<String> getCommand();
    @Internal DirectoryProperty getJdk();
    @Classpath RegularFileProperty getJar();
    @Input @Optional Property<String> getMainClass();
    @Input ListProperty<String> getOptions();
    @Input Property<Boolean> getTrainOnTests();
    @OutputFile RegularFileProperty getOutput();
}
