"""test/programs: each program must print what it prints on `java`, and exit as it does there, in every mode.

`// options: ...` gives VM options for both VMs. `// stress: N` sets how many allocations pass between collections in
the stress mode, for a program that allocates very little or very much. A program in a folder named after a
release needs that release or a later one, and `// last release: N` marks one that uses what later releases lack.
The modes with forced hot code take long, so unless they are asked for they run only programs marked `// hot: always`.
The same goes for `// wide: always`.
"""
import difflib
import itertools
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Iterable, Iterator, Sequence

from .tools import TESTS, Build, Jdk, Once, Outcome, Test, directives, run


@dataclass(frozen=True)
class Mode:
    options: Sequence[str] = ()
    # The program runs as an executable.
    is_built: bool = False
    # The heap is collected every few thousand allocations.
    collects_often: bool = False
    # It runs when no mode is asked for.
    is_usual: bool = True
    # It belongs to the quick set, which CI runs with checks on.
    is_quick: bool = True


# A new mode needs only a row here.
MODES = {
    "interp": Mode(["-Xint"]),
    "jit": Mode(),
    "comp": Mode(["-Xcomp"]),
    "stress": Mode(["-XX:+VerifyHeap"], collects_often=True),
    "marking": Mode(["-XX:+StressMarking", "-XX:+VerifyHeap"], collects_often=True, is_usual=False),
    "wide": Mode(["-XX:ObjectAlignmentInBytes=32", "-XX:+VerifyHeap"], is_usual=False, is_quick=False),
    "hot-wide": Mode(["-XX:+ForceHotCode", "-XX:ObjectAlignmentInBytes=16"], is_usual=False, is_quick=False),
    "aot": Mode(is_built=True),
    "baseline": Mode(["-XX:+ForceBaselineCode"]),
    "baseline-stress": Mode(["-XX:+ForceBaselineCode", "-XX:+VerifyHeap"], collects_often=True, is_usual=False),
    "hot": Mode(["-XX:+ForceHotCode"], is_usual=False, is_quick=False),
    "hot-stress": Mode(["-XX:+ForceHotCode", "-XX:+VerifyHeap"], collects_often=True, is_usual=False, is_quick=False),
    "withdrawal": Mode(["-Xcomp", "-XX:+StressWithdrawal"], is_usual=False),
    "aot-withdrawal": Mode(["-XX:+StressWithdrawal"], is_built=True, is_usual=False),
    "hot-withdrawal": Mode(["-XX:+ForceHotCode", "-XX:+StressWithdrawal"], is_usual=False, is_quick=False),
}
STRESS_INTERVAL = "5000"
LATER_RELEASES = [21, 25]

# All programs go through this one main class, so that one executable serves them all.
DISPATCHER = """public class AllPrograms {
    public static void main(String[] arguments) throws Throwable {
        switch (arguments[0]) {
%s
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }
}
"""


def options_of(source: Path) -> list[str]:
    return [word for line in directives(source, "options") for word in line]


class Programs:
    def __init__(self, build: Build, name: str, sources: list[Path], release: int = 0) -> None:
        self.build = build
        self.name = name
        self.jdk = Once(lambda: Jdk.of_release(release) if release else Jdk())
        self.sources = sources
        self.run_numbers = itertools.count()
        self.classes = Once(self.compile)
        self.executable = Once(self.build_executable)
        self.expected = {source: Once(partial(self.run_on_java, source)) for source in sources}

    @property
    def env(self) -> dict[str, str]:
        # The library made from test/native lies there.
        return {**self.jdk().env, "LD_LIBRARY_PATH": str(self.build.root / "lib")}

    def compile(self) -> Path:
        folder = self.build.folder(self.name)
        cases = (f'            case "{each.stem}" -> {each.stem}.main(new String[0]);' for each in self.sources)
        dispatcher = folder / "AllPrograms.java"
        dispatcher.write_text(DISPATCHER % "\n".join(cases))
        options = {word for source in self.sources for word in options_of(source)}
        exports = sorted(word for word in options if word.startswith("--add-exports="))
        return self.jdk().javac([dispatcher, *self.sources], folder / "classes", exports)

    def build_executable(self) -> Path:
        executable = self.classes().with_name("all-programs")
        run(self.build.jaot, "build", "-cp", self.classes(), "AllPrograms", "-o", executable, env=self.env).succeeded()
        return executable

    def run_on_java(self, source: Path) -> Outcome:
        # HotSpot's top tier drops stack traces, and miscompiles a var handle's update of a byte in some runs.
        return run(self.jdk().tool("java"), "-XX:TieredStopAtLevel=1", *options_of(source), "-cp", self.classes(),
                   "AllPrograms", source.stem, cwd=self.build.folder(f"{self.name}/{source.stem}/java"), env=self.env)

    def run_on_jaot(self, source: Path, name: str) -> Outcome:
        mode = MODES[name]
        options = [*mode.options, *options_of(source)]
        if mode.collects_often:
            chosen = directives(source, "stress")
            options.append(f"-XX:GCStressInterval={chosen[0][0] if chosen else STRESS_INTERVAL}")
        folder = self.build.folder(f"{self.name}/{source.stem}/{name}-{next(self.run_numbers)}")
        if mode.is_built:
            return run(self.executable(), source.stem, cwd=folder, env={**self.env, "JAOT_OPTIONS": " ".join(options)})
        return run(self.build.jaot, "run", *options, "-cp", self.classes(), "AllPrograms", source.stem, cwd=folder,
                   env=self.env)

    def check(self, source: Path, mode: str) -> None:
        expected = self.expected[source]()
        assert expected.stdout, f"the program prints nothing on java:\n{expected}"
        actual = self.run_on_jaot(source, mode)
        difference = list(difflib.unified_diff(expected.stdout.splitlines(), actual.stdout.splitlines(), "java", "jaot",
                                               lineterm="", n=1))
        assert (actual.stdout, actual.status) == (expected.stdout, expected.status), "\n".join(
            [f"$ {actual.command}", *difference[:40], actual.stderr[-2000:],
             f"[exit {actual.status}; on java {expected.status}]"])

    def tests(self, modes: Iterable[str], has_quick: bool = False) -> Iterator[Test]:
        for mode in modes:
            for source in self.sources:
                is_usual = MODES[mode].is_usual or (mode in ("hot", "wide") and bool(directives(source, mode)))
                yield Test(f"{self.name}/{source.stem}:{mode}", partial(self.check, source, mode), is_usual,
                           is_quick=has_quick and MODES[mode].is_quick)


def sources_in(*folders: str) -> list[Path]:
    return [source for folder in folders for source in sorted((TESTS / "programs" / folder).glob("*.java"))]


def tests(build: Build) -> Iterator[Test]:
    yield from Programs(build, "programs", sources_in(".")).tests(MODES, has_quick=True)
    for release in LATER_RELEASES:
        newer = sources_in(*(str(each) for each in LATER_RELEASES if each <= release))
        yield from Programs(build, f"programs-of-{release}", newer, release).tests(
            MODES, has_quick=release == LATER_RELEASES[-1])
        older = [source for source in sources_in(".")
                 if all(release <= int(last) for last, in directives(source, "last release"))]
        yield from Programs(build, f"programs-on-{release}", older, release).tests(
            ["jit", "hot", "hot-stress", "withdrawal", "hot-withdrawal"])
