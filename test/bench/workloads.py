"""The programs that are measured. Each case is a folder with a case.json, and perhaps sources and inputs."""
import json
import shutil
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

from harness.tools import Word, javac

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Workload:
    folder: Path
    main: str
    about: str = ""
    # The arguments for a brief run, and for some seconds of work.
    short: list[str] = field(default_factory=list)
    long: Optional[list[str]] = None
    # Further jars, and the Debian packages that bring them.
    classpath: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    properties: dict[str, str] = field(default_factory=dict)
    # Further options for the VM, and for javac.
    options: list[str] = field(default_factory=list)
    javac_options: list[str] = field(default_factory=list)
    stdin: Optional[str] = None
    # The text of one more source file.
    generated: str = ""

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def vm_options(self) -> list[str]:
        return [*self.options, *(f"-D{name}={value}" for name, value in self.properties.items())]

    def pack(self, scratch: Path, edited: bool = False) -> list[Word]:
        """Makes the jar, and gives the words that name the program. An edited one has one more method in one class."""
        sources = scratch / "sources"
        shutil.rmtree(sources, ignore_errors=True)
        sources.mkdir(parents=True)
        for source in [*self.folder.glob("*.java"), *self.folder.glob("src/*.java")]:
            shutil.copy(source, sources)
        if self.generated:
            (sources / "Generated.java").write_text(self.generated)
        if not any(sources.iterdir()):
            (sources / "Unused.java").write_text("class Unused {}")
        files = sorted(sources.iterdir())
        if edited:
            start, _, end = files[0].read_text(encoding="utf-8").rpartition("}")
            files[0].write_text(start + "static int added(int x) { return x + 1; } }" + end, encoding="utf-8")
        classes = javac(files, scratch / "classes",
                        [*self.javac_options, "-proc:none", "-cp", ":".join(self.classpath)])
        for resource in self.folder.glob("resources/*"):
            shutil.copy(resource, classes)
        jar = scratch / f"{self.name}.jar"
        with zipfile.ZipFile(jar, "w") as archive:
            # Folders too: a program that scans a package finds it by its entry.
            for path in sorted(classes.rglob("*")):
                archive.write(path, path.relative_to(classes))
        return ["-cp", ":".join([str(jar), *self.classpath]), self.main]


def cases_in(name: str) -> list[tuple[Path, dict[str, Any]]]:
    return [(path.parent, json.loads(path.read_text())) for path in sorted(HERE.glob(f"{name}/*/case.json"))]


def workloads_in(name: str) -> list[Workload]:
    return [Workload(folder, **keys) for folder, keys in cases_in(name)]


def scaling_with(class_count: int) -> Workload:
    steps = (f"""class Step{number} implements java.util.function.LongUnaryOperator {{
        static final String NAME = String.valueOf({number});
        public long applyAsLong(long value) {{
            for (int i = 0; i < 1000; i++) value = mix(value, i);
            return value + NAME.length();
        }}
        long mix(long value, int i) {{ return i % 3 == 0 ? value * {2 * number + 3} : value ^ value >>> 7; }}
    }}""" for number in range(class_count))
    return Workload(HERE / "scaling", "Scaling", generated="\n".join(steps))


FEATURES = Workload(HERE / "features", "Features")
PAUSES = Workload(HERE / "pauses", "Pauses")
KERNELS = Workload(HERE / "kernels", "Kernels")
KERNEL_NAMES = sorted(path.stem for path in KERNELS.folder.glob("*.java") if path.stem != KERNELS.main)
