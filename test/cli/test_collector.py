"""How the collector uses threads, and how often it runs under stress."""
import re

from harness.tools import TESTS


def workers_used(space, threads):
    log = space.jaot("run", "-verbose:gc", f"-XX:ParallelGCThreads={threads}", TESTS / "programs/SharedTracing.java")
    assert "Pause Full" in log.succeeded().stdout
    return [int(count) for count in re.findall(r"Using (\d+) workers", log.stdout)]


def test_long_collections_use_the_threads_that_are_allowed(space):
    assert 2 <= max(workers_used(space, 3)) <= 3
    assert workers_used(space, 1) == []


def test_stress_counts_what_buffers_serve(space):
    log = space.jaot("run", "-XX:GCStressInterval=1000", "-verbose:gc", "-cp", space.classes, "HeapShapes", "small")
    assert 100 <= log.succeeded().stdout.count("(Stress)") <= 150, str(log)
