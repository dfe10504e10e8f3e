"""Runs a server on the loopback address, puts it under load, and reads what it uses."""
import http.client
import os
import re
import shlex
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from harness.tools import TIMEOUT_SECONDS, environment_with

from .figures import Figure
from .measuring import Command

HOST = "127.0.0.1"
ROUND_SECONDS = 10
CONNECTIONS = 16
MILLISECONDS_IN = {"us": 0.001, "ms": 1.0, "s": 1000.0}


@dataclass(frozen=True)
class Round:
    requests_a_second: Figure
    # In milliseconds: the server's processor time for a request, and the 99th percentile of the time to answer one.
    effort: Figure
    tail: Figure


@dataclass(frozen=True)
class Server:
    process: "subprocess.Popen[bytes]"
    port: int
    # By time.perf_counter.
    started: float

    def get(self, path: str) -> bytes:
        connection = http.client.HTTPConnection(HOST, self.port, timeout=TIMEOUT_SECONDS)
        try:
            connection.request("GET", path)
            response = connection.getresponse()
            assert response.status == 200, f"{path} has the status {response.status}"
            return response.read()
        finally:
            connection.close()

    def first_response(self, path: str) -> tuple[Figure, bytes]:
        """Waits for it, and gives the time since the start too."""
        while self.process.poll() is None and time.perf_counter() - self.started < TIMEOUT_SECONDS:
            try:
                body = self.get(path)
                return Figure(time.perf_counter() - self.started, self.processor_seconds()), body
            except ConnectionRefusedError:
                time.sleep(0.005)
        raise AssertionError("the server did not start")

    def load(self, script: Path) -> Round:
        used = self.processor_seconds()
        # In the server's session: Linux may share processors out by session, which would favour wrk over the server.
        report = subprocess.check_output(["wrk", "--threads=1", f"--connections={CONNECTIONS}", "--latency",
                                          f"--duration={ROUND_SECONDS}s", f"--timeout={ROUND_SECONDS}s",
                                          f"--script={script}", f"http://{HOST}:{self.port}"], text=True)
        used = self.processor_seconds() - used
        requests = int(re.findall(r"(\d+) requests in", report)[0])
        assert requests and "Non-2xx" not in report and "Socket errors" not in report, f"requests failed:\n{report}"
        tail, unit = re.findall(r"^\s+99%\s+([\d.]+)(\w+)", report, re.MULTILINE)[0]
        return Round(Figure(float(re.findall(r"Requests/sec:\s+([\d.]+)", report)[0])), Figure(used * 1000 / requests),
                     Figure(float(tail) * MILLISECONDS_IN[unit]))

    def processor_seconds(self) -> float:
        # The fields after the program's name start with the third; utime and stime are the 14th and 15th.
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> Figure:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return Figure(int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


@contextmanager
def serving(command: Command, folder: Path) -> Iterator[Server]:
    """The command gets a port as its last argument, and must end on SIGTERM."""
    port, log = free_port(), folder / "server.log"
    words = [*map(str, command.words), str(port)]
    with log.open("wb") as output:
        started = time.perf_counter()
        process = subprocess.Popen(words, env=environment_with(command.env), cwd=folder, stdin=subprocess.DEVNULL,
                                   stdout=output, stderr=output)
    try:
        yield Server(process, port, started)
        process.terminate()
        process.wait(TIMEOUT_SECONDS)
    except (AssertionError, OSError, http.client.HTTPException, subprocess.SubprocessError) as error:
        raise AssertionError(f"$ {shlex.join(words)}\n{error}\nIts output is in {log}") from None
    finally:
        process.kill()
        process.wait()
