"""jaot stands in for a JDK."""
import shutil
from pathlib import Path

from harness.cli import assert_refused, assert_same
from harness.tools import Jdk

FORKING = """
public class Forking {
    public static void main(String[] arguments) throws Exception {
        System.out.println(System.getProperty("java.vm.name") + " in " + System.getProperty("java.home"));
        if (arguments.length > 0)
            new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "Forking").inheritIO().start().waitFor();
    }
}
"""


def home_of(space, jdk=Jdk()):
    printed = space.jaot("home", env={**jdk.env, "XDG_DATA_HOME": str(space.folder / "it's $data")}).succeeded().stdout
    return Path(printed.removesuffix("\n"))


def test_tools_and_forked_vms_are_jaot(space):
    space.write("Forking.java", FORKING)
    for jdk in Jdk(), Jdk.of_release(21), Jdk.of_release(25):
        home = home_of(space, jdk)
        assert home_of(space, Jdk(home)) == home
        space.run(home / "bin/javac", "-J-Xmx256m", "Forking.java").succeeded()
        assert space.run(home / "bin/java", "Forking", "fork").stdout == f"jaot 64-Bit VM in {home}\n" * 2
        space.run(home / "bin/jar", "cf", "app.jar", "Forking.class").succeeded()
        for tool, *arguments in ["jar", "tf", "app.jar"], ["javap", "-cp", "./*", "Forking"]:
            assert_same(space.run(home / "bin" / tool, *arguments), space.run(jdk.tool(tool), *arguments))


def test_jdk_whose_lib_is_a_link_keeps_its_own_settings(space):
    real = Path(shutil.which(Jdk().tool("java"))).resolve().parent.parent
    jdk = shutil.copytree(real / "conf", space.folder / "odd\x1bjdk/conf").parent
    for name in "bin", "lib", "release":
        (jdk / name).symlink_to(real / name)
    assert (home_of(space, Jdk(jdk)) / "conf").resolve() == jdk / "conf"
    for option in "-version", "--version":
        said = space.jaot("run", "--jdk", jdk, option).succeeded()
        assert "odd^[jdk" in said.stdout + said.stderr, str(said)


def test_jshell(space):
    space.compile("classes", {"p/Known.java": "package p; public class Known { public static int value = 42; }"})
    space.write("script.jsh", 'System.out.println(System.getProperty("java.vm.name") + p.Known.value)\n/exit 3\n')
    outcome = space.run(home_of(space) / "bin/jshell", f"-J-Djava.util.prefs.userRoot={space.folder}",
                        "--class-path", "classes", "script.jsh")
    assert (outcome.stdout, outcome.status) == ("jaot 64-Bit VM42\n", 3), str(outcome)


def test_unknown_tool(space):
    assert_refused(space.jaot("tool", "javca"), "javca", "javac")


def test_informational_options(space):
    for jdk in Jdk(), Jdk.of_release(21), Jdk.of_release(25):
        for options in ["--list-modules"], ["--describe-module", "java.sql"]:
            ours, expected = space.jaot("run", *options, env=jdk.env), space.run(jdk.tool("java"), *options).succeeded()
            assert sorted(ours.succeeded().stdout.split()) == sorted(expected.stdout.split()), str(ours)
        settings = space.jaot("run", "-XshowSettings:properties", "-Dcolour=teal", "-version", env=jdk.env).succeeded()
        assert "    colour = teal\n" in settings.stderr and "openjdk version" in settings.stderr, str(settings)
    assert "Max. Heap Size: 64.00M" in space.jaot("run", "-Xmx64m", "-XshowSettings", "-version").succeeded().stderr
    assert space.jaot("run", "--version").succeeded().stdout.startswith("openjdk ")


def test_boot_path_and_patches(space):
    space.compile("boot", {"b/Extra.java": "package b; public class Extra {}"})
    space.write("boot/b/text", "")
    sources = space.folder / "patch-sources"
    space.compile("patch", {"java/util/Added.java": "package java.util; public class Added {}",
                            "java/util/Stack.java": "package java.util; public class Stack {}"},
                  f"--patch-module=java.base={sources}")
    space.compile("classes", {"Main.java": """class Main { public static void main(String[] names) throws Exception {
        for (String name : names) {
            Class<?> found = Class.forName(name);
            System.out.println(found.getClassLoader() + " " + found.getModule().getName() + " " + found.getPackage()
                + " " + found.getSuperclass() + " " + (found.getResource("text") != null));
        } } }"""})
    arguments = ["-Xbootclasspath/a:absent:boot", "--patch-module", "java.base=patch", "-cp", "classes", "Main",
                 "b.Extra", "java.util.Added", "java.util.Stack"]
    assert_same(space.jaot("run", *arguments), space.java(*arguments).succeeded())
    assert_refused(space.jaot("build", "-Xbootclasspath/a:boot", "-cp", "classes", "Main"), "-Xbootclasspath/a")
