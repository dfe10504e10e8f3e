"""Whatever `java -jar` accepts, `run` and `build` accept, with the same result."""
import io
import warnings
import zipfile

from harness.cli import assert_refused, assert_same
from harness.tools import javac, jdk_tool

MAIN = {"Main-Class": "HotLoop"}


def assert_all_agree(space, jar, *arguments):
    expected = space.java("-jar", jar, *arguments).succeeded()
    assert_same(space.jaot("run", "-jar", jar, *arguments), expected)
    space.jaot("build", jar, "-o", "app").succeeded()
    assert_same(space.run(space.folder / "app", *arguments), expected)
    (space.folder / "app").unlink()
    return expected.stdout


def zipped(*entries):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate name")
        for name, contents in entries:
            archive.writestr(name, contents)
    return data.getvalue()


def thing(space, text):
    """The class a.Thing, which prints as this text."""
    source = space.write(f"{text}/Thing.java",
                         f'package a; public class Thing {{ public String toString() {{ return "{text}"; }} }}')
    return (javac([source], source.parent) / "a/Thing.class").read_bytes()


def probe_classes(space):
    return [(each.name, each.read_bytes()) for each in space.classes.glob("Probe*.class")]


def test_odd_name_and_a_script_in_front(space):
    plain = space.jar("plain.jar", {"Main-Class": "Probe"}, {"na\u00efve #1.txt": "found\n"}).read_bytes()
    jar = space.write("d\u00e9j\u00e0 vu 100%/tool #1", b'#!/bin/sh\nexec java -jar "$0" "$@"\n' + plain)
    assert assert_all_agree(space, jar, "resources", "na\u00efve #1.txt") == "found\n"


def test_zip64_with_many_entries(space):
    jar = space.jar("many.jar", {"Main-Class": "Probe"}, {f"r/{number}": f"{number}\n" for number in range(70_000)})
    assert assert_all_agree(space, jar, "resources", "r/69999") == "69999\n"


def test_duplicates_junk_and_misplaced_classes(space):
    first, second = thing(space, "first"), thing(space, "second")
    too_new = first[:6] + b"\0\x63" + first[8:]
    jar = space.write("messy.jar", zipped(
        ("META-INF/MANIFEST.MF", "Main-Class: Probe\n"), *probe_classes(space), ("a/Thing.class", first),
        ("a/Thing.class", second), ("BOOT-INF/classes/a/Thing.class", first), ("Junk.class", "not a class"),
        ("Empty.class", ""), ("Cut.class", first[:40]), ("New.class", too_new), ("java/lang/String.class", first),
        ("__MACOSX/._Probe.class", "\0\5\26\7"), ("folder.class/", ""), ("../Up.class", first)))
    assert_all_agree(space, jar, "load", "a.Thing", "BOOT-INF.classes.a.Thing", "Junk", "Empty", "Cut", "New")


def test_manifest_as_typed(space):
    manifest = ("manifest-version: 1.0\r\nMAIN-CLASS: Pr\r\n obe \r\nImplementation-Version: whole\r\n\r\n"
                "Name: a/\r\nimplementation-version: of the\r\n  package\r\n")
    jar = space.write("typed.jar", zipped(*probe_classes(space), ("a/Thing.class", thing(space, "thing")),
                                          ("meta-inf/manifest.mf", manifest)))
    expected = space.java("-cp", jar, "Probe", "package", "a.Thing")
    assert expected.stdout == "of the package\n", str(expected)
    space.jaot("build", "-cp", jar, "Probe", "-o", "app").succeeded()
    assert_same(space.run(space.folder / "app", "package", "a.Thing"), expected)
    jar = space.write("typed.jar", zipped(("META-INF/MANIFEST.MF", manifest), *probe_classes(space)))
    assert_all_agree(space, jar, "arguments", "x")


def test_multi_release(space):
    files = {"a/Thing.class": thing(space, "old"), "META-INF/versions/11/a/Thing.class": thing(space, "eleven"),
             "META-INF/versions/21/a/Thing.class": "too new to read"}
    for value, chosen in (("true", "eleven\n"), ("false", "old\n")):
        jar = space.jar("versions.jar", {"Main-Class": "Probe", "Multi-Release": value}, files)
        assert assert_all_agree(space, jar, "load", "a.Thing") == chosen


