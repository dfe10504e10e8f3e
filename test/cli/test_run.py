"""`jaot run` reads its command line as `java` does."""
import re
import shutil

from harness.cli import assert_refused, assert_same


def assert_like_java(space, *arguments, **settings):
    assert_same(space.jaot("run", *arguments, **settings), space.java(*arguments, **settings))


def test_help_and_version(space):
    assert re.fullmatch(r"jaot \d+\.\d+\.\d+\n", space.jaot("--version").succeeded().stdout)
    assert 'openjdk version "17' in space.jaot("run", "-version").succeeded().stderr
    for command, option in (("run", "-Xmx"), ("build", "-o EXE"), ("ir", "--method")):
        assert command in space.jaot("--help").succeeded().stdout
        assert option in space.jaot(command, "--help").succeeded().stdout


def test_arguments_follow_the_program(space):
    space.jar("caf\u00e9 app.jar", {"Main-Class": "Probe"})
    assert_like_java(space, "-jar", "-Dx=1", "caf\u00e9 app.jar", "arguments", "-Xint", "@file", "", "a b", "\u00e9")


def test_properties(space):
    assert_like_java(space, "-Da=1", "-Da=2=3", "-Db", "-XX:+UseSerialGC", "-Xms8m", "-XX:-OmitStackTraceInFastThrow",
                     "-cp", space.classes, "Probe", "properties", "a", "b", "c", "java.class.path", "sun.java.command")


def test_class_path(space):
    space.jar("lib/app.jar")
    space.write("lib/notes.txt", "")
    show = ["Probe", "properties", "java.class.path"]
    assert_like_java(space, "--class-path=absent/*:lib/*", *show)
    assert_like_java(space, *show, env={"CLASSPATH": "lib/*"})
    assert_like_java(space, "-cp", "absent", "-Djava.class.path=lib/app.jar", *show)
    assert_like_java(space, *show, cwd=space.classes)


def test_argument_files(space):
    space.write("options", '# a comment\r\n-Da="two words" -Db=\'tab\\there\'\r\n-Dc="joined \\\n   line" # more\n'
                           f'-Dd=back\\slash -cp\n"{space.classes}" Probe properties a')
    assert_like_java(space, "@options", "b", "c", "d")


def test_options_from_the_environment(space):
    env = {"JAVA_TOOL_OPTIONS": "-Da=tool -Db=tool '-Dc=x y'", "JDK_JAVA_OPTIONS": f"-Db=jdk -cp '{space.classes}'"}
    env["_JAVA_OPTIONS"] = "-De=last"
    assert_like_java(space, "-De=line", "-Dd=line", "Probe", "properties", "a", "b", "c", "d", "e", env=env)


def test_assertions(space):
    for options in ([], ["-ea"], ["-ea", "-da:Probe"], ["-ea:Other"], ["-enableassertions:..."]):
        assert_like_java(space, *options, "-cp", space.classes, "Probe", "assertions")


def test_add_opens(space):
    for options in ([], ["--add-opens", "java.base/java.lang=ALL-UNNAMED"]):
        assert_like_java(space, *options, "-cp", space.classes, "Probe", "opens")


def test_source_file(space):
    space.write("Hello.java", 'class Hello { public static void main(String[] a) { System.out.println(a[0]); } }')
    assert_like_java(space, "Hello.java", "from source")


def test_module(space):
    sources = [space.write("src/module-info.java", "module greeter {}"),
               space.write("src/hi/Main.java", "package hi; public class Main { public static void main(String[] a) {"
                                               " System.out.println(Main.class.getModule()); } }")]
    space.java("-m", "jdk.compiler/com.sun.tools.javac.Main", "-d", "modules/greeter", *sources).succeeded()
    program = ["-p", "modules", "-m", "greeter/hi.Main"]
    assert_like_java(space, *program)
    assert_refused(space.jaot("build", "-p", "modules", "-m", "absent/hi.Main", "-o", "app"), "Module absent not found")
    assert space.jaot("build", *program, "-o", "app").succeeded().stdout == ""
    shutil.rmtree(space.folder / "modules")
    assert space.run(space.folder / "app").stdout == "module greeter\n"


def test_heap_as_a_part_of_memory(space):
    def megabytes(*options):
        return int(space.jaot("run", *options, "-cp", space.classes, "Probe", "heap").succeeded().stdout)

    assert abs(megabytes("-XX:MaxRAMPercentage=5.0") * 2 - megabytes("-XX:MaxRAMPercentage=10")) <= 4
    assert megabytes("-Xmx64m", "-XX:MaxRAMPercentage=50") == megabytes("-Xmx64m")


def test_unknown_flags_can_be_ignored(space):
    assert_like_java(space, "-XX:+IgnoreUnrecognizedVMOptions", "-XX:+Odd", "-cp", space.classes, "HotLoop", "3")


def test_dry_run(space):
    assert space.jaot("run", "--dry-run", "-cp", space.classes, "HotLoop", "3").succeeded().stdout == ""
    assert_refused(space.jaot("run", "--dry-run", "-cp", space.classes, "WrongMain"), "WrongMain")


def test_xcomp_compiles_main(space):
    outcome = space.jaot("run", "-Xcomp", "-XX:+PrintCompilation", "-cp", space.classes, "HotLoop", "1").succeeded()
    assert re.search(r"^compiled HotLoop\.main\(", outcome.stdout + outcome.stderr, re.MULTILINE), str(outcome)


def test_loop_moves_to_compiled_code(space):
    outcome = space.jaot("run", "-XX:+PrintCompilation", "-cp", space.classes, "HotLoop", "2000000000").succeeded()
    log = outcome.stdout + outcome.stderr
    assert re.search(r"entered compiled code of HotLoop\.main\(\S+ at loop \d+", log), str(outcome)
    assert space.java("-cp", space.classes, "HotLoop", "2000000000").stdout in outcome.stdout


def test_xint_compiles_nothing(space):
    outcome = space.jaot("run", "-Xint", "-XX:+PrintCompilation", "-cp", space.classes, "HotLoop", "3000000")
    assert_same(outcome, space.java("-cp", space.classes, "HotLoop", "3000000"))
    assert not outcome.stderr, str(outcome)
