"""An executable is an ordinary ELF file of a bounded size, which says what it holds."""
import hashlib
import json
import os
import re
import shutil

from harness.cli import assert_refused
from harness.tools import TESTS, jdk_tool

MB = 2 ** 20


def build_shipped(space, *options, name="app", **settings):
    return space.jaot("build", *options, "-cp", space.classes, "Shipped", "-o", name, **settings).succeeded()


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def test_sizes_of_hello(space):
    space.write("Hello.java", 'class Hello { public static void main(String[] a) { System.out.println("hi"); } }')
    space.run(jdk_tool("javac"), "-d", "classes", "Hello.java").succeeded()
    for options, limit in ([], 61 * MB), (["--small"], 18 * MB):
        space.jaot("build", *options, "-cp", "classes", "Hello").succeeded()
        assert space.run("./Hello").stdout == "hi\n"
        assert (space.folder / "Hello").stat().st_size <= limit


def test_same_bytes_from_any_folder_cache_or_time(space):
    first = space.jar("one/app.jar", {"Main-Class": "Probe", "Class-Path": "lib/data.jar"})
    space.jar("one/lib/data.jar", {}, {"name": "data\n"}, with_classes=False)
    second = shutil.copytree(first.parent, space.folder / "another place/two")
    os.utime(second / "app.jar", (0, 0))
    elsewhere = {"XDG_CACHE_HOME": str(space.prepared_cache()), "TZ": "Asia/Tokyo", "LC_ALL": "C", "HOME": "/none"}
    for options in [], ["--small"]:
        space.jaot("build", *options, first, "-o", "first").succeeded()
        space.jaot("build", *options, "app.jar", "-o", "second", cwd=second, env=elsewhere).succeeded()
        assert digest(space.folder / "first") == digest(second / "second"), options


def test_survives_strip_renaming_and_a_link(space):
    expected = space.run(space.probe(), "library").succeeded().stdout
    stripped = space.run("strip", "-o", "renamed", space.probe()).succeeded()
    assert not stripped.stderr, str(stripped)
    assert (space.folder / "renamed").stat().st_size < space.probe().stat().st_size
    os.symlink("renamed", space.folder / "link")
    assert space.run("./link", "library").stdout == expected
    checked = space.run("readelf", "--all", "--debug-dump=info,line", space.probe()).succeeded()
    assert not checked.stderr, checked.stderr[:2000]


def test_executable_that_was_cut_short_says_so(space):
    space.write("short", space.probe().read_bytes()[:-30 * MB]).chmod(0o755)
    assert_refused(space.run("./short", "arguments"), "cut short")


def test_gdb_shows_java_frames_with_files_and_lines(space):
    build_shipped(space, "--no-jit")
    lines = (TESTS / "cli/java/Shipped.java").read_text().splitlines()
    inner, outer = (1 + next(number for number, line in enumerate(lines) if text in line)
                    for text in ("// the innermost line", '"deep" ->'))
    shown = space.run("gdb", "-nx", "-batch", "-ex", f"break Shipped.java:{inner}", "-ex", "run", "-ex", "backtrace",
                      "--args", "./app", "deep", "3").stdout
    assert re.search(rf"^#0 .*Shipped.descend.* at (\S*/)?Shipped.java:{inner}$", shown, re.MULTILINE), shown
    assert re.search(rf"^#[1-9] .*Shipped.main.* at (\S*/)?Shipped.java:{outer}$", shown, re.MULTILINE), shown


def test_every_line_starts_at_an_instruction(space):
    code = space.run("objdump", "--disassemble=Probe.main", "--no-show-raw-insn", space.probe()).succeeded().stdout
    starts = {int(address, 16) for address in re.findall(r"^ *([0-9a-f]+):\t", code, re.MULTILINE)}
    table = space.run("readelf", "--debug-dump=decodedline", "--wide", space.probe()).succeeded().stdout
    first, last = min(starts), max(starts)
    rows = {row for address in re.findall(r" 0x([0-9a-f]+)", table) if first <= (row := int(address, 16)) <= last}
    assert len(rows) > 10 and rows <= starts, sorted(map(hex, rows - starts))


