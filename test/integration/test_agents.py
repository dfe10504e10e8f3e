"""Other people's agents and readers, in Debian's builds."""
import zipfile

from cli.tooling import compile_program, use
from harness.cli import assert_same
from harness.tools import TESTS, Jdk

LANG = "commons-lang3"
BYTE_BUDDY = "byte-buddy", "byte-buddy-agent"
HEAP_READER = "/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar"


def jars(*names):
    return ":".join(f"/usr/share/java/{name}.jar" for name in names)


def program(space, name, libraries, *options):
    """The words that launch it."""
    source = (TESTS / f"integration/java/{name}.java").read_text()
    space.compile(name, {f"{name}.java": source}, "-cp", libraries, *options)
    return "-cp", f"{name}:{libraries}", name


def each_way(space, launch, options=(), arguments=()):
    """The outcomes on HotSpot, under jaot run and of the executable ./app."""
    yield space.java(*options, *launch, *arguments).succeeded()
    yield space.jaot("run", *options, *launch, *arguments)
    yield space.run("./app", *arguments, env={"JAOT_OPTIONS": " ".join(options)})


def assert_all_print(outcomes, printed):
    expected, *others = outcomes
    assert expected.stdout == printed, str(expected)
    for outcome in others:
        assert_same(outcome, expected)


def test_jacoco(space):
    zipfile.ZipFile(jars("org.jacoco.agent")).extract("jacocoagent.jar", space.folder)
    report = program(space, "Coverage", jars("org.jacoco.core", "asm-all"))
    launch = program(space, "Covered", jars(LANG))
    space.jaot("build", *launch, "-o", "app").succeeded()
    expected, *others = (outcome.succeeded().stdout + space.java(*report, "jacoco.exec", jars(LANG)).succeeded().stdout
                         for outcome in each_way(space, launch, ["-javaagent:jacocoagent.jar=append=false"]))
    assert "lang3/math/NumberUtils Counter" in expected and others == [expected, expected], others


def test_byte_buddy(space):
    launch = program(space, "Advised", jars(LANG, *BYTE_BUDDY))
    space.jar("agent.jar", {"Premain-Class": "Advised", "Can-Retransform-Classes": "true"}, with_classes=False)
    space.jaot("build", *launch, "-o", "app").succeeded()
    assert_all_print(each_way(space, launch, ["-javaagent:agent.jar"]), "5000000\n5000000\n")
    assert_all_print(each_way(space, launch, arguments=["attach"]), "4000000\n5000000\n")


def test_inline_mocks(space):
    # This Mockito cannot read a class that has nest mates.
    launch = program(space, "Mocking", jars("mockito-core", "objenesis", *BYTE_BUDDY), "--release", "8")
    space.write("Mocking/mockito-extensions/org.mockito.plugins.MockMaker", "mock-maker-inline")
    space.jaot("build", *launch, "-o", "app").succeeded()
    assert_all_print(each_way(space, launch), "42 0 3 9\n")


def test_visualvm_reads_heap_dumps(space):
    reader = program(space, "DumpReader", HEAP_READER)
    compile_program(space, "Watched")
    space.jaot("build", "-cp", "classes", "Watched", "-o", "app").succeeded()

    def facts(name, *command):
        with space.start(*command) as watched:
            watched.until("ready\n")
            use(space, Jdk(), "jmap", f"-dump:live,file={name}", watched.pid).succeeded()
        return space.java(*reader, name).succeeded().stdout

    expected = facts("java.hprof", Jdk().tool("java"), "-cp", "classes", "Watched")
    assert "1234 orders, retained: true" in expected, expected[-2000:]
    found = facts("jaot.hprof", "./app")
    assert found == expected, set(found.splitlines()) ^ set(expected.splitlines())
