"""test/ir: each `// RUN: ARGUMENTS` line is given to `jaot ir`, and FileCheck reads what they print, in order."""
from functools import partial
from pathlib import Path
from typing import Iterator

from .tools import TESTS, Build, Once, Test, directives, javac, run


def check(build: Build, classes: Once[Path], source: Path) -> None:
    runs = directives(source, "RUN")
    assert runs, f"{source} has no RUN line"
    printed = [run(build.jaot, "ir", "-cp", classes(), *arguments).succeeded() for arguments in runs]
    matched = run("FileCheck-22", "--dump-input=never", source, stdin="".join(each.stdout for each in printed))
    assert matched.status == 0, "\n".join([*(f"$ {each.command}" for each in printed), matched.stderr])


def tests(build: Build) -> Iterator[Test]:
    sources = sorted((TESTS / "ir").glob("*.java"))
    classes = Once(lambda: javac(sources, build.folder("ir")))
    for source in sources:
        yield Test(f"ir/{source.stem}", partial(check, build, classes, source))
