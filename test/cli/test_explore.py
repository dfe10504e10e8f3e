"""`jaot explore`. The scripts in test/browser drive its pages in Chromium, and one in Firefox."""
import http.client
import json
import os
import re
import signal
import zipfile

from harness.cli import assert_refused
from harness.tools import TESTS, Running, javac

BROWSER = TESTS / "browser"
TALLY = BROWSER / "Tally.java"


def explore(space, *arguments):
    space.jaot("explore", *arguments, "-o", "page.html").succeeded()
    return (space.folder / "page.html").read_bytes()


def drive(space, script, *arguments):
    space.run("node", BROWSER / script, "page.html", *arguments).succeeded()


def data_of(space, name):
    return json.loads(re.search(f'id="data-{name}">(.*)</script>', (space.folder / "page.html").read_text())[1])


def start(space, *arguments):
    return Running(space.build.jaot, "explore", *arguments, cwd=space.folder)


def test_linked_selection(space):
    explore(space, TALLY)
    drive(space, "selection.js")


def test_pass_view(space):
    explore(space, TALLY, "--method", "Tally.sum")
    drive(space, "passes.js")


def test_trace_player_and_same_bytes(space):
    assert explore(space, TALLY, "--run") == explore(space, TALLY, "--run")
    drive(space, "player.js")


def test_links_and_search(space):
    explore(space, BROWSER / "Links.java")
    drive(space, "links.js")


def test_address(space):
    explore(space, TALLY, "--run")
    drive(space, "address.js")


def test_projector(space):
    long_line = TALLY.read_text().replace("println(total)", 'println("x".repeat(300))')
    explore(space, space.write("Tally.java", long_line), "--run")
    drive(space, "projector.js")


def test_firefox(space):
    explore(space, TALLY, "--run")
    drive(space, "firefox.js")


def test_two_versions(space):
    explore(space, TALLY, "--compare", space.write("old/Tally.java", TALLY.read_text().replace("+=", "-=")))
    drive(space, "comparison.js")


def test_two_pipelines(space):
    explore(space, TALLY, "--compare-passes", "instcombine")
    drive(space, "comparison.js", "instcombine")


def test_life_and_same_bytes(space):
    lesson = TESTS.parent / "docs/lessons/Speculation.java"
    explore(space, lesson, "--run")
    first = data_of(space, "lives")
    drive(space, "life.js")
    explore(space, lesson, "--run")
    second = data_of(space, "lives")
    # On a busy machine the extra time may end sooner.
    assert first[:len(second)] == second[:len(first)]


def test_sources_from_archives(space):
    explore(space, "java.util.BitSet", "--method", "BitSet.isEmpty")
    drive(space, "sources.js", "return wordsInUse == 0;")
    with zipfile.ZipFile(space.folder / "tally-1.0.jar", "w") as jar:
        jar.write(javac([TALLY], space.folder / "classes") / "Tally.class", "Tally.class")
    with zipfile.ZipFile(space.folder / "tally-1.0-sources.jar", "w") as jar:
        jar.write(TALLY, "Tally.java")
    explore(space, "tally-1.0.jar")
    drive(space, "sources.js", "long total = 0;")


def test_run_shows_prompts_and_ends_an_endless_loop(space):
    source = space.write("Ask.java", """public class Ask { public static void main(String[] none) throws Exception {
        System.out.print("Your name?\\n");
        System.out.println(System.in.read());
        while (true) System.out.print("");
    } }""")
    with start(space, source, "--run", "-o", "page.html") as running:
        running.until("Your name")
        running.tell("A")
        running.finish().succeeded()
    trace = data_of(space, "trace")
    assert trace["truncated"] and trace["steps"] == 1000
    assert "".join(event["text"] for event in trace["events"] if event["kind"] == "output") == "Your name?\n65\n"


def test_interrupt_keeps_what_was_recorded(space):
    source = space.write("Spin.java", """public class Spin { static void once() {}
        public static void main(String[] none) { once(); System.out.println("spinning"); while (true) {} } }""")
    command = [space.build.jaot, "explore", source, "--run", "--method", "once", "-o", "page.html"]
    with Running("env", "--default-signal=INT", "setsid", *command, cwd=space.folder) as running:
        running.until("spinning")
        os.killpg(running.process.pid, signal.SIGINT)
        running.finish().succeeded()
    assert data_of(space, "trace")["steps"] == 1


def test_serve(space):
    source = space.write("Tally.java", TALLY.read_bytes())
    with start(space, "--serve", source.name) as running:
        address = re.search(r"http://127.0.0.1:(\d+)(/\S+)", running.until(r"http://\S+\n"))

        def status(path, method="GET", **headers):
            connection = http.client.HTTPConnection("127.0.0.1", int(address[1]))
            connection.request(method, path, headers=headers)
            return connection.getresponse().status

        assert status(address[2]) == 200
        assert {status("/"), status(address[2] + "Tally.java"), status(address[2] + "../Tally.java"),
                status(address[2], "POST"), status(address[2], Host=f"example.invalid:{address[1]}")} == {404}
        assert_refused(space.jaot("explore", "--serve", source, "--port", address[1]), f"port {address[1]}")
        space.run("node", BROWSER / "serve.js", address[0]).succeeded()


def test_large_differences(space):
    space.run("node", BROWSER / "difference.js").succeeded()
    sums = "".join(f"x = x * 4 + (y ^ {number}) + 0 * y; if (x == {number}) y = y * 2 - x;\n" for number in range(450))
    explore(space, space.write("Long.java", f"class Long {{ static int mix(int x, int y) {{\n{sums}return x; }} }}"))
    drive(space, "largePass.js")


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
    no_main = space.jaot("explore", "java.util.BitSet", "--method", "isEmpty", "-o", "page.html", "--run")
    assert no_main.status == 1 and "Main method not found" in no_main.stdout and "no step" in no_main.stderr, no_main
    assert_refused(space.jaot("explore", source, "-o", "page.html", "--port", "80"), "needs --serve")
    assert_refused(space.jaot("explore", source, "--serve", "--port", "65536"), "65536")
    assert_refused(space.jaot("explore", "Missing.java", "--serve"), "Missing.java")
    assert_refused(space.jaot("explore", source, "-o", "page.html", "--compare", "Missing.java"), "Missing.java")
    assert_refused(space.jaot("explore", source, "-o", "page.html", "--compare-passes", "no-such"), "no-such")
    assert source.read_bytes() == TALLY.read_bytes()
