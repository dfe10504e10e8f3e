"""The baseline compiler from outside. The programs' modes `baseline` and `baseline-stress` test its code."""
import json
import re

from harness.tools import javac

# One method is too long for LLVM and for a profile, and one is in a class that no build sees.
LONG_METHOD = """public class LongMethod {
    static int mix(int x) {
        for (int i = 0; i < 2; i++) {
%s
        }
        return x;
    }

    public static void main(String[] arguments) throws Exception {
        int x = 0;
        for (int i = 0; i < 300; i++) x = mix(x + i);
        var folder = new java.io.File("plugins/").toURI().toURL();
        var plugin = new java.net.URLClassLoader(new java.net.URL[] {folder}).loadClass("Plugin");
        System.out.println("result " + plugin.getMethod("spin", int.class).invoke(null, x));
    }
}
""" % "\n".join(f"x = x * 31 + {number};" for number in range(200, 3200))
PLUGIN = """public class Plugin {
    public static int spin(int x) { for (int i = 0; i < 9999; i++) x ^= x + i; return x; }
}
"""


def test_busy_methods_get_code_without_llvm(space):
    classes = javac([space.write("LongMethod.java", LONG_METHOD)], space.folder / "classes")
    javac([space.write("Plugin.java", PLUGIN)], space.folder / "plugins")
    expected = space.java("-cp", classes, "LongMethod").succeeded().stdout
    log = space.jaot("run", "-XX:+PrintCompilation", "-cp", classes, "LongMethod").succeeded().stdout
    assert "compiled LongMethod.mix(I)I (baseline" in log and expected in log

    space.jaot("build", "--no-jit", "-cp", classes, "LongMethod", "-o", "app").succeeded()
    log = space.run(space.folder / "app", env={"JAOT_OPTIONS": "-XX:+PrintCompilation"}).succeeded().stdout
    assert "compiled Plugin.spin(I)I (baseline" in log and expected in log
    assert "(optimized" not in log


def test_recording_counts_the_same_as_the_interpreter(space):
    def record(*options):
        log = space.jaot("run", "-XX:+PrintCompilation", *options, "--save-profile=out.profile", "-cp", space.classes,
                         "FewCalls", "5000").succeeded().stdout
        methods = json.loads((space.folder / "out.profile").read_text())["methods"]
        return log, [method for method in methods if method["class"] == "FewCalls"]

    (log, compiled), (no_log, interpreted) = record(), record("-Xint")
    assert "compiled FewCalls.step(I)I (baseline" in log and "compiled" not in no_log
    assert compiled and compiled == interpreted


def test_ir_shows_baseline_code(space):
    words = ["ir", "-cp", space.classes, "--method", "FewCalls.step", "--stage", "baseline"]
    text = space.jaot(*words).succeeded().stdout
    assert text.startswith("# FewCalls.step(I)I\n") and "call jaot.checkStackAndBudget" in text
    assert re.search(r"^# \d+: ireturn\n(.+\n)*?\s+ret$", text, re.MULTILINE), text
    method, = json.loads(space.jaot(*words, "--json").succeeded().stdout)["methods"]
    assert any("imul" in line["text"] and line["offset"] is not None and line["line"] for line in method["lines"])
