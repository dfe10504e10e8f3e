"""The rows of the benchmark, and how they are printed."""
import statistics
from dataclasses import dataclass
from typing import Callable, Optional, Sequence


@dataclass(frozen=True)
class Figure:
    ours: float
    hotspot: Optional[float] = None
    tuned: Optional[float] = None
    # HotSpot with a trained -XX:AOTCache.
    cached: Optional[float] = None


@dataclass(frozen=True)
class Row:
    title: str
    unit: str
    # Whether the table shows a ratio to HotSpot's figure.
    is_ratio: bool = True
    combine: Callable[[Sequence[float]], float] = statistics.geometric_mean


START = {name: Row(f"Executable: start-up of {name}", "s") for name in ("hello", "modern")}
HELLO_MEMORY = Row("Executable: peak memory of hello", "MB", is_ratio=False)
SHORT_TIME = Row("Executables, short runs: time", "s")
SHORT_MEMORY = Row("Executables, short runs: memory", "MB")
LONG_TIME = Row("Executables, long runs: time", "s")
LONG_MEMORY = Row("Executables, long runs: memory", "MB")
TRAINED = Row("The same, trained on the short run: time", "s")
KERNELS = Row("Kernels at steady state", "s")
WORST_KERNEL = Row("The worst kernel", "s", combine=max)
PAUSE = Row("Longest pause, with 50 MB alive", "ms", is_ratio=False)
RUN_HELLO = Row("`jaot run`: hello", "s")
FIRST_RUN = Row("`jaot run`, long runs: the first", "s")
LATER_RUNS = Row("`jaot run`, long runs: later ones", "s")
INTERPRETER = Row("`-Xint` on both, short runs", "s")
BASE_IMAGE = Row("Making the base image", "s", is_ratio=False)
PACKING = Row("Compressing the JDK, once", "s", is_ratio=False)
BUILD_HELLO = Row("Building hello", "s", is_ratio=False)
BUILD_APP = Row("Building the slowest app", "s", is_ratio=False, combine=max)
REBUILD = Row("The slowest rebuild after one class changes", "s", is_ratio=False, combine=max)
BUILD_MEMORY = Row("Peak memory of a build", "MB", is_ratio=False, combine=max)
GROWTH = {(what, cost): Row(f"Ten times the {what}: {cost}", "times", is_ratio=False)
          for what in ("classes", "heap", "threads") for cost in ("time", "memory")}
BUILD_GROWTH = {cost: Row(f"Ten times the classes: build {cost}", "times", is_ratio=False)
                for cost in ("time", "memory")}
FEATURE_TASKS = {"100,000 sleeping virtual threads": ["sleep", "100000"],
                 "Hand-offs between two of them": ["hand-off", "2000000"],
                 "A server with one for each connection": ["serve", "400"],
                 "Downcalls": ["downcall", "100000000"]}
FEATURES = {(title, cost): Row(f"{title}: {cost}", unit) for title in FEATURE_TASKS
            for cost, unit in (("time", "s"), ("memory", "MB"))}
MILLION = {cost: Row(f"A million virtual threads, asleep for 10 s: {cost}", unit, is_ratio=False)
           for cost, unit in (("time", "s"), ("memory", "MB"))}

ROWS = [*START.values(), HELLO_MEMORY, SHORT_TIME, SHORT_MEMORY, LONG_TIME, LONG_MEMORY, TRAINED, KERNELS, WORST_KERNEL,
        PAUSE, RUN_HELLO, FIRST_RUN, LATER_RUNS, INTERPRETER, BASE_IMAGE, PACKING, BUILD_HELLO, BUILD_APP, REBUILD,
        BUILD_MEMORY, *BUILD_GROWTH.values(), *GROWTH.values(), *FEATURES.values(), *MILLION.values()]


def amount(value: Optional[float], unit: str) -> str:
    if value is None:
        return ""
    if unit == "s" and value < 0.1:
        value, unit = value * 1000, "ms"
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f} {unit}".rstrip()


def cells_of(row: Row, figures: Sequence[Figure]) -> list[str]:
    def combined(values: Sequence[Optional[float]], as_ratio: bool) -> Optional[float]:
        known = [value / (figure.hotspot or 1) if as_ratio else value
                 for value, figure in zip(values, figures) if value is not None]
        return row.combine(known) if known else None

    unit = "" if row.is_ratio else row.unit
    ours = combined([figure.ours for figure in figures], row.is_ratio)
    hotspot = combined([figure.hotspot for figure in figures], False)
    tuned = combined([figure.tuned for figure in figures], row.is_ratio)
    cached = combined([figure.cached for figure in figures], row.is_ratio)
    return [row.title, amount(ours, unit), amount(hotspot, row.unit) if row is not WORST_KERNEL else "",
            amount(tuned, unit), amount(cached, unit)]


class Table:
    def __init__(self) -> None:
        self.figures: dict[Row, list[Figure]] = {row: [] for row in ROWS}

    def add(self, row: Row, subject: str, figure: Figure, is_shown: bool = True) -> None:
        self.figures[row].append(figure)
        beside = ""
        if figure.hotspot:
            beside = f"  {figure.ours / figure.hotspot:5.2f} of HotSpot's {amount(figure.hotspot, row.unit)}"
        if is_shown:
            print(f"{subject:18} {row.title:44} {amount(figure.ours, row.unit):>9}{beside}", flush=True)

    def markdown(self) -> str:
        lines = [["", "jaot", "HotSpot", "HotSpot, tuned", "HotSpot, AOT cache"],
                 *(cells_of(row, figures) for row, figures in self.figures.items() if figures)]
        if not any(line[-1] for line in lines[1:]):
            lines = [line[:-1] for line in lines]
        widths = [max(map(len, column)) for column in zip(*lines)]
        lines.insert(1, ["-" * width for width in widths])
        return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
