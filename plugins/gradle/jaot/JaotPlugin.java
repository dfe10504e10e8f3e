package jaot;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.gradle.api.Action;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.plugins.JavaApplication;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.bundling.Jar;
import org.gradle.api.tasks.testing.Test;
import org.gradle.jvm.toolchain.JavaToolchainService;

/** Adds the task jaotBuild, on which assemble depends. */
public final class JaotPlugin implements Plugin<Project> {
    @Override
    public void apply(Project project) {
        project.getPluginManager().apply(JavaPlugin.class);
        JavaPluginExtension java = project.getExtensions().getByType(JavaPluginExtension.class);
        JaotSettings settings = addSettings(project, java);
        Provider<Directory> profiles = project.getLayout().getBuildDirectory().dir("jaot-profiles");
        TaskProvider<Test> test = project.getTasks().named(JavaPlugin.TEST_TASK_NAME, Test.class);
        project.afterEvaluate(evaluated -> {
            if (settings.getTrainOnTests().get()) test.configure(task -> train(task, settings, profiles.get()));
        });

        TaskProvider<BuildTask> build = project.getTasks().register("jaotBuild", BuildTask.class, task -> {
            task.setGroup("build");
            task.setDescription("Turns the project's jar into an executable.");
            task.getSettings().set(settings);
            task.getDependencies().from(project.getConfigurations()
                    .named(java.getSourceSets().getByName(SourceSet.MAIN_SOURCE_SET_NAME)
                            .getRuntimeClasspathConfigurationName()));
            task.getProfiles().from(settings.getTrainOnTests()
                    .map(trains -> trains ? project.files(profiles).builtBy(test) : List.of()));
            task.getOutputs().upToDateWhen(self -> ((BuildTask) self).matchesStamp());
        });
        project.getTasks().named("assemble", task -> task.dependsOn(build));
    }

    private static JaotSettings addSettings(Project project, JavaPluginExtension java) {
        JaotSettings settings = project.getExtensions().create("jaot", JaotSettings.class);
        DirectoryProperty buildFolder = project.getLayout().getBuildDirectory();
        settings.getCommand().convention("jaot");
        settings.getTrainOnTests().convention(false);
        settings.getOutput().convention(buildFolder.file("jaot/" + project.getName()));
        settings.getJar().convention(
                project.getTasks().named(JavaPlugin.JAR_TASK_NAME, Jar.class).flatMap(Jar::getArchiveFile));
        settings.getJdk().convention(project.getExtensions().getByType(JavaToolchainService.class)
                .launcherFor(java.getToolchain()).map(launcher -> launcher.getMetadata().getInstallationPath()));
        project.getPluginManager().withPlugin("application", applied -> {
            JavaApplication application = project.getExtensions().getByType(JavaApplication.class);
            settings.getMainClass().convention(application.getMainModule()
                    .zip(application.getMainClass(), (module, name) -> module + "/" + name)
                    .orElse(application.getMainClass()));
        });
        return settings;
    }

    /** Has the tests run on jaot, and record their profiles. */
    private static void train(Test task, JaotSettings settings, Directory profiles) {
        task.setExecutable(task.getProject().getProviders().of(JavaOfHome.class, source -> {
            source.getParameters().getCommand().set(settings.getCommand().get());
            source.getParameters().getJdk().set(settings.getJdk().getAsFile().get());
            source.getParameters().getProject().set(task.getProject().getProjectDir());
        }).get());
        task.jvmArgs(new Training(profiles.getAsFile().toPath()).option());
        task.getOutputs().dir(profiles);
        task.doFirst(new StartTraining(profiles));
    }

    /** Public, so that the configuration cache can make it again. */
    public record StartTraining(Directory profiles) implements Action<Task> {
        @Override
        public void execute(Task task) {
            try {
                new Training(profiles.getAsFile().toPath()).start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
