"""Builds a workload, and runs it on jaot and its rivals."""
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Sequence

from harness.tools import Build, Jdk, Word

from . import rows
from .figures import Figure
from .measuring import Command, Cost, measure, median
from .table import Table
from .workloads import KERNELS, Workload

TUNED = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
DEFAULT_RELEASE = 17
# The release with foreign functions and the AOT cache.
FEATURES_RELEASE = 25


@dataclass(frozen=True)
class Bench:
    build: Build
    scratch: Path
    cache: Path
    runs: int
    # Of load on a service.
    rounds: int
    release: int
    table: Table

    @property
    def jdk(self) -> Jdk:
        return Jdk() if self.release == DEFAULT_RELEASE else Jdk.of_release(self.release)

    def jaot(self, *words: Word) -> Command:
        return Command([self.build.jaot, *words], {"XDG_CACHE_HOME": str(self.cache), **self.jdk.env})

    def forget_code(self) -> None:
        for kind in "code", "notes", "programs":
            shutil.rmtree(self.cache / "jaot" / kind, ignore_errors=True)

    def prepare(self) -> None:
        """Makes the base image and compresses the JDK. That is measured if the cache is new."""
        is_new = not self.cache.exists()
        for row, command in ((rows.BASE_IMAGE, self.jaot("run", "--dry-run", *KERNELS.pack(self.scratch / "kernels"))),
                             (rows.PACKING, self.jaot("prepare"))):
            cost, _ = measure(command, self.scratch)
            if is_new:
                self.table.add(row, "JDK", cost.time)


class Subject:
    """One workload, with the commands that run it."""

    def __init__(self, bench: Bench, workload: Workload) -> None:
        self.bench, self.workload = bench, workload
        self.scratch = bench.scratch / workload.name
        self.program = workload.pack(self.scratch)
        self.executable = self.scratch / workload.name

    def build(self, *options: Word) -> Cost:
        command = self.bench.jaot("build", *self.workload.vm_options, *options, *self.program, "-o", self.executable)
        cost, result = measure(command, self.scratch, self.workload)
        assert result.status == 0, f"cannot build {self.workload.name}: $ {shlex.join(map(str, command.words))}"
        return cost

    def build_afresh(self) -> Cost:
        self.bench.forget_code()
        return self.build()

    def java(self, arguments: Sequence[str], *options: str) -> Command:
        return Command([self.bench.jdk.tool("java"), *options, *self.workload.vm_options, *self.program, *arguments])

    def rivals(self, arguments: Sequence[str]) -> list[Command]:
        """HotSpot as it comes, tuned, and if it can be, with an AOT cache that was trained on the short run."""
        commands = [self.java(arguments), self.java(arguments, *TUNED)]
        if self.bench.release < FEATURES_RELEASE:
            return commands
        cache = self.scratch / "hotspot.aot"
        if not cache.exists():
            measure(self.java(self.workload.short, f"-XX:AOTCacheOutput={cache}"), self.scratch, self.workload)
        return [*commands, self.java(arguments, f"-XX:AOTCache={cache}", "-XX:AOTMode=on")]

    def jaot_run(self, arguments: Sequence[str], *options: str) -> Command:
        return self.bench.jaot("run", *options, *self.workload.vm_options, *self.program, *arguments)

    def native(self, arguments: Sequence[str], options: str = "") -> Command:
        return Command([self.executable, *arguments], {"JAOT_OPTIONS": options})

    def race(self, *commands: Command, before_each: Callable[[], None] = lambda: None) -> list[Cost]:
        """Runs the commands in turn, several times. All must give the same result."""
        rounds = []
        for _ in range(self.bench.runs):
            before_each()
            costs, results = zip(*(measure(command, self.scratch, self.workload) for command in commands))
            for command, result in zip(commands, results):
                assert result == results[0] and (result.stdout or result.files), (
                    f"{self.workload.name} differs from java: $ {shlex.join(map(str, command.words))}")
            rounds.append(costs)
        return [median(costs) for costs in zip(*rounds)]

    def add(self, row: rows.Row, *figures: Figure) -> None:
        self.bench.table.add(row, self.workload.name, *figures)

    def add_costs(self, pair: rows.CostRows, *costs: Cost) -> None:
        self.bench.table.add_costs(pair, self.workload.name, *costs)
