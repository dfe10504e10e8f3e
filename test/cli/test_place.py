"""An executable lies where its jar would have, and stands in for bin/java."""
import shutil

from harness.cli import assert_same

PLACED = """
import java.nio.file.*;
import java.util.*;

public class Placed {
    static void start(String... command) throws Exception {
        System.out.println("exit " + new ProcessBuilder(command).inheritIO().start().waitFor());
    }

    public static void main(String[] arguments) throws Exception {
        Path jar = Path.of(Placed.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        String java = System.getProperty("java.home") + "/bin/java", path = System.getProperty("java.class.path");
        switch (arguments[0]) {
            case "who" -> System.out.println("placed " + List.of(arguments) + " " + System.getProperty("colour"));
            case "resource" -> System.out.println(new String(Placed.class.getResourceAsStream("/name").readAllBytes()));
            case "folder" -> {
                System.out.println(jar + " " + path + " " + jar.toRealPath() + " " + Files.size(jar));
                System.out.println(Files.readString(jar.resolveSibling("settings")));
                System.out.println(Arrays.toString(jar.resolveSibling("lib").toFile().list()));
                System.out.println(Files.getFileStore(jar).getTotalSpace() > 0);
                WatchService watcher = FileSystems.getDefault().newWatchService();
                jar.getParent().register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
                Path written = Files.writeString(jar.resolveSibling("written"), "by the program\\n");
                System.out.println(watcher.take().pollEvents().get(0).context());
                start("cat", written.toString());
                Files.delete(written);
            }
            case "children" -> {
                System.out.println(Files.isExecutable(Path.of(java)));
                start(java, "-Dcolour=teal", "-cp", path, "Placed", "who", "two words");
                start(java, "-jar", path, "who");
                start("sh", "-c", "cd / && '" + java + "' -cp '" + path + "' Placed who");
                start(java, "-cp", "other", "Placed");
                start(java, "-cp", "other:" + path, "Placed");
                start(java, "-cp", "absent", "Placed");
                start(java, "--no-such-option");
            }
        }
    }
}
"""


def build_placed(space, *options):
    space.jar("source/lib/data.jar", {}, {"name": "of the library"}, with_classes=False)
    jar = space.jar("source/app.jar", {"Main-Class": "Placed", "Class-Path": "lib/data.jar"},
                    space.compile("classes", {"Placed.java": PLACED}), with_classes=False)
    space.jaot("build", "--no-jit", *options, jar).succeeded()
    return jar


def test_folder_of_the_jar_is_that_of_the_executable(space):
    jar = build_placed(space)
    home = space.write("my hôme/settings", "beside").parent
    shutil.move(space.folder / "app", home)
    (space.folder / "link").symlink_to(home / "app")
    ours = space.run("./link", "folder")
    shutil.copytree(jar.parent, home, dirs_exist_ok=True)
    assert_same(ours, space.java("-jar", home / "app.jar", "folder").succeeded())

    # A class path could not name these folders, and a stale jar must not be read.
    space.jar("my hôme/lib/data.jar", {}, {"name": "stale"}, with_classes=False)
    for name, locale in ("plain", "C"), ("a:b", "C"), ("wow!", "C"), ("é", "C"), ("\U0001F600", "C.UTF-8"):
        home = home.rename(space.folder / name)
        assert space.run(home / "app", "resource", env={"LC_ALL": locale}).stdout == "of the library\n", name


def test_child_java_is_the_executable(space):
    jar = build_placed(space, "-Dcolour=red")
    space.compile("other", {"Placed.java": 'class Placed { public static void main(String[] a) { '
                                           'System.out.println("another class"); System.exit(7); } }'})
    expected = space.java("-jar", jar, "children").succeeded()
    assert_same(space.run("./app", "children"), expected)
    (space.folder / "needs $quotes").mkdir()
    assert_same(space.run(shutil.move(space.folder / "app", space.folder / "needs $quotes"), "children"), expected)
