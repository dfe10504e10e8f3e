"""How the collector uses threads."""
import re

from harness.tools import TESTS


def workers_used(space, threads):
    log = space.jaot("run", "-verbose:gc", f"-XX:ParallelGCThreads={threads}", TESTS / "programs/SharedTracing.java")
    assert "Pause Full" in log.succeeded().stdout
    return [int(count) for count in re.findall(r"Using (\d+) workers", log.stdout)]


def test_long_collections_use_the_threads_that_are_allowed(space):
    assert 2 <= max(workers_used(space, 3)) <= 3
    assert workers_used(space, 1) == []
