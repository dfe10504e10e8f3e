"""Bad input gets a message that names it and the exit code 1, and nothing is lost."""
import fcntl
import os
import signal
import subprocess
import time
from pathlib import Path

from harness.cli import assert_refused


def assert_both_refuse(space, program, *named):
    assert_refused(space.jaot("run", "-Xint", *program), *named)
    output = space.write("app", "the old output")
    assert_refused(space.jaot("build", *program, "-o", output), *named)
    assert output.read_text() == "the old output"


def test_missing_jar(space):
    assert_both_refuse(space, ["-jar", "absent.jar"], "absent.jar", "No such file")


def test_truncated_jar(space):
    whole = space.jar("whole.jar", {"Main-Class": "Probe"}).read_bytes()
    space.write("cut.jar", whole[:len(whole) // 2])
    assert_both_refuse(space, ["-jar", "cut.jar"], "cut.jar")


def test_unreadable_jar(space):
    space.jar("secret.jar", {"Main-Class": "Probe"}).chmod(0)
    # As another user, in case this one is root.
    for command in (["run", "-jar", "secret.jar"], ["build", "secret.jar", "-o", "app"]):
        outcome = space.run("unshare", "--map-user=65534", "--map-group=65534", space.build.jaot, *command)
        assert_refused(outcome, "secret.jar", "Permission denied")


def test_jar_without_main_class(space):
    space.jar("library.jar")
    assert_both_refuse(space, ["-jar", "library.jar"], "library.jar", "manifest")


def test_absent_main_class(space):
    space.jar("app.jar", {"Main-Class": "com.example.Absent"})
    assert_both_refuse(space, ["-jar", "app.jar"], "com.example.Absent")


def test_no_main_method(space):
    assert_both_refuse(space, ["-cp", space.classes, "WrongMain"], "WrongMain", "public static void main")


def test_absent_superclass(space):
    space.write("classes/InheritedMain.class", (space.classes / "InheritedMain.class").read_bytes())
    assert_both_refuse(space, ["-cp", "classes", "InheritedMain"], "InheritedMain", "HotLoop")


def test_class_too_new(space):
    old = (space.classes / "HotLoop.class").read_bytes()
    space.write("classes/HotLoop.class", old[:6] + (65).to_bytes(2, "big") + old[8:])
    assert_both_refuse(space, ["-cp", "classes", "HotLoop"], "HotLoop", "65.0")


def test_unsupported_jdk(space):
    space.write("jdk11/release", 'JAVA_VERSION="11.0.2"\n')
    assert_both_refuse(space, ["--jdk", "jdk11", "-cp", space.classes, "Probe"], "jdk11", "11.0.2", "17")
    assert_refused(space.jaot("run", "Probe", env={"JAVA_HOME": "nowhere"}), "JAVA_HOME", "nowhere")
    assert_refused(space.jaot("run", "Probe", env={"JAVA_HOME": "", "PATH": "/nowhere"}), "no JDK found")


def test_bad_options(space):
    for option in "--frobnicate", "-XX:+Frobnicate", "-Xmx12q", "-Xss", "-XX:+PauseAtExit":
        assert_both_refuse(space, [option, "-cp", space.classes, "Probe"], option)
    patch = "--patch-module=java.base=patch"
    assert_refused(space.jaot("build", patch, "-cp", space.classes, "Probe"), patch)
    assert_refused(space.jaot("run", "-cp"), "-cp needs a value")
    assert_refused(space.jaot("run", "@absent"), "absent")
    assert_refused(space.jaot("launch"), "unknown command launch")
    assert_refused(space.run(space.probe(), env={"JAOT_OPTIONS": "-Xfast"}), "-Xfast", "JAOT_OPTIONS")


def test_control_characters_are_shown(space):
    outcome = space.jaot("run", "-jar", "\x1b[2Jx.jar")
    assert_refused(outcome, "^[[2Jx.jar")
    assert "\x1b" not in outcome.stderr


def test_bad_outputs(space):
    before = space.jar("app.jar", {"Main-Class": "Probe"}).read_bytes()
    assert_refused(space.jaot("build", "app.jar", "-o", "absent/app"), "absent/app")
    assert_refused(space.jaot("build", "app.jar", "-o", space.classes), "not a regular file")
    assert_refused(space.jaot("build", "app.jar", "-o", "./app.jar"), "would replace an input")
    assert (space.folder / "app.jar").read_bytes() == before


def test_interrupted_build(space):
    output = space.write("out/app", "the old output")
    with subprocess.Popen([space.build.jaot, "build", "-cp", space.classes, "Probe", "-o", output]) as build:
        children = Path(f"/proc/{build.pid}/task/{build.pid}/children")
        while build.poll() is None and not children.read_text():
            time.sleep(0.001)
        build.send_signal(signal.SIGTERM)
    assert build.returncode == -signal.SIGTERM
    assert os.listdir(output.parent) == ["app"] and output.read_text() == "the old output"


def test_what_a_killed_build_left_is_removed(space):
    space.write("out/.jaot-unfinished-killed", "half an executable")
    with space.write("out/.jaot-unfinished-living", "half of another").open() as living:
        fcntl.flock(living, fcntl.LOCK_EX)
        space.jaot("build", "--no-jit", "-cp", space.classes, "HotLoop", "-o", "out/app").succeeded()
    assert sorted(os.listdir(space.folder / "out")) == [".jaot-unfinished-living", "app"]


def test_build_on_a_full_disk(space):
    (space.folder / "small").mkdir()
    script = 'mount -t tmpfs -o size=1m none small && echo old >small/app && ! "$@" && ls -A small && cat small/app'
    outcome = space.run("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", space.build.jaot, "build",
                        "-cp", space.classes, "HotLoop", "-o", "small/app").succeeded()
    assert outcome.stdout == "app\nold\n" and "small/app: No space left" in outcome.stderr, str(outcome)


def test_truncated_executable(space):
    with space.probe().open("rb") as whole:
        cut = space.write("cut", whole.read((space.build.root / "lib/jaot-launcher").stat().st_size + 10000))
    cut.chmod(0o755)
    assert_refused(space.run(cut), "cut short")


def test_method_for_ir(space):
    def ir(method):
        return space.jaot("ir", "-cp", space.classes, "--method", method)

    assert_refused(ir("Probe.setings"), "no method Probe.setings", "nearest are:\n  Probe.settings()V")
    assert_refused(ir("HotLop.main"), "class HotLop was not found", "nearest are:\n  HotLoop")
    assert_refused(ir("java.lang.Math.abs(Z)"), "no method java.lang.Math.abs(Z)", "java.lang.Math.abs(J)J")
    assert_refused(ir("java.lang.Object.notify"), "no bytecode")
    assert_refused(ir("Probe."), "Class.name")
