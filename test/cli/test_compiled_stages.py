"""The stages of jaot ir that LLVM makes, its reports on the passes, and a user's own passes."""
import json
import re
import shutil

from harness.cli import assert_refused, assert_same
from harness.tools import TESTS, javac

SOURCE = TESTS / "cli/java/Fates.java"


def ir(space, *arguments):
    return space.jaot("ir", "-cp", space.classes, "Fates", *arguments)


def method(space, name, *arguments):
    (only,) = json.loads(ir(space, "--method", name, "--json", *arguments).succeeded().stdout)["methods"]
    return only


def line_of(text):
    return next(number for number, line in enumerate(SOURCE.read_text().splitlines(), 1) if text in line)


def plugin(space):
    return "--load-pass-plugin", space.build.root / "lib/libjaot-test-passes.so"


def test_stock_tools_accept_a_module_of_many_methods(space):
    for stage in "ir", "optimized", "lowered":
        module = space.jaot("ir", "java.util.ArrayDeque", "--stage", stage).succeeded().stdout
        assert len(re.findall("^define ", module, re.MULTILINE)) > 30
        space.run("opt-22", "-passes=verify", "-disable-output", stdin=module).succeeded()
        assert "java.util.ArrayDeque.size()I" in space.run("llc-22", "-O0", stdin=module).succeeded().stdout


def test_output_is_the_same_on_every_run(space):
    for arguments in ["--stage", "optimized"], ["--stage", "asm"], ["--print-changed", "--remarks", "--json"]:
        assert_same(*(space.jaot("ir", "java.util.ArrayDeque", *arguments).succeeded() for _ in range(2)))


def test_lines_know_their_bytecode(space):
    for stage, operation in ("ir", " mul "), ("optimized", " mul "), ("asm", "imull"):
        (line,) = (each for each in method(space, "scaled", "--stage", stage)["lines"] if operation in each["text"])
        assert (line["offset"], line["line"]) == (2, line_of("fates.times(factor)")), line
        inlined = line["inlined"]
        assert (inlined["name"], inlined["offset"], inlined["line"]) == ("times", 5, line_of("weight * factor"))


def test_values_are_named_after_the_methods_own_locals(space):
    assert re.search(r"%made = call .*@jaot\.newInstance", ir(space, "--method", "temporary").succeeded().stdout)


def test_assembly_quotes_source_and_fields_whatever_the_line_ends(space):
    for ending in "\n", "\r\n", "\r":
        source = space.write("Fates.java", SOURCE.read_text().replace("\n", ending))
        text = space.jaot("ir", source, "--method", "times", "--stage", "asm").succeeded().stdout
        assert f"# Fates.java:{line_of('weight * factor')}  return weight * factor;\n" in text, text
        assert re.search(r"# Fates\.weight$", text, re.MULTILINE), text


def test_names_stay_text(space):
    classes = shutil.copytree(space.classes, space.folder / "classes")
    target = classes / "Fates.class"
    target.write_bytes(target.read_bytes().replace(b"weight", b'\x1b"\n\t#<').replace(b"times", b"\x1b\n\t#\r"))
    for arguments in ["--stage", "ir"], ["--stage", "asm"], ["--print-changed"], ["--remarks"]:
        text = space.jaot("ir", "-cp", classes, "Fates", *arguments).succeeded().stdout
        assert re.search(r"\\(1B|u001b)", text, re.IGNORECASE) and re.fullmatch(r"[ -~\n]+", text), text


def test_remarks(space):
    def fates(name, kind):
        return [(each["fate"], each["by"]) for each in method(space, name, "--remarks")["remarks"]
                if each["kind"] == kind]

    translator, stayed = ("removed", "translator"), ("stayed", "")
    assert fates("twice", "null-check") == fates("twice", "bounds-check") == [stayed, translator]
    assert fates("fill", "null-check") == [("moved", "simple-loop-unswitch")]
    assert fates("fill", "bounds-check") == [("moved", "irce")]
    assert fates("casts", "cast-check") == [stayed, translator]
    assert fates("late", "init-check") == [stayed, translator]
    assert fates("temporary", "allocation") == [("removed", "instcombine")]
    assert fates("escaping", "allocation") == [stayed]
    assert fates("scaled", "call") == [("inlined", "translator")]
    *copies, call = (each for each in method(space, "countDown", "--remarks")["remarks"] if each["kind"] == "call")
    assert [each["fate"] for each in copies] == ["inlined"] * 3
    assert (call["subject"], call["fate"], call["detail"]) == ("Fates.countDown(I)I", "stayed", "it is recursive")


def test_the_last_change_gives_the_optimized_code(space):
    def values(lines):
        return [match[1] for each in lines if (match := re.match(r"  (%\S+ = \w+)", each["text"]))]

    passes = method(space, "fill", "--print-changed")["passes"]
    assert "irce" in [each["pass"] for each in passes]
    assert all(before["lines"] != after["lines"] for before, after in zip(passes, passes[1:]))
    assert values(passes[-1]["lines"]) == values(method(space, "fill", "--stage", "optimized")["lines"]) != []


def test_pipeline_replaces_the_usual_passes(space):
    assert {each["pass"] for each in method(space, "fill", "--print-changed", "--passes", "early-cse")["passes"]} \
        == {"early-cse"}
    assert method(space, "fill", "--stage", "asm", "--passes", "jaot") == method(space, "fill", "--stage", "asm")


