#!/usr/bin/env python3
"""Refuses a source file outside the layers that docs/architecture.md draws, and an include of a later layer."""
import re
import subprocess
import sys
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parent.parent
PARTS = ("frontend", "runtime", "codegen", "driver")
SOURCES = (".cpp", ".h", ".def")


def read_layers() -> list[str]:
    """The folders in order. In the drawing a part starts a line, and its folders are indented below it."""
    drawing = (ROOT / "docs/architecture.md").read_text().partition("```layers\n")[2].partition("```")[0]
    layers = []
    part = ""
    for line in drawing.splitlines():
        if line.startswith(" "):
            layers.append(part + line.split()[0])
        else:
            part = line.split()[0]
    return layers


def layer_of(path: str, layers: list[str]) -> int | None:
    """A processor's folder belongs to the layer that holds it, unless it is drawn itself."""
    folder = PurePosixPath(path).parent
    for name in (folder, folder.parent) if folder.name in ("x86_64", "aarch64") else (folder,):
        if str(name) in layers:
            return layers.index(str(name))
    return None


def faults_of(path: str, layers: list[str]) -> list[str]:
    own = layer_of(path, layers)
    if own is None:
        return [f"{path}: lies in no layer"]
    faults = []
    for number, line in enumerate((ROOT / path).read_text().splitlines(), 1):
        if included := re.match(r'\s*#\s*include "(.+)"', line):
            other = layer_of(included[1], layers)
            if other is None:
                faults.append(f"{path}:{number}: {included[1]} lies in no layer")
            elif other > own:
                faults.append(f"{path}:{number}: {layers[own]} may not include {included[1]}")
    return faults


def main() -> int:
    layers = read_layers()
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", *PARTS]
    paths = subprocess.run(listing, cwd=ROOT, check=True, capture_output=True, text=True).stdout.splitlines()
    sources = [path for path in paths if path.endswith(SOURCES) and (ROOT / path).exists()]
    faults = [fault for path in sources for fault in faults_of(path, layers)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