def test_compiled_methods_have_symbols(space):
    symbols = space.run("nm", space.probe()).succeeded().stdout
    assert " T Probe.main\n" in symbols and " T java.lang.String.hashCode\n" in symbols


def test_javac_knows_earlier_releases(space):
    source = space.write("Earlier.java", """public class Earlier { public static void main(String[] releases) {
        for (String release : releases)
            System.out.println(javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "--release", release, "-Xlint:-options", "-d", "out", "Blank.java"));
    } }""")
    space.write("Blank.java", "class Blank { boolean test(String text) { return text.isBlank(); } }")
    space.run(jdk_tool("javac"), "-d", "classes", source).succeeded()
    space.jaot("build", "--no-jit", "-cp", "classes", "Earlier").succeeded()
    outcome = space.run("./Earlier", "8", "10", "11").succeeded()
    assert outcome.stdout == "1\n1\n0\n" and "isBlank" in outcome.stderr, outcome


def test_report_page(space):
    jar = space.jar("<img src=x onerror=f>.jar", {"Main-Class": "Shipped"})
    printed = space.jaot("build", "--no-jit", "--report", "page.html", jar).succeeded().stderr
    size = jar.with_suffix("").stat().st_size
    space.run("node", TESTS / "browser/report.js", "page.html", size, printed).succeeded()


def test_sbom_is_valid_and_names_what_is_inside(space):
    pom = "#made by Maven\r\ngroupId=org.example\r\nartifactId=lib\r\nversion=1.2+b\r\n"
    library = space.jar("lib-1.2.jar", {}, {"META-INF/maven/org.example/lib/pom.properties": pom}, with_classes=False)
    jar = space.jar("app.jar", {"Main-Class": "Probe", "Class-Path": library.name, "Implementation-Version": "3"},
                    {"lib/nested.jar": library.read_bytes()})
    space.jaot("build", "--sbom", "sbom.json", jar).succeeded()
    space.run("node", TESTS / "cli/validate-sbom.js", "sbom.json").succeeded()
    sbom = json.loads((space.folder / "sbom.json").read_text())
    parts = {part["name"]: part for part in sbom["components"]}
    assert set(parts) == {"app", "lib", "OpenJDK", "jaot", "LLVM", "zlib", "Zstandard", "xxHash", "JSON for Modern C++",
                          "AsmJit", "GCC runtime libraries"}
    assert parts["lib"]["purl"] == "pkg:maven/org.example/lib@1.2%2Bb"
    for jar_part in parts["lib"], parts["app"]["components"][0]:
        assert jar_part["hashes"][0]["content"] == digest(library)
    assert parts["app"]["version"] == "3" and parts["OpenJDK"]["version"].startswith("17")
    assert sbom["metadata"]["component"]["hashes"][0]["content"] == digest(space.folder / "app")


def test_sbom_of_merged_and_nested_jars(space):
    def pom(name, separator="="):
        text = f"groupId{separator}example\nartifactId{separator}{name}\nversion{separator}1\n"
        return {f"META-INF/maven/example/{name}/pom.properties": text}

    inner = space.jar("inner.jar", {}, pom("inner", " : "), with_classes=False)
    middle = space.jar("middle.war", {}, {"inner.jar": inner.read_bytes()}, with_classes=False)
    space.jar("json-tool.jar", {"Implementation-Version": "9"}, {**pom("json"), "middle.war": middle.read_bytes()})
    space.write("conf/settings.txt", "")
    space.jaot("build", "--no-jit", "--sbom", "sbom.json", "-cp", "json-tool.jar:conf", "Probe").succeeded()
    space.run("node", TESTS / "cli/validate-sbom.js", "sbom.json").succeeded()
    tool, settings = json.loads((space.folder / "sbom.json").read_text())["components"][:2]
    assert (tool["name"], tool["version"], "purl" in tool) == ("json-tool", "9", False)
    merged, nested = tool["components"]
    assert merged["purl"] == "pkg:maven/example/json@1"
    assert nested["components"][0]["purl"] == "pkg:maven/example/inner@1"
    assert (settings["type"], settings["name"]) == ("file", "settings.txt")


