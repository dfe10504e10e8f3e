"""Java agents see and change classes as on HotSpot."""
import re

from harness.cli import assert_same
from harness.tools import Jdk

from .tooling import assert_has, compile_program, every_jdk, source_of

AGENT = {"Premain-Class": "Instrumented", "Agent-Class": "Instrumented", "Can-Redefine-Classes": "true",
         "Can-Retransform-Classes": "true"}
SELF = "-Djdk.attach.allowAttachSelf"


def prepare(space, manifest={}):
    classes = compile_program(space, "Instrumented", "Subjects")
    space.compile("changed", {"Subjects.java": re.sub(r".*\n *//>", "", source_of("Subjects").split("\n", 1)[1])})
    space.jar("agent.jar", AGENT, with_classes=False)
    space.jar("app.jar", {"Main-Class": "Instrumented", **manifest}, classes, with_classes=False)


def build(space, *options, jdk=Jdk()):
    space.jaot("build", *options, "app.jar", "-o", "app", env=jdk.env).succeeded()


def compare(space, options, mode, jdk=Jdk()):
    expected = space.run(jdk.tool("java"), *options, "-jar", "app.jar", mode).succeeded()
    assert_same(space.jaot("run", *options, "-jar", "app.jar", mode, env=jdk.env), expected)
    assert_same(space.run("./app", mode, env={"JAOT_OPTIONS": " ".join(options)}), expected)


def test_loading_and_redefining(space):
    prepare(space)
    for jdk in every_jdk():
        build(space, jdk=jdk)
        compare(space, ["-javaagent:agent.jar=load"], "load", jdk)
        compare(space, ["-javaagent:agent.jar"], "retransform", jdk)
        compare(space, [SELF], "attach", jdk)


def test_redefining_in_each_tier(space):
    prepare(space)
    words = ["-javaagent:agent.jar", "-jar", "app.jar", "retransform"]
    expected = space.java(*words).succeeded()
    for option in "-Xint", "-XX:+ForceBaselineCode", "-XX:GCStressInterval=2000":
        assert_same(space.jaot("run", option, *words), expected)


def test_unchanged_classes_keep_their_saved_code(space):
    prepare(space)
    build(space, "--no-jit")
    options = "-javaagent:agent.jar=load -XX:+PrintCompilation"
    log = space.run("./app", "load", env={"JAOT_OPTIONS": options}).succeeded().stdout
    assert "compiled Caller.once" in log and "compiled Untouched.square" not in log, log


def test_running_loops_notice(space):
    prepare(space)
    for options in ["--no-jit"], []:
        build(space, *options)
        log = space.run("./app", "loop", env={"JAOT_OPTIONS": f"{SELF} -XX:+PrintCompilation"}).succeeded().stdout
        assert_has(log, r"^withdrawn Instrumented.spin\(\)V.*: a class is redefined", "^redefined$")
    assert space.jaot("run", SELF, "-jar", "app.jar", "loop").succeeded().stdout == "redefined\n"


def test_agent_of_the_manifest(space):
    prepare(space, {**AGENT, "Launcher-Agent-Class": "Instrumented"})
    build(space, "--no-jit")
    compare(space, [], "retransform")


def test_agents_that_fail(space):
    prepare(space)
    for option, named in (("-javaagent:agent.jar=throw", "the agent gives up"), ("-javaagent:absent.jar", "absent.jar"),
                          ("-agentlib:absent", "Could not find agent library absent")):
        words = ["-XX:-CreateCoredumpOnCrash", option, "-jar", "app.jar", "load"]
        outcome = space.jaot("run", *words)
        assert outcome.status == space.java(*words).status != 0, str(outcome)
        assert named in outcome.stdout + outcome.stderr, str(outcome)
    refused = space.jaot("run", SELF, "-XX:-EnableDynamicAgentLoading", "-jar", "app.jar", "attach")
    assert refused.status == 1 and "EnableDynamicAgentLoading" in refused.stderr, str(refused)


def test_small_executables_name_what_they_lack(space):
    probe = ["-cp", space.classes, "HotLoop"]
    space.jaot("build", "--small", "--no-jit", *probe, "-o", "app").succeeded()
    space.jar("agent.jar", AGENT, with_classes=False)
    for option, module in (("-javaagent:agent.jar", "java.instrument"), ("-agentlib:jdwp=help", "jdk.jdwp.agent"),
                           ("-XX:StartFlightRecording", "jdk.jfr")):
        outcome = space.run("./app", env={"JAOT_OPTIONS": option})
        assert outcome.status == 1 and f"--add-modules {module}" in outcome.stdout + outcome.stderr, str(outcome)