def test_stock_pipeline_serves_many_methods(space):
    """It can run only once, and it marks a method that always leaves for the interpreter as cold."""
    outcome = space.jaot("run", "-Xcomp", "--passes", "default<O2>", "-cp", space.classes, "Fates").succeeded()
    assert (outcome.stdout, outcome.stderr) == ("1234567\n", "")


def test_bad_pipelines_and_plugins(space):
    for command in ["ir"], ["run"], ["build", "-o", "app"]:
        assert_refused(space.jaot(*command, "--passes", "gvn,nonsense", "-cp", space.classes, "Fates"), "nonsense")
    assert_refused(ir(space, "--load-pass-plugin", "absent.so"), "absent.so", "No such file")
    library = space.build.root / "lib"
    assert_refused(ir(space, "--load-pass-plugin", library / "libjaot-test-natives.so"), "not a pass plugin")
    assert_refused(ir(space, "--load-pass-plugin", library / "libjaot-example-pass.so"), "--passes")
    for passes, message in [("drop-terminator,jaot", "DropTerminator left invalid IR"), ("add-counter", "a variable"),
                            ("internalize,globaldce", "removed its function"), ("strip", "debug locations")]:
        assert_refused(ir(space, "--method", "times", "--stage", "asm", *plugin(space), "--passes", passes), message)


def test_run_goes_through_the_plugin_and_leaves_no_trace(space):
    def printed(*options):
        return space.jaot("run", "-Xcomp", *options, "-cp", space.classes, "Fates").succeeded().stdout

    assert [printed(), printed(*plugin(space)), printed()] == ["1234567\n", "7654321\n", "1234567\n"]


def test_run_survives_a_broken_pass(space):
    outcome = space.jaot("run", "-Xcomp", *plugin(space), "--passes", "add-counter", "-cp", space.classes, "Fates")
    assert outcome.succeeded().stdout == "1234567\n" and outcome.stderr.count("stays bytecode") == 1, str(outcome)


def test_build_goes_through_the_plugin(space):
    classes = javac([SOURCE], space.folder / "classes")
    space.jaot("build", *plugin(space), "--passes", "swap-constant", "-cp", classes, "Fates", "-o", "app").succeeded()
    assert space.run(space.folder / "app").succeeded().stdout == "7654321\n"


def test_method_that_stays_bytecode(space):
    steps = "x = x * 31 + 7;" * 3000
    source = space.write("Sizes.java", f"class Sizes {{ int huge(int x) {{ {steps} return x; }} void tiny() {{}} }}")
    assert_refused(space.jaot("ir", source, "--method", "huge"), "Sizes.huge(I)I is not compiled: it is too large")
    outcome = space.jaot("ir", source).succeeded()
    assert "warning: Sizes.huge(I)I" in outcome.stderr and '@"Sizes.tiny()V"' in outcome.stdout


def test_verify(space):
    selection = ["java.lang.Object", "--method", "java.util.*Map.*", "--method", "java.lang.Object.*", "--json"]
    counts = json.loads(space.jaot("ir", *selection, "--verify").succeeded().stdout)
    listed = json.loads(space.jaot("ir", *selection, "--stage", "bytecode").succeeded().stdout)["methods"]
    assert counts["instructions"] > counts["methods"] == len(listed) > 300


def machine_instructions(space, *arguments):
    document = json.loads(space.jaot("ir", *arguments, "--stage", "asm", "--json").succeeded().stdout)
    return [line for method in document["methods"] for line in method.get("lines", [])
            if re.match(" +[a-z]", line["text"])]


def test_each_machine_instruction_has_a_position_or_a_purpose(space):
    library = ["-m", "java.base", "--method", "java.util.HashMap.*", "--method", "java.util.BitSet.*",
               "--method", "java.lang.Integer.*", "--method", "java.util.Vector.*"]
    lessons = [[source] for source in sorted((TESTS.parent / "docs/lessons").glob("*.java"))]
    lines = [line for arguments in [*lessons, library] for line in machine_instructions(space, *arguments)]
    assert len(lines) > 20_000
    unplaced = [line for line in lines if line["offset"] is None]
    assert [line for line in unplaced if "purpose" not in line] == []
    assert {"prologue", "epilogue", "spill", "reload", "poll", "stack check"} <= {line["purpose"] for line in unplaced}
    # Whatever divides, or touches a field or an element, comes from bytecode.
    assert [line for line in unplaced if re.search(r"idiv|# .*(array element|java\.)", line["text"])] == []
    assert sum(line["purpose"] == "added by LLVM" for line in unplaced) < len(lines) / 200


def test_code_belongs_to_its_own_line(space):
    source = TESTS / "browser/Links.java"
    statements = [""] + [line.strip() for line in source.read_text().splitlines()]

    def statements_of(method, pattern):
        return {statements[line["line"]] for line in machine_instructions(space, source, "--method", method)
                if re.search(pattern, line["text"])}

    assert statements_of("parse", "%gs:32|class java.lang.NumberFormat") == {"} catch (NumberFormatException e) {"}
    assert statements_of("charge", r"\$5|5\(") == {"return amount + 5;"}
    assert statements_of("store", "write barrier") == {"item = o;"}
    assert statements_of("average", r"addl +%") == {"sum += 100 / mark;"}
