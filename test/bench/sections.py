"""What is measured. Each section adds figures to the rows of the table."""
import re
import shlex
import shutil
import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Sequence

from harness.tools import Build, Word, jdk_tool

from . import table
from .measuring import Command, Cost, measure, median, pauses_in, start_up_seconds
from .table import Figure, Table
from .workloads import FEATURES, KERNEL_NAMES, KERNELS, Workload, scaling_with, workloads_in

TUNED = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
# The release with foreign functions and the AOT cache.
FEATURES_RELEASE = 25


@dataclass(frozen=True)
class Bench:
    build: Build
    scratch: Path
    cache: Path
    runs: int
    release: int
    table: Table

    def jaot(self, *words: Word) -> Command:
        return Command([self.build.jaot, *words], {"XDG_CACHE_HOME": str(self.cache)})

    def forget_code(self) -> None:
        shutil.rmtree(self.cache / "jaot/code", ignore_errors=True)

    def prepare(self) -> None:
        """Makes the base image and compresses the JDK, if the cache is new."""
        is_new = not self.cache.exists()
        for row, command in ((table.BASE_IMAGE, self.jaot("run", "--dry-run", *KERNELS.pack(self.scratch / "kernels"))),
                             (table.PACKING, self.jaot("prepare"))):
            cost, _ = measure(command, self.scratch)
            if is_new:
                self.table.add(row, "JDK", Figure(cost.seconds))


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

    def java(self, arguments: Sequence[str], *options: str) -> Command:
        return Command([jdk_tool("java"), *options, *self.workload.vm_options, *self.program, *arguments])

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

    def add(self, row: table.Row, figure: Figure) -> None:
        self.bench.table.add(row, self.workload.name, figure)

    def race_executable(self, arguments: Sequence[str], time: table.Row, memory: table.Row) -> None:
        *rivals, ours = self.race(*self.rivals(arguments), self.native(arguments))
        self.add_costs(time, memory, [ours, *rivals])

    def add_costs(self, time: table.Row, memory: table.Row, costs: Sequence[Cost]) -> None:
        self.add(time, Figure(*(cost.seconds for cost in costs)))
        self.add(memory, Figure(*(cost.megabytes for cost in costs)))


def start_up(bench: Bench) -> None:
    for workload in workloads_in("startup"):
        subject, arguments = Subject(bench, workload), workload.short
        bench.forget_code()
        built = subject.build()
        commands = [*subject.rivals(arguments), subject.native(arguments), subject.jaot_run(arguments)]
        *rival_peaks, peak, _ = (cost.megabytes for cost in subject.race(*commands))
        *rivals, native, run = (start_up_seconds(command, subject.scratch) for command in commands)
        subject.add(table.START[workload.name], Figure(native, *rivals))
        if workload.name == "hello":
            subject.add(table.HELLO_MEMORY, Figure(peak, *rival_peaks))
            subject.add(table.RUN_HELLO, Figure(run, *rivals))
            subject.add(table.BUILD_HELLO, Figure(built.seconds))


def median_figure(rounds: Sequence[Sequence[float]]) -> Figure:
    return Figure(*(statistics.median(column) for column in zip(*rounds)))


def kernels(bench: Bench, is_chosen: Callable[[str], bool]) -> None:
    subject = Subject(bench, KERNELS)
    subject.build()
    for name in filter(is_chosen, KERNEL_NAMES):
        commands = [subject.native([name], "-verbose:gc"), subject.java([name], "-verbose:gc"),
                    subject.java([name], "-verbose:gc", *TUNED)]
        checksums, seconds, pauses = set(), [], []
        for _ in range(bench.runs):
            logs = [measure(command, subject.scratch)[1].stdout for command in commands]
            results = [re.findall(r"^(-?\d+) (\d+)$", log, re.MULTILINE)[0] for log in logs]
            checksums |= {checksum for checksum, _ in results}
            seconds.append([int(nanoseconds) / 1e9 for _, nanoseconds in results])
            pauses.append([max(pauses_in(log), default=0) for log in logs])
        assert len(checksums) == 1, f"{name} differs from java"
        figure = median_figure(seconds)
        bench.table.add(table.KERNELS, name, figure)
        bench.table.add(table.WORST_KERNEL, name, figure, is_shown=False)
        if name == "LongLivedObjects":
            bench.table.add(table.PAUSE, name, median_figure(pauses))


