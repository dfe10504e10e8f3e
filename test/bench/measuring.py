"""Times commands, and reads their peak memory and page faults."""
import json
import re
import resource
import shlex
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional, Sequence

from harness.tools import Word, run

from .figures import Figure, combined
from .workloads import Workload

TIMED_STARTS = 30


@dataclass(frozen=True)
class Command:
    words: Sequence[Word]
    env: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Cost:
    # In seconds and megabytes.
    time: Figure
    memory: Figure
    faults: Figure = Figure(0)


@dataclass(frozen=True)
class Result:
    status: int
    stdout: str
    files: dict[Path, bytes]
    stderr: str = field(compare=False)


def processor_seconds_of_children() -> float:
    """GNU time would round them to hundredths, which is too coarse for a short run."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Command, scratch: Path, workload: Optional[Workload] = None) -> tuple[Cost, Result]:
    """Runs in a copy of the workload's folder. Without a workload, the command must succeed."""
    work, usage = scratch / "work", scratch / "usage"
    shutil.rmtree(work, ignore_errors=True)
    if workload:
        shutil.copytree(workload.folder, work)
    (work / "out").mkdir(parents=True)
    stdin = (work / workload.stdin).read_text() if workload and workload.stdin else ""
    start, used = time.perf_counter(), processor_seconds_of_children()
    # A direct child would inherit this interpreter's peak memory.
    outcome = run("/usr/bin/time", "-q", "-f", "%M %R %F", "-o", usage, *command.words, env=command.env, cwd=work,
                  stdin=stdin)
    seconds = Figure(time.perf_counter() - start, processor_seconds_of_children() - used)
    kilobytes, *faults = map(int, usage.read_text().split())
    cost = Cost(seconds, Figure(kilobytes / 1024), Figure(sum(faults)))
    if not workload:
        outcome.succeeded()
    files = {path: path.read_bytes() for path in (work / "out").rglob("*") if path.is_file()}
    return cost, Result(outcome.status, outcome.stdout, files, outcome.stderr)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(combined([cost.time for cost in costs]), combined([cost.memory for cost in costs]),
                combined([cost.faults for cost in costs]))


def start_up_time(command: Command, scratch: Path) -> Figure:
    """For runs so short that starting them from Python would count."""
    report = scratch / "hyperfine.json"
    run("hyperfine", "--shell=none", "--warmup=3", f"--runs={TIMED_STARTS}", "--export-json", report,
        shlex.join(map(str, command.words)), env=command.env).succeeded()
    result = json.loads(report.read_text())["results"][0]
    return Figure(result["median"], result["user"] + result["system"])


def pauses_in(log: str) -> list[float]:
    """The milliseconds of each collection that -verbose:gc reported."""
    return [float(pause) for pause in re.findall(r"Pause .* ([\d.]+)ms$", log, re.MULTILINE)]