def test_licence_notices(space):
    notices = space.run(space.probe(), env={"JAOT_OPTIONS": "--licenses"}).succeeded().stdout
    for text in "OpenJDK", "GNU General Public License", '"CLASSPATH" EXCEPTION', "LLVM Exceptions", "Zstandard":
        assert text.lower() in notices.lower(), text
    own = space.jaot("licenses").succeeded().stdout
    assert "LLVM Exceptions" in own and "libssl" in own and "was not found" not in own


def test_small_keeps_the_modules_that_are_named_and_advises_about_others(space):
    build_shipped(space, "--small")
    for arguments in ["logging"], ["format", "en-US"], ["charset", "UTF-16"]:
        ours, expected = space.run("./app", *arguments), space.java("-cp", space.classes, "Shipped", *arguments)
        assert (ours.stdout, ours.stderr) == (expected.succeeded().stdout, ""), str(ours)
    reaches = {"java.sql": ["load", "java.sql.Date"], "jdk.localedata": ["format", "de"],
               "jdk.charsets": ["charset", "x-MacGreek"]}
    for module, arguments in reaches.items():
        assert f"--add-modules {module}" in space.run("./app", *arguments).stderr, module
    build_shipped(space, "--small", "--add-modules", ",".join(reaches))
    for arguments in reaches.values():
        ours, expected = space.run("./app", *arguments), space.java("-cp", space.classes, "Shipped", *arguments)
        assert (ours.stdout, ours.stderr) == (expected.succeeded().stdout, ""), str(ours)


def test_small_refuses_an_unknown_module(space):
    assert_refused(space.jaot("build", "--small", "--add-modules", "java.slq", "-cp", space.classes, "Shipped"),
                   "java.slq", "java.sql")


def test_small_keeps_what_a_string_names(space):
    space.compile("classes", {"Main.java": """class Main { public static void main(String[] a) throws Exception {
        System.out.println(Class.forName("sun.misc.Signal") + " " + Class.forName("java.sql.Date")); } }"""})
    said = space.jaot("build", "--small", "--quiet", "-cp", "classes", "Main").succeeded().stderr
    assert "warning" in said and "whose names it computes" in said, said
    ours = space.run("./Main")
    assert (ours.stdout, ours.stderr) == ("class sun.misc.Signal class java.sql.Date\n", ""), str(ours)


def test_base_holds_what_programs_share(space):
    space.compile("classes", {"Hello.java": 'class Hello { public static void main(String[] a) { '
                                            'System.out.println("hi"); } }'})
    (space.folder / "other").mkdir()
    space.jaot("build", "--base", "other/jaot.base", "-cp", "classes", "Hello", "-o", "hello").succeeded()
    jar = space.jar("probe.jar", {"Main-Class": "Probe"}, {"data/greeting.txt": "hello\n"})
    space.jaot("build", "--base", "jaot.base", jar).succeeded()
    base = space.folder / "jaot.base"
    assert digest(base) == digest(space.folder / "other/jaot.base")
    assert (space.folder / "hello").stat().st_size < 5 * MB
    assert space.run(space.folder / "hello", cwd="/").stdout == "hi\n"
    expected = space.java("-jar", jar, "library").succeeded().stdout
    for options in "", "-Xshare:off", "-Xint":
        assert space.run("./probe", "library", env={"JAOT_OPTIONS": options}).stdout == expected, options

    os.truncate(base, base.stat().st_size - 1)
    assert_refused(space.run("./hello"), str(base), "is not the base")
    space.jaot("build", "--base", base, "--no-jit", "-cp", "classes", "Hello").succeeded()
    assert_refused(space.run("./hello"), str(base), "is not the base")
    base.unlink()
    assert_refused(space.run("./hello"), str(base), "No such file")
    assert_refused(space.jaot("build", "--base", base, "--small", "-cp", "classes", "Hello"), "--small", "--base")
