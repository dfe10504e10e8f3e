"""Running jaot and the JDK's tools for a test."""
import os
import re
import shlex
import signal
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Generic, Iterable, Mapping, Optional, Sequence, TypeVar, Union

TESTS = Path(__file__).resolve().parent.parent
# By default long enough for the first command to compile the class library on a slow machine.
TIMEOUT_SECONDS = int(os.environ.get("JAOT_TEST_TIMEOUT", 600))
# Variables that would change what both VMs do.
VM_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "JAOT_OPTIONS", "CLASSPATH")

Word = Union[str, Path]
T = TypeVar("T")


@dataclass(frozen=True)
class Test:
    name: str
    # Raises AssertionError on failure.
    check: Callable[[], None]
    # Otherwise it runs only when its mode is asked for.
    is_usual: bool = True
    # --quick chooses these, and the unit tests.
    is_quick: bool = False


@dataclass(frozen=True)
class Outcome:
    command: str
    status: int
    stdout: str
    stderr: str

    def __str__(self) -> str:
        return f"$ {self.command}\n{self.stdout[-2000:]}{self.stderr[-2000:]}[exit {self.status}]"

    def succeeded(self) -> "Outcome":
        assert self.status == 0, str(self)
        return self


def environment_with(env: Mapping[str, str]) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in VM_VARIABLES}
    return {**inherited, "LC_ALL": "C.UTF-8", **env}


def run(*words: Word, env: Mapping[str, str] = {}, cwd: Optional[Path] = None, stdin: str = "") -> Outcome:
    command = [str(word) for word in words]
    shown = shlex.join(["env", *(f"{name}={value}" for name, value in env.items()), *command] if env else command)
    with subprocess.Popen(command, env=environment_with(env), cwd=cwd, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        try:
            stdout, stderr = process.communicate(stdin.encode(), TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise AssertionError(f"$ {shown}\ndid not end within {TIMEOUT_SECONDS} seconds") from None
    return Outcome(shown, process.returncode, *(text.decode(errors="backslashreplace") for text in (stdout, stderr)))


class Running:
    """A process that a test talks to, for a with statement. It is killed if it outlives that."""

    def __init__(self, *words: Word, env: Mapping[str, str] = {}, cwd: Optional[Path] = None) -> None:
        self.command = shlex.join(str(word) for word in words)
        self.process = subprocess.Popen([str(word) for word in words], env=environment_with(env), cwd=cwd, text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.pid = str(self.process.pid)
        self.output = ""
        self._timer = threading.Timer(TIMEOUT_SECONDS, self.process.kill)
        self._timer.start()

    def __enter__(self) -> "Running":
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        self.process.kill()
        self.process.communicate()

    def until(self, pattern: str) -> str:
        """Reads up to the end of the pattern's next match, and gives what it read."""
        assert self.process.stdout
        text = ""
        while not re.search(pattern + r"\Z", text[-500:]):
            letter = self.process.stdout.read(1)
            assert letter, f"$ {self.command}\nended before {pattern!r}:\n{(self.output + text)[-4000:]}"
            text += letter
        self.output += text
        return text

    def tell(self, line: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()

    def finish(self) -> Outcome:
        """Closes its input, and waits for its end. The outcome has all its output."""
        assert self.process.stdin and self.process.stdout
        self.process.stdin.close()
        self.process.stdin = None
        self.output += self.process.stdout.read()
        return Outcome(self.command, self.process.wait(), self.output, "")


class Once(Generic[T]):
    """Work that several tests share. The first to need it does it, and its failure is the failure of each."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._lock = threading.Lock()
        self._value: Optional[T] = None
        self._failure: Optional[str] = None

    def __call__(self) -> T:
        with self._lock:
            if self._value is None and self._failure is None:
                try:
                    self._value = self._make()
                except AssertionError as error:
                    self._failure = str(error)
        assert self._value is not None, self._failure
        return self._value


@dataclass(frozen=True)
class Build:
    """The build tree under test."""
    root: Path

    @property
    def jaot(self) -> Path:
        return self.root / "bin/jaot"

    @property
    def scratch(self) -> Path:
        """What the tests make stays here until the next run, so that a failed command can be repeated."""
        return self.root / "test/scratch"

    def folder(self, name: str) -> Path:
        path = self.scratch / name
        path.mkdir(parents=True)
        return path


@dataclass(frozen=True)
class Jdk:
    """Without a home, the JDK that jaot itself will find."""
    home: Optional[Path] = None

    @staticmethod
    def of_release(release: int) -> "Jdk":
        home = os.environ.get(f"JAVA_{release}_HOME")
        assert home, f"JAVA_{release}_HOME must name a JDK {release}; ./dev finds or installs one"
        return Jdk(Path(home))

    @property
    def env(self) -> dict[str, str]:
        return {"JAVA_HOME": str(self.home)} if self.home else {}

    def tool(self, name: str) -> Word:
        home = self.home or os.environ.get("JAVA_HOME")
        return Path(home, "bin", name) if home else name

    def javac(self, sources: Iterable[Path], classes: Path, options: Sequence[str] = ()) -> Path:
        run(self.tool("javac"), "-J-XX:TieredStopAtLevel=1", "-g", "-nowarn", "-encoding", "UTF-8", *options,
            "-d", classes, *sources).succeeded()
        return classes


jdk_tool, javac = Jdk().tool, Jdk().javac


def directives(source: Path, name: str) -> list[list[str]]:
    """The words of each `// name: ...` line."""
    prefix = f"// {name}:"
    lines = (line.strip() for line in source.read_text(encoding="utf-8").splitlines())
    return [shlex.split(line.removeprefix(prefix)) for line in lines if line.startswith(prefix)]
