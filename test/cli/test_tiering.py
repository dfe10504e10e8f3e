"""The options that set the JIT's thresholds."""
import re

from harness.cli import assert_refused
from harness.tools import TESTS


def test_lower_thresholds_compile_a_method_sooner(space):
    for options in [], ["-XX:Tiering=counterLimit=100"], ["-XX:CompileThreshold=40"]:
        log = space.jaot("run", "-XX:+PrintCompilation", *options, "-cp", space.classes, "FewCalls", "50").succeeded()
        assert ("compiled FewCalls.step(I)I (baseline" in log.stdout) == bool(options), options


def test_bad_settings_are_refused(space):
    for pairs, reason in [("countrLimit=5", "did you mean counterLimit"), ("x=1", "the settings are counterLimit"),
                          ("counterLimit=0", "counterLimit must be a whole number from 1 to"),
                          ("shortQueue=1,exitBenefit=-1", "exitBenefit must be"), ("shortQueue=2x", "shortQueue must"),
                          ("shortQueue=4294967296", "shortQueue must"), ("shortQueue", "NAME=VALUE"),
                          ("", "NAME=VALUE")]:
        assert_refused(space.jaot("run", f"-XX:Tiering={pairs}", "-cp", space.classes, "FewCalls"), reason)
    assert_refused(space.jaot("run", "-XX:CompileThreshold=soon", "-cp", space.classes, "FewCalls"), "CompileThreshold")


def test_documented_settings_are_those_that_exist(space):
    refusal = space.jaot("run", "-XX:Tiering=x=1", "-cp", space.classes, "FewCalls").stderr
    documented = re.findall(r"^\| `(\w+)` \| (\d+) \|", (TESTS.parent / "docs/compiler.md").read_text(), re.MULTILINE)
    assert [name for name, _ in documented] == refusal.split("the settings are ")[1].strip().split(", ")
    header = (TESTS.parent / "runtime/base/TieringSettings.h").read_text().replace("'", "")
    for name, default in documented:
        assert re.search(rf"\b{name} = {default}\b", header), name
