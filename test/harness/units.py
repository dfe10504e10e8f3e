"""test/unit: the doctest cases."""
from functools import partial
from pathlib import Path
from typing import Iterator

from .tools import Build, Test, run


def check(program: Path, number: int) -> None:
    run(program, f"--first={number}", f"--last={number}").succeeded()


def cases_of(program: Path) -> Iterator[Test]:
    if not program.exists():
        # It fails only if it is among the tests chosen.
        yield Test(f"unit/{program.name}", partial(check, program, 1))
        return
    listing = run(program, "--list-test-cases").succeeded().stdout.splitlines()
    names = [line for line in listing if not line.startswith(("[doctest]", "====="))]
    for number, name in enumerate(names, 1):
        yield Test(f"unit/{name}", partial(check, program, number))


def tests(build: Build) -> Iterator[Test]:
    for name in ("jaot-unit-tests", "jaot-runtime-tests"):
        yield from cases_of(build.root / "bin" / name)