def scaling(bench: Bench) -> None:
    """Compares each cost with that of a tenth of the work."""
    sizes = {"classes": 500, "heap": 400_000, "threads": 200}
    builds: list[Cost] = []
    runs: dict[str, list[list[Cost]]] = {what: [] for what in sizes}
    for factor in 1, 10:
        subject = Subject(bench, scaling_with(sizes["classes"] * factor))
        bench.forget_code()
        builds.append(subject.build())
        for what, size in sizes.items():
            arguments = [what, str(size * factor)]
            runs[what].append(subject.race(subject.native(arguments), subject.java(arguments)))
    for cost, field in ("time", "seconds"), ("memory", "megabytes"):
        def growth(small: Cost, large: Cost) -> float:
            return float(getattr(large, field) / getattr(small, field))

        subject.add(table.BUILD_GROWTH[cost], Figure(growth(*builds)))
        for what, (small, large) in runs.items():
            subject.add(table.GROWTH[what, cost], Figure(*map(growth, small, large)))


def features(bench: Bench) -> None:
    subject = Subject(bench, FEATURES)
    access = "--enable-native-access=ALL-UNNAMED"
    subject.build(access)

    def race(arguments: Sequence[str]) -> list[Cost]:
        return subject.race(subject.native(arguments), subject.java(arguments, access))

    for title, arguments in table.FEATURE_TASKS.items():
        subject.add_costs(table.FEATURES[title, "time"], table.FEATURES[title, "memory"], race(arguments))
    subject.add_costs(table.MILLION["time"], table.MILLION["memory"], race(["sleep", "1000000"]))


def executables(subject: Subject) -> None:
    subject.bench.forget_code()
    built = subject.build()
    subject.add(table.BUILD_APP, Figure(built.seconds))
    subject.add(table.BUILD_MEMORY, Figure(built.megabytes))
    subject.race_executable(subject.workload.short, table.SHORT_TIME, table.SHORT_MEMORY)
    if subject.workload.long:
        subject.race_executable(subject.workload.long, table.LONG_TIME, table.LONG_MEMORY)
    subject.workload.pack(subject.scratch, edited=True)
    subject.add(table.REBUILD, Figure(subject.build().seconds))


def trained(subject: Subject) -> None:
    if arguments := subject.workload.long:
        subject.build("--train", shlex.join(subject.workload.short))
        java, ours = subject.race(subject.java(arguments), subject.native(arguments))
        subject.add(table.TRAINED, Figure(ours.seconds, java.seconds))


def jit(subject: Subject) -> None:
    if arguments := subject.workload.long:
        ours = subject.jaot_run(arguments)
        java, first, later = subject.race(subject.java(arguments), ours, ours, before_each=subject.bench.forget_code)
        subject.add(table.FIRST_RUN, Figure(first.seconds, java.seconds))
        subject.add(table.LATER_RUNS, Figure(later.seconds, java.seconds))


def interpreter(subject: Subject) -> None:
    arguments = subject.workload.short
    java, ours = subject.race(subject.java(arguments, "-Xint"), subject.jaot_run(arguments, "-Xint"))
    subject.add(table.INTERPRETER, Figure(ours.seconds, java.seconds))


FOR_EACH_APP = {"executables": executables, "trained": trained, "jit": jit, "interpreter": interpreter}
SECTIONS = ["startup", "kernels", "scaling", "features", *FOR_EACH_APP]


def run_sections(bench: Bench, sections: Sequence[str], is_chosen: Callable[[str], bool]) -> None:
    bench.prepare()
    if "startup" in sections:
        start_up(bench)
    if "kernels" in sections and any(map(is_chosen, KERNEL_NAMES)):
        kernels(bench, is_chosen)
    if "scaling" in sections:
        scaling(bench)
    if "features" in sections and bench.release >= FEATURES_RELEASE:
        features(bench)
    steps = [step for section, step in FOR_EACH_APP.items() if section in sections]
    for workload in workloads_in("apps"):
        if steps and is_chosen(workload.name):
            subject = Subject(bench, workload)
            for step in steps:
                step(subject)
            subject.executable.unlink(missing_ok=True)
