"""Profiles that jars carry."""
import json
import re

from harness.cli import assert_same
from harness.tools import TESTS

STORED = (TESTS / "cli/profiles/version-1.json").read_text()
ENTRY = "META-INF/jaot/trained.profile"


def build(space, files, *options):
    """Gives the log, and the size of the loop's code. The files go in a jar of their own, later on the class path."""
    jar = space.jar("library.jar", files=files, with_classes=False)
    log = space.jaot("build", "--no-jit", *options, "-cp", f"{space.classes}:{jar}", "Trained", "-o", "app").succeeded()
    return log.stderr, re.findall(r"(\w+) T Trained\.repeat$", space.run("nm", "-S", "app").stdout, re.MULTILINE)[0]


def test_a_build_uses_it_unasked(space):
    _, untrained = build(space, {"META-INF/trained.profile": STORED, "META-INF/jaot/notes.txt": STORED})
    _, trained = build(space, {}, "--profile", space.write("own.json", STORED))
    log, carried = build(space, {ENTRY: STORED})
    assert carried == trained != untrained and "warning" not in log
    assert_same(space.run("./app", "a lambda"), space.java("-cp", space.classes, "Trained", "a lambda"))


def test_the_users_own_counts_come_first(space):
    own = space.write("own.json", STORED.replace('"Trained$Adding":', '"Gone":'))
    assert build(space, {ENTRY: STORED}, "--profile", own)[1] == build(space, {}, "--profile", own)[1]


def test_a_bad_one_is_named_and_left_out(space):
    bad = {"cut": (STORED[:-20], "damaged"), "other": ("[1]", "not a profile"),
           "new": (json.dumps({**json.loads(STORED), "version": 2}), "version 2"),
           "deep": ('{"a":' + "[" * 200_000 + "]" * 200_000 + ',"b":1,"c":2}', "not a profile"),
           "huge": (" " * (33 << 20), "too large")}
    files = {f"META-INF/jaot/{name}.profile": contents for name, (contents, _) in bad.items()}
    log, size = build(space, {**files, ENTRY: STORED})
    for name, (_, cause) in bad.items():
        assert re.search(rf"warning: .*/{name}\.profile in \S*library\.jar .*{cause}.*; building without it", log), log
    assert size == build(space, {ENTRY: STORED})[1]
