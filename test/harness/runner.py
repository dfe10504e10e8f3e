"""Chooses tests, runs them on every core and reports."""
import argparse
import os
import shutil
import signal
import textwrap
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Callable, Iterable

from . import cli, generated, ir, lessons, programs, units
from .tools import TESTS, Build, Test

SUITES: dict[str, Callable[[Build], Iterable[Test]]] = {
    "unit": units.tests, "programs": programs.tests, "ir": ir.tests, "cli": cli.tests,
    "lessons": lessons.tests, "random": generated.tests, "integration": partial(cli.tests, suite="integration")}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="test/run", description="Runs jaot's tests against a finished build.")
    parser.add_argument("names", nargs="*", help="run only tests with one of these in their name, as Monitors or cli/")
    parser.add_argument("--mode", action="append", choices=programs.MODES, help="run only programs, in this mode")
    parser.add_argument("--quick", action="store_true", help="run only the set that CI runs with checks on")
    parser.add_argument("--build", type=Path, default=TESTS.parent / "build", help="the build tree")
    parser.add_argument("--jobs", "-j", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=1, help="with --mode, run them so many times, to find races")
    parser.add_argument("--verbose", "-v", action="store_true", help="also name each test that passes")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or (arguments.rounds > 1 and not arguments.mode):
        parser.error("--rounds must be positive, and needs --mode")
    return arguments


def choose(build: Build, names: list[str], modes: list[str], quick: bool) -> list[Test]:
    suites = ["programs"] if modes else ["unit", "programs"] if quick else list(SUITES)
    if names and all(name.partition("/")[0] in SUITES for name in names):
        suites = [suite for suite in suites if any(name.startswith(suite) for name in names)]
    else:
        # It needs more tools than the rest.
        suites = [suite for suite in suites if suite != "integration"]
    return [test for suite in suites for test in SUITES[suite](build)
            if (not names or any(name in test.name for name in names))
            and (test.is_quick or not quick or test.name.startswith("unit/"))
            and (test.name.rpartition(":")[2] in modes if modes else quick or test.is_usual)]


def passes(test: Test, verbose: bool) -> bool:
    start = time.monotonic()
    try:
        test.check()
    except Exception as error:
        explained = isinstance(error, AssertionError) and error.args
        detail = str(error) if explained else traceback.format_exc(limit=-2)
        print(f"FAIL {test.name}\n{textwrap.indent(detail, '    ')}", flush=True)
        return False
    if verbose:
        print(f"ok   {test.name} ({time.monotonic() - start:.1f} s)", flush=True)
    return True


def let_commands_take_signals() -> None:
    """nohup and a shell's & ignore these signals. Commands would inherit that, but they do not inherit a handler."""
    for number in signal.SIGHUP, signal.SIGINT, signal.SIGQUIT:
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


def main() -> int:
    arguments = parse_arguments()
    let_commands_take_signals()
    build = Build(arguments.build.resolve())
    if not build.jaot.exists():
        raise SystemExit(f"there is no {build.jaot}; ./dev test builds it first")
    shutil.rmtree(build.scratch, ignore_errors=True)
    tests = choose(build, arguments.names, arguments.mode or [], arguments.quick)
    if not tests:
        raise SystemExit("no test has such a name")
    print(f"running {len(tests)} tests", flush=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = [result for _ in range(arguments.rounds)
                   for result in pool.map(lambda test: passes(test, arguments.verbose), tests)]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1
