"""Which sections there are, what each measures, and the order in which they run."""
from dataclasses import replace
from typing import Callable, Collection

from . import pause_section, peer_section, sections, service_section
from .subjects import FEATURES_RELEASE, Bench, Subject
from .workloads import KERNEL_NAMES, workloads_in

# For each chosen section, the names of its chosen subjects.
Plan = dict[str, list[str]]

# These have no subjects to choose from.
WHOLE = {"startup": sections.start_up, "scaling": sections.scaling, "features": sections.features}
# For each folder of cases, the sections that measure them. One case goes through all before the next, which spares
# compiling it again.
FOR_EACH_CASE: dict[str, dict[str, Callable[[Subject], None]]] = {
    "apps": {"executables": sections.executables, "trained": sections.trained, "jit": sections.jit,
             "interpreter": sections.interpreter},
    "peak": {"peak": sections.peak},
    "cliffs": {"cliffs": sections.cliffs}}

EVERYTHING: Plan = {
    **{section: [] for section in WHOLE},
    "kernels": KERNEL_NAMES,
    **{section: [workload.name for workload in workloads_in(folder)]
       for folder, steps in FOR_EACH_CASE.items() for section in steps},
    "pauses": pause_section.NAMES,
    "services": list(service_section.SERVICES),
    "peers": list(peer_section.INPUTS)}
PACKAGES = {*service_section.PACKAGES,
            *(package for folder in FOR_EACH_CASE for case in workloads_in(folder) for package in case.packages)}


def plan_for(names: Collection[str], release: int) -> Plan:
    """Raises ValueError for a name that would have no effect."""
    named_sections = [section for section in EVERYTHING if section in names]
    subjects = set(names) - set(named_sections)
    plan = {}
    for section in named_sections or EVERYTHING:
        chosen = [name for name in EVERYTHING[section] if not subjects or name in subjects]
        if chosen or section in WHOLE and (named_sections or not subjects):
            plan[section] = chosen
    if unknown := subjects.difference(*plan.values()):
        where = f"subject of {' or '.join(named_sections)}" if named_sections else "subject"
        raise ValueError(f"no section and no {where} is named {', '.join(sorted(unknown))}")
    if release < FEATURES_RELEASE:
        if "features" in named_sections:
            raise ValueError(f"the section features needs --release {FEATURES_RELEASE}")
        plan.pop("features", None)
    return plan


def releases_of(plan: Plan, asked: int) -> list[int]:
    return sorted({peer_section.release_for(asked) if section == "peers" else asked for section in plan})


def carry_out(plan: Plan, bench: Bench) -> None:
    for release in releases_of(plan, bench.release):
        replace(bench, release=release).prepare()
    for section, measure_whole in WHOLE.items():
        if section in plan:
            measure_whole(bench)
    if "kernels" in plan:
        sections.kernels(bench, plan["kernels"])
    for folder, steps in FOR_EACH_CASE.items():
        for workload in workloads_in(folder):
            if chosen := [step for section, step in steps.items() if workload.name in plan.get(section, [])]:
                subject = Subject(bench, workload)
                for step in chosen:
                    step(subject)
                subject.executable.unlink(missing_ok=True)
    if "pauses" in plan:
        pause_section.pauses(bench, plan["pauses"])
    if "services" in plan:
        service_section.services(bench, plan["services"])
    if "peers" in plan:
        peer_section.peers(replace(bench, release=peer_section.release_for(bench.release)), plan["peers"])
