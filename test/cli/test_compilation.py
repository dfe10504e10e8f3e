"""What is compiled, when, and that it makes no difference to the result."""
import os
import re
import shutil
import tempfile

from harness.cli import assert_refused, without_baseline_log

LOGGED = {"JAOT_OPTIONS": "-XX:+PrintCompilation"}
LONG_RUN = "6000000000"


def build(space, *options, main="HotCalls", output="app", **settings):
    space.jaot("build", *options, "-cp", space.classes, main, "-o", output, **settings).succeeded()
    return space.folder / output


def test_long_run_of_an_executable_compiles_again(space):
    outcome = space.run(build(space), LONG_RUN, env=LOGGED).succeeded()
    assert re.search(r"^compiled HotCalls\.round\(\S+ \(optimized", outcome.stdout, re.MULTILINE), str(outcome)
    assert space.java("-cp", space.classes, "HotCalls", LONG_RUN).stdout in outcome.stdout


def test_short_run_of_an_executable_needs_no_llvm(space):
    outcome = space.run(build(space), "100000", env=LOGGED).succeeded()
    assert without_baseline_log(outcome) == space.java("-cp", space.classes, "HotCalls", "100000").stdout


def test_loop_over_a_static_handle_moves_to_the_jits_code(space):
    outcome = space.run(build(space, main="HandleLoop"), "500000000", env=LOGGED).succeeded()
    assert "entered compiled code of HandleLoop.run" in outcome.stdout, str(outcome)
    assert space.java("-cp", space.classes, "HandleLoop", "500000000").stdout in outcome.stdout
    alone = build(space, "--no-jit", main="HandleLoop", output="alone")
    assert "HandleLoop.run" in space.run("nm", alone).succeeded().stdout


def test_no_jit_leaves_the_compiler_out(space):
    small = build(space, "--no-jit", output="small")
    assert small.stat().st_size < build(space).stat().st_size
    assert "compiled" not in without_baseline_log(space.run(small, LONG_RUN, env=LOGGED).succeeded())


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


def assert_recovers(space, outcome):
    assert "starved\n" in outcome.stdout and "\ncompiled StarvedJit.fed" in outcome.stdout, str(outcome)
    assert space.java("-cp", space.classes, "StarvedJit", "nothing").stdout in outcome.stdout, str(outcome)


def test_jit_starts_once_there_is_a_descriptor(space):
    outcome = space.run("prlimit", "--nofile=64", space.build.jaot, "run", "-XX:+PrintCompilation",
                        "-cp", space.classes, "StarvedJit", "files").succeeded()
    assert_recovers(space, outcome)
    assert outcome.stderr == ""


def test_jit_starts_once_there_is_a_thread(space):
    # The limit does not hold for root, and counts the threads of a user namespace apart from the user's others.
    as_nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    as_user = as_nobody if os.geteuid() == 0 else ["unshare", "-U"]
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        app = shutil.copy(build(space, main="StarvedJit"), folder)
        outcome = space.run(*as_user, "prlimit", "--nproc=60", app, "threads", cwd=folder,
                            env={"JAOT_OPTIONS": "-XX:+PrintCompilation -Xshare:off"})
    assert_recovers(space, outcome.succeeded())


def test_sampling_sends_no_signal_that_programs_handle(space):
    outcome = space.jaot("run", "-XX:+PrintCompilation", "-cp", space.classes, "StarvedJit", "signals").succeeded()
    assert "compiled StarvedJit.fed" in outcome.stdout and ", signals 0\n" in outcome.stdout, str(outcome)


def test_forced_hot_code_replaces_saved_code(space):
    outcome = space.run(build(space), "1000", env={"JAOT_OPTIONS": "-XX:+PrintCompilation -XX:+ForceHotCode"})
    for method in ("HotCalls.round", "java.io.PrintStream.println"):
        assert f"compiled {method}(" in outcome.succeeded().stdout, str(outcome)
    assert "(quick" not in outcome.stdout
