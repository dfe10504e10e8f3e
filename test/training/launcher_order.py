"""Writes driver/launcher/FirstUse.txt: the launcher's functions in the order that the start-up programs enter them."""
import re
import sys
import tempfile
from pathlib import Path

from bench.workloads import workloads_in
from harness.tools import TESTS, Build, run

SECTION = re.compile(r"^ *([0-9a-f]+) +\w+ +[1-9a-f]\w* +\d+ +\S+:\(\.text\.(?:startup\.|unlikely\.)?(\S+)\)$",
                     re.MULTILINE)


def main(tree: Path, scratch: Path) -> None:
    build = Build(tree)
    sections = SECTION.findall((tree / "driver/jaot-launcher.map").read_text())
    names = {int(address, 16): name for address, name in sections}
    entered: list[str] = []
    for workload in sorted(workloads_in("startup"), key=lambda each: each.name != "hello"):
        folder = scratch / workload.name
        folder.mkdir()
        (folder / "functions").write_text("".join(f"{address}\n" for address in names))
        run(build.jaot, "build", *workload.pack(folder), "-o", folder / "program").succeeded()
        log = run("gdb", "-batch", "-x", TESTS / "training/first_use.py", "--args", folder / "program", *workload.short,
                  env={"FUNCTIONS": str(folder / "functions")}, cwd=folder).succeeded().stdout
        assert "call to syscall exit_group" in log, log
        entered += (names[int(address)] for address in re.findall(r"^entered (\d+)$", log, re.MULTILINE))
    (TESTS.parent / "driver/launcher/FirstUse.txt").write_text("".join(f"{name}\n" for name in dict.fromkeys(entered)))


with tempfile.TemporaryDirectory() as temporary:
    main(Path(sys.argv[1]).resolve(), Path(temporary))
