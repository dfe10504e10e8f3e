"""A program on the module path is saved and compiled, and its modules are as on java."""
import re
import shutil

from harness.cli import assert_refused, assert_same
from harness.tools import Jdk

MAIN = """
package app;
import java.util.*;

public class Main {
    public static void main(String[] arguments) throws Exception {
        for (api.Shape shape : ServiceLoader.load(api.Shape.class)) {
            Module module = shape.getClass().getModule();
            System.out.println(shape.area() + " " + module + " " + module.getDescriptor().isAutomatic() + " "
                + module.getDescriptor().rawVersion() + " " + new TreeSet<>(module.getPackages()) + " "
                + module.canRead(Main.class.getModule()) + " " + shape.getClass().getPackage() + " "
                + new String(shape.getClass().getResourceAsStream("/note.txt").readAllBytes()));
            System.out.println(java.nio.file.Files.exists(java.nio.file.Path.of(
                shape.getClass().getProtectionDomain().getCodeSource().getLocation().toURI())));
        }
        try {
            Class.forName("hidden.Secret").getConstructor().newInstance();
            System.out.println("opened");
        } catch (IllegalAccessException e) {
            System.out.println(e.getMessage());
        }
        for (String name : List.of("jdk.module.main", "jdk.module.main.class", "java.class.path"))
            System.out.println(System.getProperty(name));
        System.out.println(Main.class.getModule().getDescriptor().uses() + " "
            + ModuleLayer.boot().findModule("unused") + " "
            + Main.class.getResource("/in-working-directory") + " " + new Throwable().getStackTrace()[0]);
    }
}
"""
PROGRAM = ["-p", "my modules", "-m", "app/app.Main"]
# The library's code plays no part in these tests, and would be compiled for each layer.
QUICKLY = {"JAOT_BASE_IMAGE": "boot"}


def write_modules(space):
    """An exploded module, a modular jar, an automatic module that provides a service, and one that is not resolved."""
    api = space.compile("api", {
        "module-info.java": "module api { exports api; }",
        "api/Shape.java": "package api; public interface Shape { int area(); }",
        "hidden/Secret.java": "package hidden; public class Secret {}"})
    path = str(space.jar("my modules/api.jar", {}, api, with_classes=False))
    square = space.compile("square", {"shapes/Square.java": "package shapes; public class Square implements api.Shape {"
                                                            " public int area() { return 4; } }"}, "-cp", path)
    files = {**square, "META-INF/services/api.Shape": "shapes.Square\n", "note.txt": "a note"}
    space.jar("my modules/square-shapes-1.2.jar", {}, files, with_classes=False)
    unused = space.compile("unused", {"module-info.java": "module unused {}"})
    space.jar("my modules/unused.jar", {}, unused, with_classes=False)
    space.compile("app", {"module-info.java": "module app { requires api; uses api.Shape; }", "app/Main.java": MAIN},
                  "-p", path)
    shutil.move(space.folder / "app", space.folder / "my modules/app")
    space.write("in-working-directory", "")


def test_modules_are_compiled_on_each_release(space):
    write_modules(space)
    for jdk in Jdk(), Jdk.of_release(21), Jdk.of_release(25):
        said = space.jaot("build", "--no-jit", *PROGRAM, env={**jdk.env, **QUICKLY}).succeeded().stderr
        assert re.search(r"4 classes, compiled [1-9]", said) and "warning" not in said, said
        assert_same(space.run("./app"), space.run(jdk.tool("java"), *PROGRAM).succeeded())
        loaded = space.run("./app", env={"JAOT_OPTIONS": "-verbose:class"}).stdout
        assert "java.lang.Object\n" not in loaded, "it booted cold"


def test_options_of_the_run_change_the_layer(space):
    write_modules(space)
    space.jaot("build", *PROGRAM, "--train", "", env=QUICKLY).succeeded()
    for option in "--add-exports=api/hidden=app", "--add-modules=unused", "-Xshare:off":
        assert_same(space.run("./app", env={"JAOT_OPTIONS": option}), space.java(option, *PROGRAM).succeeded())


def test_small_and_patched(space):
    write_modules(space)
    space.jaot("build", "--small", "--add-modules", "unused", *PROGRAM).succeeded()
    assert_same(space.run("./app"), space.java("--add-modules", "unused", *PROGRAM).succeeded())
    space.compile("patch", {"hidden/Secret.java": "package hidden; public class Secret { private Secret() {} }"})
    patch = f"--patch-module=api={space.folder}/patch"
    assert "compiled 0 methods" in space.jaot("build", "--no-jit", patch, *PROGRAM).succeeded().stderr
    assert_same(space.run("./app"), space.java(patch, *PROGRAM))
    assert_refused(space.jaot("build", "-p", "my modules", "-m", "app/app.Absent"), "app.Absent")
