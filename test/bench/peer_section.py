"""The section peers: Closure Compiler as jaot's executable, beside its makers' Native Image build of the same jar."""
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

from harness.tools import Word

from . import npm, rows
from .measuring import Command, Cost, start_up_time
from .subjects import Bench, Subject
from .workloads import Workload

VERSION = "20261109.0.0"
LODASH = "lodash@4.17.21"


@dataclass(frozen=True)
class Input:
    package: str
    path: str
    options: Sequence[str] = ()


# Without an input, the compiler only prints its version.
INPUTS: dict[str, Optional[Input]] = {"version": None,
                                      "debounce": Input(LODASH, "debounce.js", ["--env", "CUSTOM"]),
                                      "lodash": Input(LODASH, "lodash.js"),
                                      "tsc": Input("typescript@2.0.10", "lib/tsc.js")}


class PublishedJar(Workload):
    """A program that runs as its makers packed it, from the one jar of its class path."""

    def pack(self, scratch: Path, edited: bool = False) -> list[Word]:
        return ["-jar", *self.classpath]


def release_for(asked: int) -> int:
    """The jar needs 21. In place of an earlier release it gets that of the Native Image build."""
    return asked if asked >= 21 else 25


def peers(bench: Bench, names: Sequence[str]) -> None:
    jar = npm.unpacked(bench.build, f"google-closure-compiler-java@{VERSION}") / "compiler.jar"
    native_image = npm.unpacked(bench.build, f"google-closure-compiler-linux@{VERSION}") / "compiler"
    folder = bench.scratch / "inputs/closure"
    folder.mkdir(parents=True)
    subject = Subject(bench, PublishedJar(folder, main="", classpath=[str(jar)]))
    subject.add(rows.BUILD_CLOSURE, subject.build_afresh().time)
    for name in names:
        arguments = ["--version"]
        if source := INPUTS[name]:
            shutil.copy(npm.unpacked(bench.build, source.package) / source.path, folder)
            arguments = ["-O", "SIMPLE", "-W", "QUIET", *source.options, "--js", Path(source.path).name]
        commands = [subject.java(arguments), Command([native_image, *arguments]), subject.native(arguments)]
        costs = subject.race(*commands)
        if not source:
            costs = [Cost(start_up_time(command, subject.scratch), cost.memory)
                     for command, cost in zip(commands, costs)]
        java, peer, ours = costs
        bench.table.add_costs(rows.CLOSURE[name], name, ours, peer, java)
