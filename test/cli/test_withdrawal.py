"""Code that is withdrawn while it runs. test/programs/WithdrawnCode.java has the states that its frames can be in."""
import re

from harness.cli import without_baseline_log

LOGGED = {"JAOT_OPTIONS": "-XX:+PrintCompilation"}


def build(space, main, *options):
    space.jaot("build", *options, "-cp", space.classes, main, "-o", "app").succeeded()
    return space.folder / "app"


def test_second_implementation_withdraws_a_running_saved_loop(space):
    lines = space.run(build(space, "SecondImplementation"), env=LOGGED).succeeded().stdout.splitlines()
    assert any(re.fullmatch(r"withdrawn SecondImplementation\.loop\(\)I: loaded \S*\$Proxy\d+", line)
               for line in lines), lines
    assert not any(line.startswith("compiled SecondImplementation.loop") for line in lines), lines
    assert space.java("-cp", space.classes, "SecondImplementation").stdout.strip() in lines


def test_executable_without_a_jit_assumes_nothing(space):
    outcome = space.run(build(space, "SecondImplementation", "--no-jit"), env=LOGGED).succeeded()
    assert without_baseline_log(outcome) == space.java("-cp", space.classes, "SecondImplementation").stdout


def test_running_loop_moves_from_saved_code_to_the_jits(space):
    options = "-XX:+PrintCompilation -XX:Tiering=samplingDelay=0,startBenefit=0,earlyStartBenefit=0,leaveCostPercent=1"
    lines = space.run(build(space, "LongLoop"), env={"JAOT_OPTIONS": options}).succeeded().stdout.splitlines()
    left = lines.index("withdrawn LongLoop.main([Ljava/lang/String;)V: its loop moves to better code")
    assert any(line.startswith("entered compiled code of LongLoop.main") for line in lines[left:]), lines
    assert space.java("-cp", space.classes, "LongLoop").stdout.strip() in lines
