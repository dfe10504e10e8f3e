"""What the tests of the JDK's tools share."""
import re
from functools import cache

from harness.tools import TESTS, Jdk

SOURCES = TESTS / "cli/java/tools"


@cache
def every_jdk():
    return Jdk(), Jdk.of_release(21), Jdk.of_release(25)


def source_of(name):
    return (SOURCES / f"{name}.java").read_text()


def compile_program(space, *names):
    return space.compile("classes", {f"{name}.java": source_of(name) for name in names})


def build_program(space, main, *options, jdk=Jdk()):
    """Makes ./app from the folder of classes."""
    space.jaot("build", *options, "-cp", "classes", main, "-o", "app", env=jdk.env).succeeded()


def use(space, jdk, tool, *words):
    """Runs one of the JDK's own tools on HotSpot."""
    return space.run(jdk.tool(tool), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", *words)


def assert_has(text, *patterns):
    for pattern in patterns:
        assert re.search(pattern, text, re.MULTILINE), f"no {pattern!r} in:\n{text[:6000]}"
