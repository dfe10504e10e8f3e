#!/usr/bin/env python3
"""Runs clang-tidy on every source file of a finished build, and remembers the clean ones in the user's cache.

Usage: .ci/tidy.py BUILD_TREE [FILE_OR_FOLDER...]

A verdict's key is all that it depends on: the tool, its configuration, the command and every file that was included.
"""
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERDICTS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "jaot-tidy"
TIDY = "clang-tidy-22"


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def read_dependencies(tree: Path) -> dict[str, list[str]]:
    """What each object file's compilation read, as Ninja recorded it."""
    records = (record.splitlines() for record in output_of("ninja", "-C", str(tree), "-t", "deps").split("\n\n"))
    return {lines[0].partition(": #deps")[0]: [line.strip() for line in lines[1:]] for lines in records if lines}


@cache
def digest(path: Path) -> str:
    # A precompiled header differs from one checkout to the next; the headers in it are dependencies themselves.
    return "" if ".pch" in path.suffixes or "cmake_pch" in path.name else hashlib.sha256(path.read_bytes()).hexdigest()


def is_clean(database: Path, source: str, verdict: Path) -> bool:
    result = subprocess.run([TIDY, "-p", str(database), "--quiet", source], capture_output=True, text=True)
    if result.returncode == 0:
        verdict.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    tree = Path(sys.argv[1]).resolve()
    chosen = tuple(str(Path(name).resolve()) for name in sys.argv[2:] or [str(ROOT)])
    VERDICTS.mkdir(parents=True, exist_ok=True)
    dependencies = read_dependencies(tree)
    setup = [output_of(TIDY, "--version").partition("Host CPU")[0], digest(ROOT / ".clang-tidy")]
    commands: dict[str, object] = {}
    unknown = {}
    for entry in json.loads((tree / "compile_commands.json").read_text()):
        included = dependencies.get(entry["command"].partition(" -o ")[2].partition(" -c ")[0])
        # Some files are compiled a second time, or only on request.
        if not entry["file"].endswith(".cpp") or not included or entry["file"] in commands:
            continue
        commands[entry["file"]] = entry
        parts = [*setup, entry["command"].replace(str(ROOT), ""), *(digest(tree / each) for each in included)]
        verdict = VERDICTS / hashlib.sha256("\n".join(parts).encode()).hexdigest()
        if not verdict.exists() and entry["file"].startswith(chosen):
            unknown[entry["file"]] = verdict
    database = tree / "tidy"
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(list(commands.values())))
    print(f"clang-tidy: {len(unknown)} files to check", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda source: is_clean(database, source, unknown[source]), unknown))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
