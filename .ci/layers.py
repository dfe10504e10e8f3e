#!/usr/bin/env python3
"""Holds the sources to the layers that docs/architecture.md draws.

It refuses a file in no layer, an include of a later layer, and anything particular to a processor outside a folder
with that processor's name.
"""
import re
import subprocess
import sys
from pathlib import Path, PurePosixPath
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent
PARTS = ("frontend", "runtime", "codegen", "driver")
SOURCES = (".cpp", ".h", ".def")
PROCESSORS = ("x86_64", "aarch64")

PARTICULAR = {
    "a processor or its folder": r"(?i:x86_64|aarch64|amd64)|X86|x86_|x86-64-v|armv8",
    "a register": r"\b(r[abcd]x|r[sd]i|r[sbi]p|r[89]|r1[0-5]|[xyz]mm\d+|MXCSR)\b|%[fg]s\b|__seg_[fg]s",
    "a signal context's registers": r"\bREG_R|\buc_mcontext\b|\bgreg_t\b",
    "an extension or builtin": r"\b(sse\d|avx\w*|neon)\b|__builtin_(ia32|arm|cpu)_|\b_mm\d*_|intrin\.h|cpuid",
    "a processor's attribute": r"gnu::(naked|target|force_align_arg_pointer)",
    # An empty statement, a symbol's name and directives for the linker are the same everywhere.
    "assembly": r'\b(asm|__asm__)\b(?=\s*\(|\s+volatile)(?!\(""\)|\("\.|(?<=[\w\])] asm)\("\w+"\))',
    "an ELF machine or relocation": r"\b(EM|R)_(386|X86|AARCH64)",
    "an address space by number": r"addrspace\(\d|address_space\(|Space = \d",
}


def read_layers() -> list[str]:
    """The folders in order, each followed by those that it may have for processors.

    The drawing has two columns. In each a part starts a line, and its folders are indented below it.
    """
    drawing = (ROOT / "docs/architecture.md").read_text().partition("```layers\n")[2].partition("```")[0]
    layers = []
    part = ""
    left, right = zip(*(line.split("|") for line in drawing.splitlines()))
    for line in [*left, *(line[1:] for line in right if line)]:
        if line.startswith(" "):
            folder = part + line.split()[0]
            layers += [folder, *(f"{folder}/{processor}" for processor in PROCESSORS)]
        else:
            part = line.split()[0]
    return layers


def faults_in_line(path: PurePosixPath, line: str, layers: list[str]) -> Iterator[str]:
    folder = path.parent
    if included := re.match(r'\s*#\s*include "(.+)"', line):
        other = PurePosixPath(included[1]).parent
        if str(other) not in layers:
            yield f"{included[1]} lies in no layer"
        elif layers.index(str(other)) > layers.index(str(folder)) or (other.name in PROCESSORS and other != folder):
            yield f"{folder} may not include {included[1]}"
        elif path.name.endswith("Impl.h") and other == folder.parent:
            yield f"it is included by {other}, so it may not include {included[1]}"
    elif included := re.match(r"\s*#\s*include <(\w+)Impl\.h>", line):
        if path.name != f"{included[1]}.h":
            yield f"only {included[1]}.h may include {included[1]}Impl.h"
    elif folder.name not in PROCESSORS:
        for kind, pattern in PARTICULAR.items():
            if found := re.search(pattern, line):
                yield f"'{found[0]}' is {kind}, which belongs in a processor's folder"


def faults_in(path: PurePosixPath, layers: list[str]) -> list[str]:
    if str(path.parent) not in layers:
        return [f"{path}: lies in no layer"]
    lines = enumerate((ROOT / path).read_text().splitlines(), 1)
    return [f"{path}:{number}: {fault}" for number, line in lines for fault in faults_in_line(path, line, layers)]


def main() -> int:
    layers = read_layers()
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", *PARTS]
    paths = subprocess.run(listing, cwd=ROOT, check=True, capture_output=True, text=True).stdout.splitlines()
    sources = [PurePosixPath(path) for path in paths if path.endswith(SOURCES) and (ROOT / path).exists()]
    faults = [fault for path in sources for fault in faults_in(path, layers)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
