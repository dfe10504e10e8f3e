"""How the collector uses threads, when it marks beside the program, and how often it runs under stress."""
import os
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


def old_space(space, *words):
    options = [word for word in words if word.startswith("-")]
    arguments = words[len(options):]
    return space.jaot("run", "-verbose:gc", *options, "-cp", space.classes, "OldSpace", *arguments).succeeded()


def assert_same_sum(space, outcome, *arguments):
    assert space.java("-cp", space.classes, "OldSpace", *arguments).succeeded().stdout in outcome.stdout


def test_short_run_starts_no_collector_thread(space):
    outcome = old_space(space, "0", "0")
    assert "jaot\n" in outcome.stderr and "jaot marker" not in outcome.stderr and "jaot collector" not in outcome.stderr


def test_pause_goal_decides_between_marking_and_full_collections(space):
    marked = old_space(space, "-Xmx400m", "-XX:MaxGCPauseMillis=2", "40", "8")
    assert "(Remark)" in marked.stdout and "(Mixed)" in marked.stdout and "Pause Full" not in marked.stdout, str(marked)
    assert "jaot marker" in marked.stderr
    assert_same_sum(space, marked, "40", "8")
    relaxed = old_space(space, "-Xmx400m", "-XX:MaxGCPauseMillis=100000", "40", "8")
    assert "Pause Full" in relaxed.stdout and "Concurrent" not in relaxed.stdout, str(relaxed)
    assert relaxed.stdout.count("Pause Young") < marked.stdout.count("Pause Young") / 2


def test_allocating_faster_than_marking_is_no_error(space):
    """On one processor, in a heap that is nearly full."""
    processor = str(min(os.sched_getaffinity(0)))
    outcome = space.run("taskset", "-c", processor, space.build.jaot, "run", "-verbose:gc", "-Xmx50m",
                        "-XX:MaxGCPauseMillis=2", "-cp", space.classes, "OldSpace", "40", "3").succeeded()
    assert "(Concurrent Start)" in outcome.stdout, str(outcome)
    assert_same_sum(space, outcome, "40", "3")


def test_marking_clears_references_and_unloads_classes(space):
    outcome = old_space(space, "-XX:+ExplicitGCInvokesConcurrent", "-XX:+VerifyHeap", "-Xlog:class+unload", "forget")
    assert "alive 5\n" in outcome.stdout and "alive 0, finalized true\n" in outcome.stdout, str(outcome)
    assert "unloading class" in outcome.stdout and "Pause Full" not in outcome.stdout, str(outcome)
