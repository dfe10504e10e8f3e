"""Records a profile of each training program on each JDK, and merges them into the JDK's profile."""
import argparse
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

from bench.workloads import Workload, workloads_in
from harness.tools import TESTS, Build, Jdk, Word, run

from .merging import Recording, merge

HERE = Path(__file__).resolve().parent
OUTPUT = TESTS.parent / "codegen/translate/JdkProfile.def"
LATER_RELEASES = (21, 25)
# Half of the benchmark's apps, with arguments that get them past their start. The others, and every other part of the
# benchmark, must stay out: the profile is judged on them.
APPS = {"antlr4": ["2", "60"], "clojure": ["work.clj", "2"], "h2": ["300", "1"], "http": ["60"],
        "jackson": ["4", "400"], "junit5": ["FractionTest"], "lucene": ["1000", "30"]}
# The base image loads the classes of the profile, and can do so only for the boot loader.
MODULES = ("java.base", "java.logging")


@dataclass(frozen=True)
class Program:
    name: str
    words: Sequence[Word]
    # Its inputs.
    folder: Path = HERE / "java"
    stdin: str = ""


def chosen_apps() -> list[Workload]:
    return [app for app in workloads_in("apps") if app.name in APPS]


def apps(scratch: Path) -> Iterator[Program]:
    for app in chosen_apps():
        yield Program(app.name, [*app.vm_options, *app.pack(scratch / app.name), *APPS[app.name]], app.folder,
                      (app.folder / app.stdin).read_text() if app.stdin else "")


def chores(jdk: Jdk, scratch: Path) -> Iterator[Program]:
    sources = sorted((HERE / "java").glob("**/*.java" if jdk.home else "*.java"))
    classes = jdk.javac(sources, scratch / "chores")
    for name in (source.stem for source in sources if source.stem != "Chores"):
        yield Program(name, ["-cp", classes, *([] if name == "Greeting" else ["Chores"]), name])


def classes_of(jdk: Jdk) -> set[str]:
    listing = run(jdk.tool("jimage"), "list", Path(jdk.tool("java")).parent.parent / "lib/modules").succeeded().stdout
    names = (module.split() for module in listing.split("Module: "))
    return {name.removesuffix(".class") for module, *files in names if module in MODULES for name in files}


def record(build: Build, jdk: Jdk, program: Program, profile: Path) -> None:
    work = profile.with_suffix("")
    shutil.copytree(program.folder, work)
    (work / "out").mkdir()
    outcome = run(build.jaot, "run", f"--save-profile={profile}", *program.words, env=jdk.env, cwd=work,
                  stdin=program.stdin)
    # One of junit5's tests fails on purpose.
    assert outcome.status == (program.name == "junit5"), str(outcome)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=TESTS.parent / "build", help="the build tree")
    parser.add_argument("--keep", action="store_true", help="record only the programs that the last run did not")
    parser.add_argument("--packages", action="store_true", help="only list the Debian packages that the apps need")
    options = parser.parse_args()
    if options.packages:
        print(*(package for app in chosen_apps() for package in app.packages), sep="\n")
        return 0

    build = Build(options.build.resolve())
    scratch = build.root / "test/training"
    if not options.keep:
        shutil.rmtree(scratch, ignore_errors=True)
    packed_apps = list(apps(scratch))
    recordings = []
    for release, jdk in {17: Jdk(), **{release: Jdk.of_release(release) for release in LATER_RELEASES}}.items():
        classes = classes_of(jdk)
        for program in [*packed_apps, *chores(jdk, scratch / str(release))]:
            print(f"JDK {release}: {program.name}", flush=True)
            profile = scratch / f"{release}/{program.name}.json"
            if not profile.exists():
                record(build, jdk, program, profile)
            recordings.append(Recording.of(program.name, release, json.loads(profile.read_text()), classes))
    OUTPUT.write_text(merge(recordings))
    print(f"wrote {OUTPUT}")
    return 0
