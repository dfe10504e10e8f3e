"""Choosing a JDK, and the ways to start a program that later releases have."""
from harness.cli import assert_refused, assert_same
from harness.tools import TESTS, Jdk

COMPACT = """String greeting = "hello";
void main() { IO.println(greeting + " from " + getClass().getName()); }
"""


def assert_starts_as_java(space, jdk, *words):
    expected = space.run(jdk.tool("java"), *words)
    assert_same(space.jaot("run", "--jdk", jdk.home, *words), expected)
    return expected


def assert_builds_as_java(space, jdk, *words):
    expected = assert_starts_as_java(space, jdk, *words)
    space.jaot("build", "--jdk", jdk.home, "--no-jit", *words, "-o", "app").succeeded()
    assert_same(space.run("./app"), expected)


def test_compact_source_has_an_instance_main(space):
    jdk = Jdk.of_release(25)
    jdk.javac([space.write("Compact.java", COMPACT)], space.folder / "classes")
    assert_builds_as_java(space, jdk, "-cp", "classes", "Compact")


def test_source_program_may_have_several_files(space):
    space.write("Main.java", "void main() { IO.println(new parts.Part(2)); }")
    space.write("parts/Part.java", "package parts; public record Part(int size) {}")
    assert_starts_as_java(space, Jdk.of_release(25), "Main.java")


def test_preview_features_need_their_option(space):
    jdk = Jdk.of_release(21)
    source = space.write("Previewed.java", 'void main() { System.out.println(STR."sum: \\{1 + 2}"); }')
    jdk.javac([source], space.folder / "classes", ["--enable-preview", "--release", "21"])
    assert_builds_as_java(space, jdk, "--enable-preview", "-cp", "classes", "Previewed")
    assert_refused(space.jaot("run", "--jdk", jdk.home, "-cp", "classes", "Previewed"), "--enable-preview")


def test_program_that_is_too_new_says_which_release_it_needs(space):
    Jdk.of_release(25).javac([space.write("Compact.java", COMPACT)], space.folder / "classes")
    for command in ["run"], ["build", "-o", "app"]:
        outcome = space.jaot(*command, "--jdk", Jdk.of_release(21).home, "-cp", "classes", "Compact")
        assert_refused(outcome, "Compact needs Java 25", "is 21", "--jdk")


def test_unsupported_release_is_refused_with_the_supported_ones(space):
    space.write("jdk/release", 'JAVA_VERSION="22.0.1"\n')
    assert_refused(space.jaot("run", "--jdk", "jdk", "Main"), "22.0.1", "17, 21 or 25")


def test_too_many_virtual_threads_are_an_out_of_memory_error(space):
    """Not a comparison with `java`, which in some runs has no room left even to halt."""
    Jdk.of_release(21).javac([TESTS / "cli/java/21/VirtualThreadExhaustion.java"], space.folder / "classes")
    for jdk in map(Jdk.of_release, (21, 25)):
        outcome = space.jaot("run", "--jdk", jdk.home, "-Xmx24m", "-cp", "classes", "VirtualThreadExhaustion")
        assert outcome.status == 7, str(outcome)
