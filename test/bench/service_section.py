"""The section services: each folder of services is a server that is measured under the load of its load.lua."""
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Sequence

from . import npm, rows
from .figures import Figure, medians
from .measuring import Command
from .server import serving
from .subjects import Bench, Subject
from .workloads import Workload, cases_in


@dataclass(frozen=True)
class Service(Workload):
    # For each npm package, patterns for the jars that are taken from it.
    npm_jars: dict[str, list[str]] = field(default_factory=dict)
    # The load does not change their responses. The first is asked for at the start, and all after the load.
    checked_paths: list[str] = field(default_factory=list)


SERVICES = {folder.name: Service(folder, **keys) for folder, keys in cases_in("services")}
PACKAGES = ["wrk", *(package for service in SERVICES.values() for package in service.packages)]


def with_own_jars(bench: Bench, service: Service) -> Service:
    """Copies the jars to a folder of their own, where a relative Class-Path brings in no others of Debian's."""
    jars = [Path(jar) for jar in service.classpath]
    for package, patterns in service.npm_jars.items():
        jars += [jar for pattern in patterns for jar in npm.unpacked(bench.build, package).glob(pattern)]
    folder = bench.scratch / service.name / "lib"
    folder.mkdir(parents=True)
    return replace(service, classpath=sorted(str(shutil.copy(jar, folder)) for jar in jars))


def serve(subject: Subject, service: Service, command: Command) -> tuple[dict[rows.Row, Figure], list[bytes]]:
    with serving(command, subject.scratch) as server:
        start, response = server.first_response(service.checked_paths[0])
        rounds = [server.load(service.folder / "load.lua") for _ in range(subject.bench.rounds)]
        figures = {rows.FIRST_RESPONSE: start,
                   rows.FIRST_RATE: rounds[0].requests_a_second, rows.FIRST_EFFORT: rounds[0].effort,
                   rows.LAST_RATE: rounds[-1].requests_a_second, rows.LAST_EFFORT: rounds[-1].effort,
                   rows.LAST_TAIL: rounds[-1].tail, rows.SERVICE_MEMORY: server.peak_megabytes()}
        responses = [response, *map(server.get, service.checked_paths)]
    print(f"{service.name:18} requests a second in each round, by {Path(command.words[0]).name}:",
          *(f"{each.requests_a_second.value:.0f}" for each in rounds), flush=True)
    return figures, responses


def services(bench: Bench, names: Sequence[str]) -> None:
    for name in names:
        service = with_own_jars(bench, SERVICES[name])
        subject = Subject(bench, service)
        subject.add(rows.BUILD_SERVICE, subject.build_afresh().time)
        runs = []
        for _ in range(bench.runs):
            java, expected = serve(subject, service, subject.java([]))
            ours, responses = serve(subject, service, subject.native([]))
            assert responses == expected, f"{name} differs from java: {responses} in place of {expected}"
            runs.append((ours, java))
        for row in ours:
            subject.add(row, *medians([ours[row], java[row]] for ours, java in runs))
