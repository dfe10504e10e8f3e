"""jaot trace. The lessons check its text further."""
import json
import os
import pty
import shutil
import subprocess
from typing import Any

from harness.cli import Workspace, assert_refused
from harness.tools import Outcome

Json = dict[str, Any]


def trace(space: Workspace, *words: str) -> Outcome:
    return space.jaot("trace", "-cp", space.classes, "Traced", *words)


def record(space: Workspace, *words: str, status: int = 0) -> Json:
    outcome = trace(space, "--json", *words)
    assert (outcome.status, outcome.stderr) == (status, ""), str(outcome)
    document: Json = json.loads(outcome.stdout)
    assert document["exitStatus"] == status and document["steps"] == len(events(document, "step"))
    return document


def events(document: Json, kind: str) -> list[Json]:
    return [event for event in document["events"] if event["kind"] == kind]


def texts(document: Json, kind: str) -> list[str]:
    return [event["text"] for event in events(document, kind)]


def values(slots: list[Json]) -> list[str]:
    return [slot["value"] for slot in slots]


def test_slots_have_kinds_values_and_names(space: Workspace) -> None:
    steps = events(record(space, "kinds", "--method", "Traced.kinds"), "step")
    assert [(slot["kind"], slot["value"], slot.get("name")) for slot in steps[0]["locals"][:5]] == [
        ("long", "1099511627776L", "wide"), ("second", "~", None), ("float", "0.5f", "single"),
        ("reference", r'"\u001b[31m<b>\n\u202e"', "text"), ("unset", "_", None)]
    shuffled = next(index for index, step in enumerate(steps) if step["instruction"] == "dup2_x2") + 1
    assert values(steps[shuffled]["stack"]) == ["1099511627776L", "~", "long[1]@1", "0", "1099511627776L", "~"]
    assert values(steps[-1]["stack"]) == ["2199023255552.5", "~"] and steps[-1]["line"] == 14


def test_overwriting_half_of_a_long_unsets_the_other(space: Workspace) -> None:
    steps = events(record(space, "slots", "--method", "reusedSlots"), "step")
    assert [values(step["locals"]) for step in steps[-2:]] == [["-1L", "~"], ["_", '"high"']]


def test_jump_to_the_first_instruction_is_no_call(space: Workspace) -> None:
    document = record(space, "loop", "--method", "countDown")
    assert [step["offset"] for step in events(document, "step")].count(0) == 3
    assert texts(document, "push") == ["Traced.countDown(I)I at depth 1"]
    assert texts(record(space, "loop", "--method", "Traced.main"), "dispatch").count(
        "static -> Traced.countDown(I)I") == 1


def test_output_without_a_line_end_keeps_its_own_line(space: Workspace) -> None:
    assert "0" in trace(space, "loop").succeeded().stdout.splitlines()


def test_max_steps(space: Workspace) -> None:
    whole = record(space, "loop")
    assert not whole["truncated"] and record(space, "loop", f"--max-steps={whole['steps']}") == whole
    cut = record(space, "loop", "--max-steps", "3")
    assert cut["truncated"] and events(cut, "step") == events(whole, "step")[:3] and texts(cut, "output") == ["0"]


def test_exit(space: Workspace) -> None:
    document = record(space, "exit", status=3)
    assert texts(document, "output") == ["leaving\n"] and not events(document, "pop")
    assert document["events"][-1]["text"] == "static -> java.lang.System.exit(I)V"
    assert trace(space, "exit").status == 3


def test_uncaught_exception_from_the_library(space: Workspace) -> None:
    thrown, popped, printed = record(space, "throw", status=1)["events"][-3:]
    assert thrown["text"] == r'NumberFormatException@2: "For input string: \"x\""'
    assert "has no handler" in popped["text"] and printed["text"].startswith('Exception in thread "main"')


def test_stack_overflow_pops_every_frame(space: Workspace) -> None:
    document = record(space, "overflow", "--max-steps", "1000000", "-Xss200k", status=1)
    assert texts(document, "throw") == ["StackOverflowError@2"]
    assert len(events(document, "push")) == len(events(document, "pop")) > 500


def test_threads_interleave_the_same_way_on_every_run(space: Workspace) -> None:
    documents = [record(space, "threads", "--max-steps", "100000") for _ in range(4)]
    assert all(document == documents[0] for document in documents) and not documents[0]["truncated"]
    racers = [step["thread"] for step in events(documents[0], "step") if step["method"] == "Traced.race()V"]
    assert set(racers) == {"first", "second", "third"} and racers != sorted(racers)
    assert "\nthread second\n" in trace(space, "threads", "--max-steps", "400").succeeded().stdout


def test_threads_get_a_monitor_in_the_same_order_on_every_run(space: Workspace) -> None:
    outputs = {trace(space, "monitors", "--max-steps", "100000").succeeded().stdout for _ in range(4)}
    assert len(outputs) == 1 and outputs.pop().count("push Traced.add()V") == 30


def test_objects_keep_their_numbers_through_a_collection(space: Workspace) -> None:
    document = record(space, "collect", "--method", "survive")
    assert texts(document, "pop") == ["Traced.survive()Ljava/lang/Object; returns Object@2"]
    assert ["Object@3"] in [values(step["stack"]) for step in events(document, "step")]


def test_library_method(space: Workspace) -> None:
    steps = events(record(space, "library", "--method", "java.util.HashMap.putIfAbsent"), "step")
    assert ["HashMap@1", '"key"', '"value"'] in [values(step["locals"]) for step in steps]
    assert all(step["method"].startswith("java.util.HashMap.putIfAbsent(") for step in steps)


def test_name_without_a_class_means_the_input(space: Workspace) -> None:
    space.write("Own.java", """public class Own {
        static int size() { return new java.util.ArrayList<String>().size(); }
        public static void main(String[] args) { size(); }
    }""")
    document = json.loads(space.jaot("trace", "Own.java", "--method", "size", "--json").succeeded().stdout)
    assert texts(document, "push") == ["Own.size()I at depth 1"]


def test_failed_resolution(space: Workspace) -> None:
    shutil.copy(space.classes / "Traced.class", space.folder)
    outcome = space.jaot("trace", "Traced.class", "absent")
    assert outcome.status == 1 and "-> fails with java.lang.NoClassDefFoundError\n" in outcome.stdout, str(outcome)


def test_colour_only_on_a_terminal(space: Workspace) -> None:
    assert "\x1b" not in trace(space, "kinds").succeeded().stdout
    screen, terminal = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    subprocess.run([space.build.jaot, "trace", "-cp", space.classes, "Traced", "kinds", "--method", "kinds",
                    "--max-steps", "1"], stdout=terminal, env=environment, check=True)
    shown = b""
    while b"untraced" not in shown:
        shown += os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert b"\x1b[36mlload_0" in shown and rb"\u001b[31m" in shown and b"\x1b[31m" not in shown


def test_bad_input(space: Workspace) -> None:
    assert_refused(trace(space, "exit", "--method", "Traced.countDwon"), "Traced.countDown")
    assert_refused(trace(space, "exit", "--max-steps", "many"), "--max-steps")
    assert_refused(space.jaot("trace", "java.util.HashMap"), "main method")
    assert_refused(space.jaot("trace"), "no program")