def test_broken_jar_in_class_path_attribute(space):
    space.write("broken.jar", "PK and no more")
    space.write("last.jar", zipped(("META-INF/MANIFEST.MF", "Class-Path: app.jar\n"), ("name", "last\n")))
    jar = space.jar("app.jar", {"Main-Class": "Probe", "Class-Path": "broken.jar last.jar"})
    assert assert_all_agree(space, jar, "resources", "name") == "last\n"


def test_signed(space):
    jar = space.jar("signed.jar", {"Main-Class": "Probe"}, {"a/Thing.class": thing(space, "signed")})
    store = ["-keystore", "keys.p12", "-storepass", "changeit"]
    space.run(jdk_tool("keytool"), "-genkeypair", "-keyalg", "EC", "-alias", "me", "-dname", "CN=Tester",
              *store).succeeded()
    space.run(jdk_tool("jarsigner"), *store, jar, "me").succeeded()
    assert assert_all_agree(space, jar, "signers") == "true\n"
    said = space.jaot("build", "--no-jit", jar, "-o", "counted").succeeded().stderr
    assert f": {len(list(space.classes.glob('*.class'))) + 1} classes" in said, said
    with zipfile.ZipFile(jar) as signed:
        entries = {name: signed.read(name) for name in signed.namelist()}
    forged = space.write("forged.jar", zipped(*{**entries, "a/Thing.class": thing(space, "forged")}.items()))
    assert assert_all_agree(space, forged, "load", "a.Thing") == "java.lang.SecurityException\n"


def test_nested_jar_behind_its_own_loader(space):
    inner = zipped(("a/Thing.class", thing(space, "nested")))
    assert assert_all_agree(space, space.jar("outer.jar", {"Main-Class": "Probe"}, {"lib/inner.jar": inner}),
                            "nested") == "nested\n"


def test_classes_that_unpack_past_the_limit(space):
    block = bytes(64 << 20)
    jar = space.jar("bomb.jar", MAIN, {f"Big{number}.class": block for number in range(9)})
    assert_refused(space.jaot("build", jar, "-o", "app"), "bomb.jar", "more than 512 MB")


def test_jar_with_a_malformed_manifest_still_has_its_resources(space):
    space.write("data.jar", zipped(("META-INF/MANIFEST.MF", "\ufeffManifest-Version: 1.0\n"), ("name", "found\n"),
                                   ("a/Thing.class", thing(space, "thing"))))
    jar = space.jar("app.jar", {"Main-Class": "Probe", "Class-Path": "data.jar"})
    space.jaot("build", jar, "-o", "app").succeeded()
    for arguments in ["resources", "name"], ["load", "a.Thing"]:
        assert_same(space.run("./app", *arguments), space.java("-jar", jar, *arguments))


def test_metadata_past_its_limits(space):
    space.jar("manifest.jar", {**MAIN, "Filler": "x\n " * 6_000_000})
    assert_refused(space.jaot("run", "-jar", "manifest.jar"), "manifest.jar", "limit of 16000000 bytes")
    assert_refused(space.jaot("build", "manifest.jar"), "manifest.jar", "limit of 16000000 bytes")
    space.jar("path.jar", {**MAIN, "Class-Path": "a\n  " * 600_000})
    assert_refused(space.jaot("build", "path.jar"), "path.jar", "Class-Path is longer")
    space.jar("pom.jar", MAIN, {"META-INF/maven/a/b/pom.properties": "\n" * 100_000})
    assert_refused(space.jaot("build", "--sbom", "sbom.json", "pom.jar"), "pom.properties is larger")
    nested = zipped()
    for _ in range(10):
        nested = zipped(("a.jar", nested))
    space.jar("deep.jar", MAIN, {"a.jar": nested})
    assert_refused(space.jaot("build", "--sbom", "sbom.json", "deep.jar"), "nested more than 8 deep")


def test_argument_file_as_the_value_of_an_option(space):
    space.write("opens", "java.base/java.lang=ALL-UNNAMED -cp")
    words = ["-Xint", "--add-opens", "@opens", space.classes, "Probe", "opens"]
    assert_same(space.jaot("run", *words), space.java(*words).succeeded())
