"""The rows of the benchmark's tables."""
import statistics
from dataclasses import dataclass

from .figures import Combiner

HOTSPOTS = ("HotSpot", "HotSpot, tuned", "HotSpot, AOT cache")
COLLECTORS = ("G1", "ZGC")
PEERS = ("Native Image", "HotSpot")


@dataclass(frozen=True)
class Row:
    title: str
    unit: str
    # Whether the table shows ratios to the first rival's figure.
    is_ratio: bool = True
    combine: Combiner = statistics.geometric_mean
    shows_worst: bool = False
    # Whose figures may follow jaot's. Rows with the same rivals make one table.
    rivals: tuple[str, ...] = HOTSPOTS


@dataclass(frozen=True)
class CostRows:
    time: Row
    memory: Row


# In the order in which they are printed, which is that of this file.
ALL: list[Row] = []


def listed(row: Row) -> Row:
    ALL.append(row)
    return row


def ratio(title: str, unit: str = "s", shows_worst: bool = False) -> Row:
    return listed(Row(title, unit, shows_worst=shows_worst))


def absolute(title: str, unit: str = "s", combine: Combiner = statistics.geometric_mean) -> Row:
    return listed(Row(title, unit, is_ratio=False, combine=combine))


def costs(title: str, is_ratio: bool = True, shows_worst: bool = False, rivals: tuple[str, ...] = HOTSPOTS) -> CostRows:
    return CostRows(listed(Row(f"{title}: time", "s", is_ratio, shows_worst=shows_worst, rivals=rivals)),
                    listed(Row(f"{title}: memory", "MB", is_ratio, rivals=rivals)))


def growth(title: str) -> CostRows:
    return CostRows(absolute(f"{title}: time", "times"), absolute(f"{title}: memory", "times"))


START = {name: ratio(f"Executable: start-up of {name}") for name in ("hello", "modern")}
HELLO_MEMORY = absolute("Executable: peak memory of hello", "MB")
HELLO_FAULTS = absolute("Executable: page faults of hello", "faults")
SHORT_RUNS = costs("Executables, short runs")
SHORT_FAULTS = ratio("Executables, short runs: page faults", "faults")
LONG_RUNS = costs("Executables, long runs", shows_worst=True)
TRAINED = ratio("The same, trained on the short run: time", shows_worst=True)
PEAK = costs("Peak, long runs", shows_worst=True)
CLIFFS = ratio("Cliffs: executables", shows_worst=True)
RUN_CLIFFS = ratio("Cliffs: `jaot run`", shows_worst=True)
KERNELS = ratio("Kernels at steady state", shows_worst=True)
PAUSE = absolute("Longest pause, with 50 MB alive", "ms")

FIRST_RESPONSE = ratio("Services: first response")
FIRST_RATE = ratio("Services, first round: requests (more is better)", "a second")
FIRST_EFFORT = ratio("Services, first round: CPU for each request", "ms")
LAST_RATE = ratio("Services, last round: requests (more is better)", "a second")
LAST_EFFORT = ratio("Services, last round: CPU for each request", "ms")
LAST_TAIL = ratio("Services, last round: 99th percentile", "ms")
SERVICE_MEMORY = ratio("Services: peak memory", "MB")

RUN_HELLO = ratio("`jaot run`: hello")
SHORT_RERUNS, LONG_RERUNS = ([ratio(f"`jaot run`, {size} runs: {which}", shows_worst=True)
                              for which in ("the first", "the second", "later ones")] for size in ("short", "long"))
INTERPRETER = ratio("`-Xint` on both, short runs")

BASE_IMAGE = absolute("Making the base image")
PACKING = absolute("Compressing the JDK, once")
BUILD_HELLO = absolute("Building hello")
BUILD_APP = absolute("Building the slowest app", combine=max)
BUILD_SERVICE = absolute("Building the slowest service", combine=max)
REBUILD = absolute("The slowest rebuild after one class changes", combine=max)
BUILD_MEMORY = absolute("Peak memory of an app's build", "MB", combine=max)

BUILD_GROWTH = growth("Ten times the classes, to build")
GROWTH = {what: growth(f"Ten times the {what}") for what in ("classes", "heap", "threads")}

SLEEPERS = costs("100,000 sleeping virtual threads")
HAND_OFFS = costs("Hand-offs between two of them")
CONNECTIONS = costs("A server with one for each connection")
DOWNCALLS = costs("Downcalls")
MILLION = costs("A million virtual threads, asleep for 10 s", is_ratio=False)

LONGEST_PAUSE = {name: listed(Row(f"Longest pause, {name}", "ms", rivals=COLLECTORS)) for name in ("steady", "lru")}
PAUSED_RUN = {name: listed(Row(f"Total time, {name}", "s", rivals=COLLECTORS)) for name in LONGEST_PAUSE}
PAUSE_GROWTH = listed(Row("Longest pause with 5 GB alive, over that with 500 MB", "times", is_ratio=False,
                          rivals=COLLECTORS))

CLOSURE = {name: costs(f"Closure Compiler, {name}", rivals=PEERS) for name in ("version", "debounce", "lodash", "tsc")}
BUILD_CLOSURE = listed(Row("Building Closure Compiler", "s", is_ratio=False, rivals=PEERS))
