"""The sections that run programs to their end beside HotSpot. Each adds figures to the rows of the table."""
import re
import shlex
from typing import Sequence

from . import rows
from .figures import Figure, medians
from .measuring import Cost, measure, pauses_in, start_up_time
from .subjects import TUNED, Bench, Subject
from .workloads import FEATURES, KERNELS, scaling_with, workloads_in


def start_up(bench: Bench) -> None:
    for workload in workloads_in("startup"):
        subject, arguments = Subject(bench, workload), workload.short
        built = subject.build_afresh()
        commands = [*subject.rivals(arguments), subject.native(arguments), subject.jaot_run(arguments)]
        *rival_costs, our_cost, _ = subject.race(*commands)
        *rivals, native, run = (start_up_time(command, subject.scratch) for command in commands)
        subject.add(rows.START[workload.name], native, *rivals)
        if workload.name == "hello":
            subject.add(rows.HELLO_MEMORY, *(cost.memory for cost in (our_cost, *rival_costs)))
            subject.add(rows.HELLO_FAULTS, *(cost.faults for cost in (our_cost, *rival_costs)))
            subject.add(rows.RUN_HELLO, run, *rivals)
            subject.add(rows.BUILD_HELLO, built.time)


def kernels(bench: Bench, names: Sequence[str]) -> None:
    subject = Subject(bench, KERNELS)
    subject.build()
    for name in names:
        commands = [subject.native([name], "-verbose:gc"), subject.java([name], "-verbose:gc"),
                    subject.java([name], "-verbose:gc", *TUNED)]
        checksums, times, pauses = set(), [], []
        for _ in range(bench.runs):
            logs = [measure(command, subject.scratch)[1].stdout for command in commands]
            results = [re.findall(r"^(-?\d+) (\d+) (\d+)$", log, re.MULTILINE)[0] for log in logs]
            checksums |= {checksum for checksum, _, _ in results}
            times.append([Figure(int(wall) / 1e9, int(processor) / 1e9) for _, wall, processor in results])
            pauses.append([Figure(max(pauses_in(log), default=0)) for log in logs])
        assert len(checksums) == 1, f"{name} differs from java"
        bench.table.add(rows.KERNELS, name, *medians(times))
        if name == "LongLivedObjects":
            bench.table.add(rows.PAUSE, name, *medians(pauses))


def scaling(bench: Bench) -> None:
    """Compares each cost with that of a tenth of the work."""
    def growth(small: Cost, large: Cost) -> Cost:
        return Cost(large.time / small.time, large.memory / small.memory)

    sizes = {"classes": 500, "heap": 400_000, "threads": 200}
    builds: list[Cost] = []
    runs: dict[str, list[list[Cost]]] = {what: [] for what in sizes}
    for factor in 1, 10:
        subject = Subject(bench, scaling_with(sizes["classes"] * factor))
        builds.append(subject.build_afresh())
        for what, size in sizes.items():
            arguments = [what, str(size * factor)]
            runs[what].append(subject.race(subject.native(arguments), subject.java(arguments)))
    subject.add_costs(rows.BUILD_GROWTH, growth(*builds))
    for what, (small, large) in runs.items():
        subject.add_costs(rows.GROWTH[what], *map(growth, small, large))


def features(bench: Bench) -> None:
    subject = Subject(bench, FEATURES)
    access = "--enable-native-access=ALL-UNNAMED"
    subject.build(access)
    for pair, arguments in ((rows.SLEEPERS, ["sleep", "100000"]), (rows.HAND_OFFS, ["hand-off", "2000000"]),
                            (rows.CONNECTIONS, ["serve", "400"]), (rows.DOWNCALLS, ["downcall", "100000000"]),
                            (rows.MILLION, ["sleep", "1000000"])):
        subject.add_costs(pair, *subject.race(subject.native(arguments), subject.java(arguments, access)))


def executables(subject: Subject) -> None:
    built = subject.build_afresh()
    subject.add(rows.BUILD_APP, built.time)
    subject.add(rows.BUILD_MEMORY, built.memory)
    for pair, arguments in (rows.SHORT_RUNS, subject.workload.short), (rows.LONG_RUNS, subject.workload.long):
        if arguments is not None:
            *rivals, ours = subject.race(*subject.rivals(arguments), subject.native(arguments))
            subject.add_costs(pair, ours, *rivals)
            if pair is rows.SHORT_RUNS:
                subject.add(rows.SHORT_FAULTS, *(cost.faults for cost in (ours, *rivals)))
    subject.workload.pack(subject.scratch, edited=True)
    subject.add(rows.REBUILD, subject.build().time)


def trained(subject: Subject) -> None:
    if arguments := subject.workload.long:
        subject.build("--train", shlex.join(subject.workload.short))
        java, ours = subject.race(subject.java(arguments), subject.native(arguments))
        subject.add(rows.TRAINED, ours.time, java.time)


def jit(subject: Subject) -> None:
    for triple, arguments in (rows.SHORT_RERUNS, subject.workload.short), (rows.LONG_RERUNS, subject.workload.long):
        if arguments is not None:
            ours = subject.jaot_run(arguments)
            java, *runs = subject.race(subject.java(arguments), ours, ours, ours, before_each=subject.bench.forget_code)
            for row, cost in zip(triple, runs):
                subject.add(row, cost.time, java.time)


def interpreter(subject: Subject) -> None:
    arguments = subject.workload.short
    java, ours = subject.race(subject.java(arguments, "-Xint"), subject.jaot_run(arguments, "-Xint"))
    subject.add(rows.INTERPRETER, ours.time, java.time)


def peak(subject: Subject) -> None:
    if arguments := subject.workload.long:
        subject.build()
        java, ours = subject.race(subject.java(arguments), subject.native(arguments))
        subject.add_costs(rows.PEAK, ours, java)


def cliffs(subject: Subject) -> None:
    if arguments := subject.workload.long:
        subject.build()
        java, native, run = subject.race(subject.java(arguments), subject.native(arguments),
                                         subject.jaot_run(arguments), before_each=subject.bench.forget_code)
        subject.add(rows.CLIFFS, native.time, java.time)
        subject.add(rows.RUN_CLIFFS, run.time, java.time)
