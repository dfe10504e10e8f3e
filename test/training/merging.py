"""Merges programs' profiles into the JDK's, in which each program weighs the same. docs/profiles.md has the format."""
import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain
from typing import Any, Iterator, Sequence

HEADING = "// Made by ./dev jdk-profile; docs/profiles.md describes it. Do not edit it.\n"
# All of these are estimates.
# A program's counts for a method are scaled down to this peak, and the sums to the second.
PEAK_OF_PROGRAM, PEAK_OF_ALL = 1000, 4000
# The runs from which a program's counts say something about a method or a call, as in Expectations.cpp.
FEW_RUNS = 40
# A receiver is kept if it has this part of a call's runs in every program that makes the call often, and in two at
# least. A majority would not do: most programs load classes, and in that they all pass the same things.
PART_OF_CALLS = 0.2
# A program that does less work is taken to have done this much, so that what runs once is never hot.
LEAST_WORK = 20_000_000
# A method is kept if this percentage of the programs ran it, or if it has these millionths of work. The base image has
# code for all that is kept, and these were chosen for its size.
LEAST_PERCENT, LEAST_MILLIONTHS = 20, 1
# A method with less work is seldom optimised, so its counts are left out.
MILLIONTHS_FOR_COUNTS = 3

# A class, and a method's name and descriptor.
MethodName = tuple[str, str]


@dataclass(frozen=True)
class Counts:
    shape: int
    calls: int
    sites: dict[int, list[int]]
    receivers: dict[int, dict[str, int]]

    @property
    def work(self) -> int:
        return self.calls + sum(chain(*self.sites.values()))

    @property
    def peak(self) -> int:
        return max([self.calls, *chain(*self.sites.values())])

    @property
    def scale(self) -> float:
        return min(1, PEAK_OF_PROGRAM / self.peak)


@dataclass(frozen=True)
class Recording:
    program: str
    release: int
    methods: dict[MethodName, Counts]

    @staticmethod
    def of(program: str, release: int, profile: Any, classes: set[str]) -> "Recording":
        """Keeps what a profile says of these classes, which have their internal names."""
        def receivers(site: Any) -> dict[str, int]:
            named = ((name.replace(".", "/"), count) for name, count in site.get("receivers", {}).items())
            return {name: count for name, count in named if name in classes}

        return Recording(program, release, {
            (name, method["name"] + method["descriptor"]):
                Counts(method["shape"], method["calls"], {site["offset"]: site["counts"] for site in method["sites"]},
                       {site["offset"]: receivers(site) for site in method["sites"]})
            for method in profile["methods"] if (name := method["class"].replace(".", "/")) in classes})


def coarse(number: float) -> int:
    """Two significant digits keep the changes between runs few. Only zero gives zero."""
    return max(int(float(f"{number:.2g}")), int(number > 0))


def usage(recordings: Sequence[Recording]) -> dict[MethodName, tuple[float, float]]:
    """For one release: the percentage of the programs that ran each method, and its typical millionths of work."""
    roots = defaultdict(list)
    for recording in recordings:
        total = max(sum(counts.work for counts in recording.methods.values()), LEAST_WORK)
        for name, counts in recording.methods.items():
            roots[name].append(math.sqrt(counts.work / total))
    # The mean of the square roots puts what many programs do before what one does very often.
    return {name: (100 * len(each) / len(recordings), 1e6 * (sum(each) / len(recordings)) ** 2)
            for name, each in roots.items()}


def agreed_receivers(programs: Sequence[Counts], offset: int) -> list[str]:
    witnesses = [counts for counts in programs if counts.sites.get(offset, [0])[0] >= FEW_RUNS]
    votes = Counter(name for counts in witnesses for name, count in counts.receivers[offset].items()
                    if count >= PART_OF_CALLS * counts.sites[offset][0])
    return sorted(name for name, count in votes.items() if count >= max(2, len(witnesses)))[:2]


def line_of_counts(programs: Sequence[Counts]) -> str:
    calls = sum(counts.calls * counts.scale for counts in programs)
    sites = {}
    for offset in sorted({offset for counts in programs for offset in counts.sites}):
        scaled = ([count * counts.scale for count in counts.sites[offset]]
                  for counts in programs if offset in counts.sites)
        sites[offset] = [sum(column) for column in zip(*scaled)]
    peak = max([calls, *chain(*sites.values())])
    scale = min(1, PEAK_OF_ALL / peak)
    witnesses = sum(counts.peak >= FEW_RUNS for counts in programs)
    words = [f"{programs[0].shape} {witnesses} {coarse(peak * scale)} {coarse(calls * scale)}"]
    for offset, sums in sites.items():
        fields = [str(coarse(count * scale)) for count in sums]
        for name in agreed_receivers(programs, offset):
            met = sum(counts.receivers.get(offset, {}).get(name, 0) * counts.scale for counts in programs)
            fields.append(f"{name}={coarse(met * scale)}")
        words.append(f"{offset}:{','.join(fields)}")
    return " ".join(words)


def lines_of_counts(name: MethodName, recordings: Sequence[Recording]) -> Iterator[str]:
    """One for each shape that the method has. A program counts once, on the first release with that shape."""
    shapes: dict[int, dict[str, Counts]] = defaultdict(dict)
    for recording in recordings:
        if counts := recording.methods.get(name):
            shapes[counts.shape].setdefault(recording.program, counts)
    for by_program in shapes.values():
        if any(counts.sites and counts.peak >= FEW_RUNS for counts in by_program.values()):
            yield line_of_counts(list(by_program.values()))


def merge(recordings: Sequence[Recording]) -> str:
    usages = [usage([each for each in recordings if each.release == release])
              for release in {each.release for each in recordings}]
    lines, last_class = [], ""
    for name in sorted({name for each in usages for name in each}):
        percent, work = (max(each[name][field] for each in usages if name in each) for field in (0, 1))
        if percent < LEAST_PERCENT and work < LEAST_MILLIONTHS:
            continue
        if name[0] != last_class:
            lines.append(last_class := name[0])
        lines.append(f" {name[1]} {round(percent)} {coarse(round(work))}")
        if work >= MILLIONTHS_FOR_COUNTS:
            lines += (f"  {line}" for line in lines_of_counts(name, recordings))
    return HEADING + 'R"profile(\n' + "\n".join(lines) + '\n)profile"\n'
