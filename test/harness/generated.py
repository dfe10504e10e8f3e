"""test/random: one small batch of generated programs."""
from functools import partial
from typing import Iterator

from .tools import TESTS, Build, Test, run


def check(build: Build) -> None:
    run(TESTS / "random/run", "--build", build.root, "--count", "60").succeeded()


def tests(build: Build) -> Iterator[Test]:
    yield Test("random/batch", partial(check, build))
