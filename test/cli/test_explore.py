"""`jaot explore`. The scripts in test/browser drive its pages in Chromium."""
from harness.cli import assert_refused
from harness.tools import TESTS, javac

BROWSER = TESTS / "browser"
TALLY = BROWSER / "Tally.java"


def explore(space, *arguments):
    space.jaot("explore", *arguments, "-o", "page.html").succeeded()
    return (space.folder / "page.html").read_bytes()


def drive(space, script):
    space.run("node", BROWSER / script, "page.html").succeeded()


def test_linked_selection(space):
    explore(space, TALLY)
    drive(space, "selection.js")


def test_pass_view(space):
    explore(space, TALLY, "--method", "Tally.sum")
    drive(space, "passes.js")


def test_trace_player_and_same_bytes(space):
    assert explore(space, TALLY, "--run") == explore(space, TALLY, "--run")
    drive(space, "player.js")


def test_markup_stays_text(space):
    source = space.write("Markup.java", (BROWSER / "Markup.java").read_bytes().replace(b"\n", b"\r\n"))
    contents = (javac([source], space.folder) / "Markup.class").read_bytes()
    for name, markup in [(b"FIELD_NAME_TO_REPLACE", b"<img src=x onerror=f>"),
                         (b"LOCAL_NAME_TO_REPLACE", b"<svg onload=f()><!-- "),
                         (b"METHOD_NAME_TO_REPLACE", b"\" onclick='f()' &lt &#")]:
        assert name in contents and len(name) == len(markup)
        contents = contents.replace(name, markup)
    explore(space, space.write("Markup.class", contents), "--run")
    drive(space, "markup.js")


def test_large_method_without_source(space):
    branches = "".join(f"if (x == {number}) return {number};\n" for number in range(2500))
    source = space.write("hidden/Large.java", f"class Large {{ static int pick(int x) {{\n{branches}return -1; }} }}")
    explore(space, javac([source], space.folder / "classes"))
    drive(space, "large.js")


def test_every_opcode_is_explained(space):
    space.run("node", BROWSER / "opcodes.js").succeeded()


def test_failure_keeps_the_old_page(space):
    page = space.write("page.html", "old")
    assert_refused(space.jaot("explore", "java.util.BitSet", "--method", "BitSet.cleer", "-o", page), "BitSet.clear")
    assert_refused(space.run("prlimit", "--fsize=4096", space.build.jaot, "explore", "java.util.BitSet",
                             "--method", "BitSet.isEmpty", "-o", page), "cannot write", "page.html")
    assert page.read_text() == "old"
    assert [each.name for each in space.folder.iterdir()] == ["page.html"]


def test_bad_command_lines(space):
    source = space.write("Tally.java", TALLY.read_bytes())
    assert_refused(space.jaot("explore", source), "-o page.html")
    assert_refused(space.jaot("explore", source, "-o", "./Tally.java"), "it is the input")
    assert_refused(space.jaot("explore", source, "-o", "missing/page.html"), "missing/page.html")
    assert_refused(space.jaot("explore", source, "-o", "page.html", "--max-steps", "5"), "needs --run")
    assert_refused(space.jaot("explore", "java.util.BitSet", "-o", "page.html", "--run"), "main")
    assert source.read_bytes() == TALLY.read_bytes()
