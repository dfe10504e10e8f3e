"""Fetches programs and inputs that Debian does not have."""
import tempfile
from pathlib import Path

from harness.tools import Build, run


def unpacked(build: Build, package: str) -> Path:
    """The files of NAME@VERSION, without its dependencies. None of its scripts run, and the build tree keeps it."""
    folder = build.root / "bench-packages" / package
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as name:
            partial = Path(name)
            archive = run("npm", "pack", "--loglevel=error", "--ignore-scripts", package, cwd=partial).succeeded()
            run("tar", "--no-same-owner", "-xzf", archive.stdout.strip(), cwd=partial).succeeded()
            (partial / "package").rename(folder)
    return folder
