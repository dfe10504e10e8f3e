"""The inputs of the inspection commands, the stages before LLVM, and jaot layout."""
import json
import os
import pty
import re
import struct
import subprocess
import time
from xml.etree import ElementTree

from harness.cli import assert_refused
from harness.tools import jdk_tool

GREETER = """package app;
public class Greeter {
    static String greet(String who) { return Words.hello() + who; }
}
"""
WORDS = 'package app; class Words { static String hello() { return "hello "; } }'


def class_file(name, method, code, version=61):
    """A class with one method, `static int method(int)`, which has two locals more."""
    def utf8(text):
        return struct.pack(">BH", 1, len(text.encode())) + text.encode()

    pool = [utf8(name), b"\7\0\1", utf8("java/lang/Object"), b"\7\0\3", utf8(method), utf8("(I)I"), utf8("Code")]
    body = struct.pack(">HHI", 4, 3, len(code)) + code + bytes(4)
    return (struct.pack(">IHHH", 0xCAFEBABE, 0, version, len(pool) + 1) + b"".join(pool)
            + struct.pack(">11HI", 0x21, 2, 4, 0, 0, 1, 9, 5, 6, 1, 7, len(body)) + body + bytes(2))


def methods(space, *arguments, stage="bytecode"):
    document = json.loads(space.jaot("ir", *arguments, "--stage", stage, "--json").succeeded().stdout)
    assert document["stage"] == stage
    return document["methods"]


def names(space, *arguments):
    return [f"{each['class']}.{each['name']}" for each in methods(space, *arguments)]


def shapes(space, stage, method):
    [found] = methods(space, space.classes, "--method", f"Shapes.{method}", stage=stage)
    return found


def test_each_kind_of_input(space):
    space.write("src/app/Words.java", WORDS)
    space.write("src/app/Greeter.java", GREETER)
    space.run(jdk_tool("javac"), "-g", "-d", "out", "src/app/Greeter.java", "src/app/Words.java").succeeded()
    files = {f"app/{each.name}": each.read_bytes() for each in (space.folder / "out/app").iterdir()}
    space.jar("app.jar", files=files, with_classes=False)
    space.write("Renamed copy.class", files["app/Greeter.class"])

    expected = methods(space, "src/app/Greeter.java")
    assert [each["name"] for each in expected] == ["<init>", "greet"]
    for arguments in (["out/app/Greeter.class"], ["Renamed copy.class"], ["-cp", "out", "app.Greeter"]):
        assert methods(space, *arguments) == expected, arguments
    for arguments in (["app.jar"], ["out"], ["-cp", "app.jar"], ["app.jar:out"]):
        assert names(space, *arguments) == ["app.Greeter.<init>", "app.Greeter.greet", "app.Words.<init>",
                                            "app.Words.hello"], arguments
    assert names(space, "java.sql.Date", "--method", "getHours") == ["java.sql.Date.getHours"]


