"""Measures jaot beside HotSpot, checks that their results agree, and prints a table."""
import argparse
import os
import shutil
from pathlib import Path

from harness.tools import TESTS, Build, Jdk

from .sections import FEATURES_RELEASE, SECTIONS, Bench, run_sections
from .table import Table
from .workloads import KERNEL_NAMES, workloads_in


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="test/bench/run", description=__doc__)
    subjects = [*(workload.name for workload in workloads_in("apps")), *KERNEL_NAMES]
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help=f"only these sections ({', '.join(SECTIONS)}), apps or kernels ({', '.join(subjects)})")
    parser.add_argument("--runs", type=int, default=3, help="how often each app runs; its figures are medians")
    parser.add_argument("--release", type=int, choices=[17, 21, 25], default=17, help="the JDK for both VMs")
    parser.add_argument("--build", type=Path, default=TESTS.parent / "build", help="the build tree")
    parser.add_argument("--cache", type=Path, help="keep jaot's cache in this folder, and so spare the base image")
    parser.add_argument("--packages", action="store_true", help="only list the Debian packages that the apps need")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - {*SECTIONS, *subjects}:
        parser.error(f"no section, app or kernel is named {', '.join(sorted(unknown))}")
    if arguments.runs < 1:
        parser.error("--runs must be positive")
    if "features" in arguments.names and arguments.release < FEATURES_RELEASE:
        parser.error(f"the section features needs --release {FEATURES_RELEASE}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    if arguments.packages:
        print(*sorted({package for workload in workloads_in("apps") for package in workload.packages}), sep="\n")
        return 0
    build = Build(arguments.build.resolve())
    scratch = build.root / "bench"
    shutil.rmtree(scratch, ignore_errors=True)
    subjects = set(arguments.names) - set(SECTIONS)
    sections = [name for name in SECTIONS if name in arguments.names] or [
        name for name in SECTIONS if not subjects or name not in ("startup", "scaling", "features")]
    bench = Bench(build, scratch, (arguments.cache or scratch / "cache").resolve(), arguments.runs,
                  arguments.release, Table())
    try:
        if arguments.release != 17:
            os.environ.update(Jdk.of_release(arguments.release).env)
        run_sections(bench, sections, lambda name: not subjects or name in subjects)
    except AssertionError as error:
        raise SystemExit(str(error)) from None
    print(f"\n{bench.table.markdown()}")
    return 0
