"""Measures jaot beside HotSpot and Native Image, checks that their results agree, and prints tables."""
import argparse
import os
import shutil
from pathlib import Path

from harness.tools import TESTS, Build

from .plan import EVERYTHING, PACKAGES, Plan, carry_out, plan_for, releases_of
from .server import ROUND_SECONDS
from .subjects import DEFAULT_RELEASE, Bench
from .table import Table


def parse_arguments() -> tuple[argparse.Namespace, Plan]:
    parser = argparse.ArgumentParser(prog="test/bench/run", description=__doc__)
    subjects = dict.fromkeys(name for names in EVERYTHING.values() for name in names)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help=f"only these sections ({', '.join(EVERYTHING)}) or subjects ({', '.join(subjects)})")
    parser.add_argument("--runs", type=int, default=3, help="how often each subject runs; its figures are medians")
    parser.add_argument("--rounds", type=int, default=9,
                        help=f"how many rounds of load, of {ROUND_SECONDS} s each, a service gets in one run")
    parser.add_argument("--release", type=int, choices=[17, 21, 25], default=DEFAULT_RELEASE,
                        help="the JDK for both VMs; peers takes 25 in place of 17")
    parser.add_argument("--build", type=Path, default=TESTS.parent / "build", help="the build tree")
    parser.add_argument("--cache", type=Path, help="keep jaot's cache in this folder, and so spare the base image")
    parser.add_argument("--packages", action="store_true", help="only list the Debian packages that the subjects need")
    parser.add_argument("--latest-release", action="store_true", help="only print the latest JDK that this run needs")
    arguments = parser.parse_args()
    if min(arguments.runs, arguments.rounds) < 1:
        parser.error("--runs and --rounds must be positive")
    try:
        return arguments, plan_for(arguments.names, arguments.release)
    except ValueError as error:
        parser.error(str(error))


def main() -> int:
    arguments, plan = parse_arguments()
    if arguments.packages:
        print(*sorted(PACKAGES), sep="\n")
        return 0
    if arguments.latest_release:
        print(max(releases_of(plan, arguments.release)))
        return 0
    build = Build(arguments.build.resolve())
    scratch = build.root / "bench"
    shutil.rmtree(scratch, ignore_errors=True)
    bench = Bench(build, scratch, (arguments.cache or scratch / "cache").resolve(), arguments.runs, arguments.rounds,
                  arguments.release, Table())
    try:
        # For javac.
        os.environ.update(bench.jdk.env)
        carry_out(plan, bench)
    except AssertionError as error:
        raise SystemExit(str(error)) from None
    print(f"\n{bench.table.markdown()}")
    return 0
