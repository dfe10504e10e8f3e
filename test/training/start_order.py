"""Lists what the start-up programs enter, in order: the launcher's functions, and the library's methods for hello."""
import re
import sys
import tempfile
from pathlib import Path
from typing import Iterable

from bench.workloads import Workload, workloads_in
from harness.tools import TESTS, Build, Jdk, run

SECTION = re.compile(r"^ *([0-9a-f]+) +\w+ +[1-9a-f]\w* +\d+ +\S+:\(\.text\.(?:startup\.|unlikely\.)?(\S+)\)$",
                     re.MULTILINE)
LIBRARY_METHOD = re.compile(r"^([0-9a-f]+) T ((?:java|jdk|sun)\.\S+)\.(\S+)$", re.MULTILINE)
# A method's symbol starts at its gate, which only some calls pass.
GATE_BYTES = 16


def entered(program: Path, workload: Workload, names: dict[int, str], locale: str) -> list[str]:
    addresses = program.with_name("functions")
    addresses.write_text("".join(f"{address}\n" for address in names))
    log = run("gdb", "-batch", "-x", TESTS / "training/first_use.py", "--args", program, *workload.short,
              env={"FUNCTIONS": str(addresses), "LC_ALL": locale}, cwd=program.parent).succeeded().stdout
    assert "call to syscall exit_group" in log, log
    return [names[int(address)] for address in re.findall(r"^entered (\d+)$", log, re.MULTILINE)]


def methods_of(program: Path) -> dict[int, str]:
    symbols = LIBRARY_METHOD.findall(run("nm", program).succeeded().stdout)
    return {int(address, 16) + GATE_BYTES: f"{holder.replace('.', '/')}.{name}" for address, holder, name in symbols}


def lines_of(names: Iterable[str]) -> str:
    return "".join(f"{name}\n" for name in dict.fromkeys(names))


def main(tree: Path, scratch: Path) -> None:
    sections = SECTION.findall((tree / "driver/jaot-launcher.map").read_text())
    launcher = {int(address, 16): name for address, name in sections}
    functions: list[str] = []
    methods: list[str] = []
    for workload in sorted(workloads_in("startup"), key=lambda each: each.name != "hello"):
        program = scratch / workload.name / "program"
        program.parent.mkdir()
        inputs = workload.pack(program.parent)
        for jdk in (Jdk(), *map(Jdk.of_release, (21, 25) if workload.name == "hello" else ())):
            run(Build(tree).jaot, "build", *inputs, "-o", program, env=jdk.env).succeeded()
            for locale in ("C.UTF-8", "C"):
                functions += entered(program, workload, launcher, locale)
                if workload.name == "hello":
                    methods += entered(program, workload, methods_of(program), locale)
    (TESTS.parent / "driver/launcher/FirstUse.txt").write_text(lines_of(functions))
    (TESTS.parent / "runtime/library/jdk/StartMethods.def").write_text(
        f'// Made by ./dev start-order. Do not edit it.\nR"(\n{lines_of(methods)})"\n')


with tempfile.TemporaryDirectory() as temporary:
    main(Path(sys.argv[1]).resolve(), Path(temporary))
