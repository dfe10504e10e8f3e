"""docs/lessons: runs the commands in each lesson's console blocks, in a copy of the folder, and checks their output."""
import os
import re
import shutil
from functools import partial
from pathlib import Path
from typing import Iterator

from .tools import TESTS, Build, Test, jdk_tool, run

LESSONS = TESTS.parent / "docs/lessons"


def quoted_commands(lesson: Path) -> Iterator[tuple[str, list[str]]]:
    """Each command, which a backslash may continue, with the lines quoted after it."""
    for block in re.findall(r"^```console\n(.*?)^```$", lesson.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL):
        assert block.startswith("$ "), f"{lesson.name} has a console block that starts with no command:\n{block}"
        for part in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, output = re.split(r"(?<!\\)\n", part, maxsplit=1)
            yield command, output.splitlines()


def matches(quoted: list[str], output: str) -> bool:
    """A line of `...` stands for any lines, or none. Spaces at the end of a line do not count."""
    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + "\n" for line in quoted)
    return re.fullmatch(pattern, "".join(line.rstrip() + "\n" for line in output.splitlines())) is not None


def check(build: Build, lesson: Path) -> None:
    folder = build.folder(f"lessons/{lesson.stem}")
    shutil.copytree(LESSONS, folder, dirs_exist_ok=True)
    tools = [build.jaot.parent, Path(shutil.which(jdk_tool("javac")) or "").parent]
    path = os.pathsep.join([*map(str, tools), os.environ["PATH"]])
    commands = list(quoted_commands(lesson))
    assert commands, f"{lesson.name} quotes no command"
    for command, quoted in commands:
        output = run("bash", "-c", f"exec 2>&1\n{command}", cwd=folder, env={"PATH": path}).succeeded().stdout
        assert matches(quoted, output), "\n".join([f"$ {command}", output[:20000], "but the lesson quotes:", *quoted])


def tests(build: Build) -> Iterator[Test]:
    for lesson in sorted(LESSONS.glob("[0-9]*.md")):
        yield Test(f"lessons/{lesson.stem}", partial(check, build, lesson))