def test_source_uses_its_neighbours_and_leaves_nothing(space):
    space.write("Main.java", "class Main { int one() { return Other.two() - 1; } }\r\n")
    space.write("Other.java", "class Other { static int two() { return 2; } }")
    temporary = space.folder / "temporary"
    temporary.mkdir()
    printed = space.jaot("ir", "Main.java", "--stage", "bytecode", env={"TMPDIR": str(temporary)}).succeeded().stdout
    assert re.findall(r"^\S.*", printed, re.MULTILINE) == ["Main.<init>()V", "Main.one()I"], printed
    deadline = time.monotonic() + 60
    while any(temporary.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert sorted(each.name for each in space.folder.rglob("*")) == ["Main.java", "Other.java", "temporary"]


def test_javac_starts_no_plugin_of_a_library(space):
    space.write("library/META-INF/services/com.sun.source.util.Plugin", "Absent\n")
    space.write("Main.java", "class Main { }")
    assert names(space, "Main.java", "-cp", "library") == ["Main.<init>"]


def test_bad_inputs(space):
    space.write("Broken.java", 'class Broken { int count = "\x1b[2J"; }')
    assert_refused(space.jaot("ir", "Broken.java"), "Broken.java:1: error: incompatible types", r'count = "\u001b[2J"',
                   "does not compile")
    assert_refused(space.jaot("ir", "java.lang.Runnable"), "no method with bytecode")
    assert_refused(space.jaot("ir", "Absent.java"), "cannot read Absent.java: No such file")
    assert_refused(space.jaot("ir", space.write("Empty.java", "")), "Empty.java declares no class")
    assert_refused(space.jaot("ir", space.write("Main.JAVA", "class Main { }")), "must end in .java")
    space.write("Cut.class", class_file("Cut", "run", b"\x1a\xac")[:40])
    assert_refused(space.jaot("ir", "Cut.class"), "Cut.class", "Truncated")
    space.write("alone/Shapes$Circle.class", (space.classes / "Shapes$Circle.class").read_bytes())
    assert_refused(space.jaot("layout", "alone"), "cannot load Shapes$Circle", "NoClassDefFoundError: Shapes$Shape")
    assert_refused(space.jaot("ir"), "no class to show")
    assert_refused(space.jaot("layout", "java.util.HashMop"), "nearest are:\n  java.util.HashMap")
    assert_refused(space.jaot("ir", "java.lang.Object", "--stage", "ssa"), "--stage takes", "not ssa")
    assert_refused(space.jaot("ir", "java.lang.Object", "--stage", "cfg", "--remarks"), "before LLVM")


def test_selection(space):
    def selected(*patterns):
        found = methods(space, space.classes, *(f"--method={each}" for each in patterns))
        return [f"{each['class']}.{each['name']}{each['descriptor']}" for each in found]

    assert selected("Shapes.scale") == ["Shapes.scale(I)D", "Shapes.scale(J)D"]
    assert selected("Shapes.scale(J", "Shapes.scale") == ["Shapes.scale(J)D", "Shapes.scale(I)D"]
    assert selected("Shapes*.area") == ["Shapes$Circle.area()D", "Shapes$Square.area()D"]
    assert selected("Circle.area", "Shapes.Circle.area", "Shapes$Circle.ar*") == ["Shapes$Circle.area()D"]
    assert selected("unrelated") == ["Shapes.unrelated(ZLjava/util/List;)Ljava/lang/Object;"]
    assert selected("java.util.Arrays.hashCode([I)") == ["java.util.Arrays.hashCode([I)I"]
    assert selected("java.util.Bit*.cardinality") == ["java.util.BitSet.cardinality()I"]


def test_bytecode_agrees_with_javap(space):
    listing = space.run(jdk_tool("javap"), "-c", "-p", "java.util.HashMap").succeeded().stdout
    expected = re.findall(r"^ +(\d+): ([a-z]\w+) *([^/\n]*)", listing, re.MULTILINE)
    actual = [each for method in methods(space, "java.util.HashMap") for each in method["instructions"]]
    assert len(actual) > 1000
    assert [(str(each["offset"]), each["mnemonic"], each["operands"].split()) for each in actual] == [
        (offset, mnemonic, operands.split()) for offset, mnemonic, operands in expected]


def test_bytecode(space):
    pick = shapes(space, "bytecode", "pick")
    assert (pick["sourceFile"], pick["flags"], pick["maxStack"], pick["maxLocals"]) == ("Shapes.java", ["static"], 4, 7)
    assert pick["handlers"] == [{"start": 33, "end": 44, "handler": 47, "catchType": "java.lang.ArithmeticException"}]
    by_offset = {each["offset"]: each for each in pick["instructions"]}
    assert by_offset[25] == {"offset": 25, "line": 39, "mnemonic": "istore", "operands": "5", "comment": "i",
                             "targets": []}
    assert (by_offset[30]["targets"], by_offset[35]["comment"]) == ([59], "Methodref Shapes$Shape.sides()I")
    assert [shapes(space, "bytecode", f"scale({each}")["constants"][0]["text"] for each in "IJ"] == ["0.1", "1e+100"]
    constants = {each["index"]: each for each in shapes(space, "bytecode", "lambda")["constants"]}
    [site] = [each for each in constants.values() if each["tag"] == "InvokeDynamic"]
    assert [constants[index]["text"] for index in site["bootstrap"][1:]] == [
        "()V", "invokeStatic Shapes.lambda$lambda$0()V", "()V"]


def test_types(space):
    def merge(join):
        return [edge["stack"] for edge in join["incoming"]], join["stack"]

    pick = shapes(space, "types", "pick")
    by_offset = {each["offset"]: each for each in pick["instructions"]}
    assert by_offset[8]["stack"] == ["uninitialized Shapes$Circle"] * 2
    assert by_offset[40]["stack"] == ["long", "int", "int"]
    assert [tuple(each.values()) for each in by_offset[40]["locals"]] == [
        (0, "round", "int", False), (1, "count", "int", True),
        (2, "shape", "Shapes$Shape", True), (3, "total", "long", True), (5, "i", "int", True)]
    choice, loop, after_handler = pick["joins"]
    assert merge(choice) == ([["Shapes$Circle"], ["Shapes$Square"]], ["Shapes$Shape"])
    assert [edge["offset"] for edge in loop["incoming"]] == [25, 56]
    assert [len(frame["locals"]) for frame in (*after_handler["incoming"], after_handler)] == [5, 6, 5]
    assert shapes(space, "types", "unrelated")["joins"][0]["stack"] == ["java.lang.Object"]
    assert shapes(space, "types", "related")["joins"][0]["stack"] == ["java.util.List"]
    printed = space.jaot("ir", space.classes, "--stage", "types", "--method", "Shapes.pick").succeeded().stdout
    assert re.search(r"merged +stack \[Shapes\$Shape\]  locals \[\(0 round: int\), 1 count: int\]", printed), printed


def test_types_of_code_that_only_type_checking_accepts(space):
    [method] = methods(space, "java.lang.Class", "--method", "isAnnotationPresent", stage="types")
    assert method["instructions"][2]["stack"] == ["java.lang.Class", "java.lang.Class"]


def test_subroutine(space):
    # Local 1 is an int across the first jsr, and a float across the second.
    code = bytes.fromhex("033c a8000d 1b57 0b44 a80006 238b ac 4d a902")
    space.write("Old.class", class_file("Old", "run", code, version=49))
    [method] = methods(space, "Old.class", stage="types")
    copies = [each for each in method["instructions"] if each["mnemonic"] == "astore_2"]
    assert [(each["stack"], each["locals"][1]["type"]) for each in copies] == [
        (["returnAddress"], "int"), (["returnAddress"], "float")]
    [method] = methods(space, "Old.class", stage="cfg")
    assert [block["start"] for block in method["blocks"]] == [0, 15, 5, 15, 12]


def test_cfg(space):
    blocks = shapes(space, "cfg", "pick")["blocks"]

    def edges(block, kind, detail):
        return [(blocks[edge["block"]]["start"], edge[detail]) for edge in block[kind]]

    by_start = {block["start"]: block for block in blocks}
    assert [block["start"] for block in blocks if block["loopHeader"]] == [27]
    assert edges(by_start[27], "successors", "kind") == [(33, "next"), (59, "taken")]
    assert edges(by_start[53], "successors", "kind") == [(27, "jump")]
    assert edges(by_start[33], "handlers", "catchType") == [(47, "java.lang.ArithmeticException")]
    assert [edge["label"] for edge in shapes(space, "cfg", "choose")["blocks"][0]["successors"]] == [
        "1, 2", "900", "default"]
    graph = space.jaot("ir", space.classes, "--stage", "cfg", "--method", "Shapes.pick").succeeded().stdout
    drawn = space.run("dot", "-Tsvg", stdin=graph).succeeded().stdout
    assert (drawn.count('class="node"'), drawn.count("stroke-dasharray")) == (len(blocks), 1)


def test_class_that_does_not_verify(space):
    for version in (49, 61):
        space.write("Bad.class", class_file("Bad", "twice", bytes.fromhex("1a 0d 68 ac"), version))
        for stage in ("types", "cfg", "ir"):
            assert_refused(space.jaot("ir", "Bad.class", "--stage", stage), "Bad.twice(I)I does not verify",
                           "at offset 2: imul", "Type float", "not assignable to integer")
    assert [each["mnemonic"] for each in methods(space, "Bad.class")[0]["instructions"]] == [
        "iload_0", "fconst_2", "imul", "ireturn"]
    space.write("Bad.class", class_file("Bad", "call", bytes.fromhex("b8ffff b20005 bc63 ac")))
    assert [each["comment"] for each in methods(space, "Bad.class")[0]["instructions"][:2]] == [
        "Invalid constant", 'Utf8 "call"']
    space.write("Bad.class", class_file("Bad", "cut", bytes.fromhex("1a 11")))
    assert_refused(space.jaot("ir", "Bad.class", "--stage", "bytecode"), "no valid instruction at offset 1")


def test_names_and_strings_stay_text(space):
    literal = r'"\u001b[31m\"&lt;\\N\u0000😀\ud800\u202e"'
    assert shapes(space, "bytecode", "Square.toString")["constants"][0]["text"] == literal
    space.write("odd.class", class_file('A"\x1b}', 'b"\n\x9b&amp\\', b"\x1a\xac"))
    title = r'A"\u001b}.b"\u000a\u009b&amp\(I)I'
    for stage in ("bytecode", "types"):
        assert title in space.jaot("ir", "odd.class", "--stage", stage).succeeded().stdout
    assert space.jaot("layout", "odd.class").succeeded().stdout.startswith(r'class A"\u001b} extends')
    for arguments, wanted in ((["odd.class"], title), ([space.classes, "--method", "Square.toString"], literal)):
        graph = space.jaot("ir", *arguments, "--stage", "cfg").succeeded().stdout
        drawn = ElementTree.fromstring(space.run("dot", "-Tsvg", stdin=graph).succeeded().stdout)
        assert any(each.text.endswith(wanted) for each in drawn.iterfind(".//{*}text")), graph


def test_output_repeats_and_runs_no_code(space):
    for arguments in (["layout"], *(["ir", "--stage", each] for each in ("bytecode", "types", "cfg", "ir"))):
        first, second = (space.jaot(*arguments, "-cp", space.classes, "Shapes").succeeded() for _ in range(2))
        assert first == second and not first.stderr, str(first)
        assert "\x1b" not in first.stdout and "initialised" not in first.stdout.splitlines(), str(first)


def test_colour_on_a_terminal(space):
    reader, terminal = pty.openpty()
    command = [space.build.jaot, "ir", "--stage", "bytecode", "--method", "java.lang.Object.<init>"]
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    subprocess.run(command, stdout=terminal, env=environment, check=True)
    os.close(terminal)
    with open(reader, "rb") as screen:
        assert screen.readline() == b"\x1b[1mpublic java.lang.Object.<init>()V\x1b[0m\r\n"


def test_layout(space):
    document = space.jaot("layout", space.classes, "Square", "Circle", "Shapes.Shape", "--json").succeeded().stdout
    square, circle, shape = json.loads(document)["classes"]
    assert [(each["offset"], each["size"], each.get("name", each["kind"])) for each in square["instance"]] == [
        (0, 4, "class pointer"), (4, 4, "lock and hash state"), (8, 1, "tag"), (9, 1, "isFull"), (10, 2, "padding"),
        (12, 4, "side")]
    assert (square["instanceSize"], circle["instanceSize"], circle["statics"][0]["name"]) == (16, 24, "made")
    assert {each["name"]: each["overrides"] for each in square["virtualTable"] if each["overrides"]} == {
        "toString": ["Shapes$Shape", "java.lang.Object"], "area": ["Shapes$Shape"]}
    assert [[(each["class"], each["throws"]) for each in layout["interfaceTables"][0]["methods"]]
            for layout in (square, shape)] == [[("Shapes$Named", None), ("Shapes$Square", None)],
                                               [("Shapes$Named", None), ("Shapes$Named", "AbstractMethodError")]]
    printed = space.jaot("layout", "java.lang.Long").succeeded().stdout
    assert re.search(r"^ +8 +8  long java.lang.Long.value$", printed, re.MULTILINE), printed
    assert "java.lang.Long.intValue()I  overrides java.lang.Number\n" in printed, printed
