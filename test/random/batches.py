"""Generates random programs, and compares what each prints on java and in each of jaot's modes."""
import argparse
import re
import shutil
import zipfile
from collections import Counter
from pathlib import Path

from generator.programs import class_name, generate
from harness.tools import TESTS, Build, Outcome, Word, javac, jdk_tool, run

JIT = ["-XX:+PrintCompilation"]
HOT, STRESS, WITHDRAWAL = ["-XX:+ForceHotCode"], ["-XX:GCStressInterval=100"], ["-XX:+StressWithdrawal"]
BASELINE = ["-XX:+ForceBaselineCode"]
# The programs are brief, so each that has a profile must reach LLVM at once, and on the one thread that Batch watches.
EAGER = ["-XX:Tiering=counterLimit=100,profilingBudget=700,matureBudget=700,thousandCountsBenefit=1000000,"
         "maxCompilerThreads=1", *JIT]
RUN_FLAGS = {"interp": ["-Xint"], "jit": EAGER, "comp": ["-Xcomp", *JIT], "stress": [*STRESS, *EAGER],
             "hot": [*HOT, *JIT], "hot-stress": [*HOT, *STRESS, *JIT],
             "withdrawal": ["-Xcomp", *WITHDRAWAL, *JIT], "hot-withdrawal": [*HOT, *WITHDRAWAL, *JIT],
             "jit-withdrawal": [*WITHDRAWAL, *EAGER],
             "baseline": [*BASELINE, *JIT], "baseline-stress": [*BASELINE, *STRESS, *JIT]}
MODES = [*RUN_FLAGS, "aot"]
LOGGED_MODES = [mode for mode, flags in RUN_FLAGS.items() if JIT[0] in flags]
# A few programs return too early to become hot, but not so many in a row.
ENOUGH_TO_COMPILE = 10
# A run that takes longer is taken to hang.
SECONDS_TO_START, SECONDS_PER_PROGRAM = 120, 1

FACTORY = """final class Programs {
    static Batch.Program make(int seed) {
        switch (seed) {
%s
            default: throw new IllegalArgumentException();
        }
    }
}
"""
# Lines of the JIT's log that show how much of it the programs reached.
EVENTS = {"methods optimised": r"^compiled Seed.*\(optimized", "baseline": r"^compiled Seed.*\(baseline",
          "running loops entered": r"^entered compiled code of Seed", "withdrawn": r"^withdrawn Seed"}
# A method that fails to compile still runs as bytecode, so only the log shows it.
REFUSAL = r"^not compiled (?:Seed.*|.*(?<!: it is too large)(?<!: it is an intrinsic))(?<!has broken meanwhile)$"


def checksums(outcome: Outcome) -> dict[int, str]:
    return {int(seed): checksum for seed, checksum in re.findall(r"^seed (\d+) (\S+)$", outcome.stdout, re.MULTILINE)}


