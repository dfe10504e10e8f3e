"""test/cli and test/integration: each function named test_* gets a Workspace, a folder of its own."""
import importlib
import re
import zipfile
from functools import partial
from pathlib import Path
from typing import Any, Callable, Iterator, Mapping, Union

from .tools import TESTS, Build, Once, Outcome, Running, Test, Word, javac, jdk_tool, run


class Fixtures:
    def __init__(self, build: Build, suite: str) -> None:
        self.build = build
        self.suite = suite
        sources = sorted((TESTS / "cli/java").glob("*.java"))
        self.classes = Once(lambda: javac(sources, build.folder(f"{suite}/classes")))
        self.probe = Once(self.build_probe)
        self.prepared_cache = Once(self.prepare_cache)

    def prepare_cache(self) -> Path:
        space = Workspace(self, "prepared-cache")
        space.jaot("prepare", env={"XDG_CACHE_HOME": str(space.folder)}).succeeded()
        return space.folder

    def build_probe(self) -> Path:
        space = Workspace(self, "probe")
        jar = space.jar("probe.jar", {"Main-Class": "Probe"}, {"data/greeting.txt": "hello from the jar\n"})
        space.jaot("build", jar, "-o", "probe").succeeded()
        jar.unlink()
        return space.folder / "probe"


class Workspace:
    def __init__(self, fixtures: Fixtures, name: str) -> None:
        self.build = fixtures.build
        self.folder = fixtures.build.folder(f"{fixtures.suite}/{name}")
        self.classes = fixtures.classes()
        # Gives the executable made from Probe, whose jar no longer exists.
        self.probe = fixtures.probe
        # Gives an XDG_CACHE_HOME that was empty until `jaot prepare`.
        self.prepared_cache = fixtures.prepared_cache

    def run(self, *words: Word, **settings: Any) -> Outcome:
        return run(*words, cwd=settings.pop("cwd", self.folder), **settings)

    def start(self, *words: Word, **settings: Any) -> Running:
        return Running(*words, cwd=self.folder, **settings)

    def jaot(self, *words: Word, **settings: Any) -> Outcome:
        return self.run(self.build.jaot, *words, **settings)

    def java(self, *words: Word, **settings: Any) -> Outcome:
        return self.run(jdk_tool("java"), *words, **settings)

    def write(self, name: str, contents: Union[str, bytes]) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def compile(self, name: str, sources: Mapping[str, str], *options: str) -> dict[str, bytes]:
        """Gives the class files, which are also left in the folder of this name."""
        paths = [self.write(f"{name}-sources/{file}", text) for file, text in sources.items()]
        classes = javac(paths, self.folder / name, options)
        return {str(each.relative_to(classes)): each.read_bytes() for each in sorted(classes.rglob("*.class"))}

    def jar(self, name: str, manifest: Mapping[str, str] = {}, files: Mapping[str, Union[str, bytes]] = {},
            with_classes: bool = True) -> Path:
        path = self.write(name, b"")
        classes = {each.name: each.read_bytes() for each in self.classes.glob("*.class") if with_classes}
        lines = "".join(f"{key}: {value}\n" for key, value in {"Manifest-Version": "1.0", **manifest}.items())
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as jar:
            jar.writestr("META-INF/MANIFEST.MF", lines)
            for entry, contents in [*classes.items(), *files.items()]:
                jar.writestr(entry, contents)
        return path


def assert_refused(outcome: Outcome, *named: str) -> None:
    """The command failed cleanly, with a message that has each of these in it."""
    assert outcome.status == 1 and not outcome.stdout, str(outcome)
    assert all(text in outcome.stderr for text in named), f"expected {named} in:\n{outcome}"


def assert_same(actual: Outcome, expected: Outcome) -> None:
    assert expected.stdout, str(expected)
    assert (actual.stdout, actual.status) == (expected.stdout, expected.status), f"{actual}\nbut:\n{expected}"


def without_baseline_log(outcome: Outcome) -> str:
    """The output, less what -XX:+PrintCompilation says of the code that needs no LLVM."""
    return re.sub(r"^compiled \S+ \(baseline, \d+ bytes\)\n", "", outcome.stdout, flags=re.MULTILINE)


def check(fixtures: Fixtures, name: str, function: Callable[[Workspace], None]) -> None:
    function(Workspace(fixtures, name))


def tests(build: Build, suite: str = "cli") -> Iterator[Test]:
    fixtures = Fixtures(build, suite)
    for source in sorted((TESTS / suite).glob("test_*.py")):
        for name, function in vars(importlib.import_module(f"{suite}.{source.stem}")).items():
            if name.startswith("test_"):
                title = f"{source.stem.removeprefix('test_')}/{name.removeprefix('test_')}"
                yield Test(f"{suite}/{title}", partial(check, fixtures, title, function))
