"""What is compiled, when, and that it makes no difference to the result."""
import re

from harness.cli import assert_refused

LOGGED = {"JAOT_OPTIONS": "-XX:+PrintCompilation"}
LONG_RUN = "6000000000"


def build(space, *options, main="HotCalls", output="app", **settings):
    space.jaot("build", *options, "-cp", space.classes, main, "-o", output, **settings).succeeded()
    return space.folder / output


def test_long_run_of_an_executable_compiles_again(space):
    outcome = space.run(build(space), LONG_RUN, env=LOGGED).succeeded()
    assert re.search(r"^compiled HotCalls\.round\(\S+ \(optimized", outcome.stdout, re.MULTILINE), str(outcome)
    assert space.java("-cp", space.classes, "HotCalls", LONG_RUN).stdout in outcome.stdout


def test_short_run_of_an_executable_compiles_nothing(space):
    outcome = space.run(build(space), "100000", env=LOGGED).succeeded()
    assert outcome.stdout == space.java("-cp", space.classes, "HotCalls", "100000").stdout


def test_loop_over_a_static_handle_is_left_to_the_jit(space):
    outcome = space.run(build(space, main="HandleLoop"), "500000000", env=LOGGED).succeeded()
    assert "entered compiled code of HandleLoop.run" in outcome.stdout, str(outcome)
    assert space.java("-cp", space.classes, "HandleLoop", "500000000").stdout in outcome.stdout
    alone = build(space, "--no-jit", main="HandleLoop", output="alone")
    assert "HandleLoop.run" in space.run("nm", alone).succeeded().stdout


def test_no_jit_leaves_the_compiler_out(space):
    small = build(space, "--no-jit", output="small")
    assert small.stat().st_size < build(space).stat().st_size
    assert "compiled" not in space.run(small, LONG_RUN, env=LOGGED).succeeded().stdout


def test_march(space):
    outcome = space.run(build(space, "--march", "native"), "100000").succeeded()
    assert outcome.stdout == space.java("-cp", space.classes, "HotCalls", "100000").stdout
    assert_refused(space.jaot("build", "--march", "z80", "-cp", space.classes, "HotCalls", "-o", "other"), "z80")


def test_builds_are_reproducible(space):
    assert build(space, output="first").read_bytes() == build(space, output="second").read_bytes()


def test_code_of_unloaded_classes_is_given_back(space):
    outcome = space.jaot("run", "-Xcomp", "-XX:+PrintCompilation", "-cp", space.classes, "DroppedCode").succeeded()
    assert "\n" + space.java("-cp", space.classes, "DroppedCode").stdout in outcome.stdout
    sizes = re.findall(r"^compiled DroppedCode\$Plugin\..* (\d+) bytes\)$", outcome.stdout, re.MULTILINE)
    halfway, at_end = map(int, outcome.stderr.split())
    compiled_since_halfway = sum(map(int, sizes)) / 2 / 1024
    assert halfway > 0 and at_end - halfway < compiled_since_halfway / 4, (halfway, at_end, compiled_since_halfway)