class Batch:
    def __init__(self, build: Build, seeds: range) -> None:
        self.build = build
        self.seeds = seeds
        self.folder = build.scratch / f"random/{seeds.start}"
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self.jar = self.make_jar()
        self.expected = checksums(run(jdk_tool("java"), "-Xint", "-XX:+UseSerialGC", "-jar", self.jar, str(seeds.start),
                                      str(seeds.stop)).succeeded())
        assert list(self.expected) == list(seeds), f"java did not run each program of {self.jar}"

    def make_jar(self) -> Path:
        for seed in self.seeds:
            (self.folder / f"{class_name(seed)}.java").write_text(generate(seed))
        cases = (f"            case {seed}: return new {class_name(seed)}();" for seed in self.seeds)
        (self.folder / "Programs.java").write_text(FACTORY % "\n".join(cases))
        shutil.copytree(TESTS / "random/java", self.folder, dirs_exist_ok=True)
        classes = javac([self.folder / "Batch.java"], self.folder / "classes",
                        ["-J-XX:+UseSerialGC", "-proc:none", "-sourcepath", str(self.folder)])
        path = self.folder / "programs.jar"
        with zipfile.ZipFile(path, "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Batch\n")
            for each in sorted(classes.iterdir()):
                jar.write(each, each.name)
        return path

    def command(self, mode: str) -> list[Word]:
        if mode != "aot":
            return [self.build.jaot, "run", *RUN_FLAGS[mode], "-jar", self.jar]
        executable = self.folder / "programs"
        run(self.build.jaot, "build", self.jar, "-o", executable).succeeded()
        return [executable]

    def compare(self, mode: str, tally: Counter[str]) -> list[str]:
        """Describes each fault. After a crash, the run goes on from the next seed."""
        command = self.command(mode)
        faults = []
        start, stop = self.seeds.start, self.seeds.stop
        while start < stop:
            outcome = run("timeout", "--signal=KILL", str(SECONDS_TO_START + SECONDS_PER_PROGRAM * (stop - start)),
                          *command, str(start), str(stop), *["wait"] * (mode in ("jit", "stress", "jit-withdrawal")))
            actual = checksums(outcome)
            differing = [seed for seed in actual if actual[seed] != self.expected[seed]]
            faults += [f"seed {seed} differs in mode {mode}: $ {outcome.command}" for seed in differing]
            faults += [f"mode {mode}: {line}" for line in re.findall(REFUSAL, outcome.stdout, re.MULTILINE)]
            tally["agreed"] += len(actual) - len(differing)
            for event, pattern in EVENTS.items():
                tally[event] += len(re.findall(pattern, outcome.stdout, re.MULTILINE))
            compiled = EVENTS["baseline" if mode.startswith("baseline") else "methods optimised"]
            should_compile = mode in LOGGED_MODES and len(actual) >= ENOUGH_TO_COMPILE
            if should_compile and not re.search(compiled, outcome.stdout, re.MULTILINE):
                faults.append(f"no program was compiled in mode {mode}: $ {outcome.command}")
            start += len(actual)
            if start < stop or outcome.status != 0:
                faults.append(f"seed {min(start, stop - 1)} ends the run in mode {mode} with status {outcome.status}: "
                              f"$ {outcome.command}\n{outcome.stderr[:2000]}")
                start += 1
        return faults


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="test/random/run", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first program's; the others count up from it")
    parser.add_argument("--count", type=int, default=200, help="how many programs")
    parser.add_argument("--batch", type=int, default=200, help="how many programs share a jar")
    parser.add_argument("--mode", action="append", choices=MODES, help="compare only this mode")
    parser.add_argument("--build", type=Path, default=TESTS.parent / "build", help="the build tree")
    parser.add_argument("--keep", action="store_true", help="also keep the files of batches that agree")
    arguments = parser.parse_args()
    if arguments.count < 1 or arguments.batch < 1 or not 0 <= arguments.seed < 2 ** 31 - arguments.count:
        parser.error("--count and --batch must be positive, and seeds must be Java ints that are not negative")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    build = Build(arguments.build.resolve())
    if not build.jaot.exists():
        raise SystemExit(f"there is no {build.jaot}; ./dev build makes it")
    tallies: dict[str, Counter[str]] = {mode: Counter() for mode in arguments.mode or MODES}
    stop = arguments.seed + arguments.count
    has_failed = False
    for start in range(arguments.seed, stop, arguments.batch):
        seeds = range(start, min(start + arguments.batch, stop))
        faults: list[str] = []
        try:
            batch = Batch(build, seeds)
            for mode, tally in tallies.items():
                faults += batch.compare(mode, tally)
            if not faults and not arguments.keep:
                shutil.rmtree(batch.folder)
        except AssertionError as error:
            faults.append(str(error))
        print(f"seeds {seeds[0]} to {seeds[-1]}: {'FAIL' if faults else 'ok'}", *faults, sep="\n", flush=True)
        has_failed |= bool(faults)
    for mode, tally in tallies.items():
        events = "".join(f", {tally[event]} {event}" for event in EVENTS if tally[event])
        print(f"{mode}: {tally['agreed']} of {arguments.count} agreed{events}")
    return int(has_failed)
