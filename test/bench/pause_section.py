"""The pauses that one thread sees in a large heap, beside G1 and ZGC."""
import re
from typing import Sequence

from . import rows
from .figures import Figure, medians
from .measuring import Command, measure
from .subjects import Bench, Subject
from .workloads import PAUSES

# The limit of the heap, and the arguments: the pattern, the megabytes alive and the millions of requests.
RUNS = {"steady": ("-Xmx2g", ["steady", "1000", "40"]), "lru": ("-Xmx2g", ["lru", "1000", "30"])}
SMALL, LARGE = ("-Xmx1g", ["steady", "500", "40"]), ("-Xmx10g", ["steady", "5000", "40"])
NAMES = [*RUNS, "growth"]


def race(subject: Subject, limit: str, arguments: Sequence[str]) -> tuple[list[Figure], list[Figure]]:
    """The longest pause and the total time, of jaot and of each rival."""
    commands: list[Command] = [subject.native(arguments, limit), subject.java(arguments, limit, "-XX:+UseG1GC"),
                               subject.java(arguments, limit, "-XX:+UseZGC")]
    longest, times = [], []
    for _ in range(subject.bench.runs):
        costs, results = zip(*(measure(command, subject.scratch) for command in commands))
        assert all(result == results[0] for result in results), f"{arguments[0]} differs from java"
        longest.append([Figure(max(map(float, re.findall(r"max ([\d.]+)", result.stderr)), default=0))
                        for result in results])
        times.append([cost.time for cost in costs])
    return medians(longest), medians(times)


def pauses(bench: Bench, names: Sequence[str]) -> None:
    subject = Subject(bench, PAUSES)
    subject.build()
    for name in names:
        if name in RUNS:
            longest, times = race(subject, *RUNS[name])
            bench.table.add(rows.LONGEST_PAUSE[name], name, *longest)
            bench.table.add(rows.PAUSED_RUN[name], name, *times)
        else:
            small, large = (race(subject, *size)[0] for size in (SMALL, LARGE))
            # A collector that never pauses for long enough to be seen has no growth to show.
            bench.table.add(rows.PAUSE_GROWTH, name, *(high / low for high, low in zip(large, small) if low.value))
