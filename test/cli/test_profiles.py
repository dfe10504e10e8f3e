"""Recording profiles, and building with them."""
import json
import re

from harness.cli import assert_refused, assert_same
from harness.tools import TESTS

STORED = TESTS / "cli/profiles/version-1.json"


def record(space, *arguments):
    outcome = space.jaot("run", "--save-profile=profile.json", "-cp", space.classes, "Trained", *arguments)
    assert_same(outcome, space.java("-cp", space.classes, "Trained", *arguments))
    return space.folder / "profile.json"


def entry_of(profile, name="repeat"):
    return next(each for each in json.loads(profile.read_text())["methods"]
                if (each["class"], each["name"]) == ("Trained", name))


def build(space, *options, output="app"):
    return space.jaot("build", "--no-jit", *options, "-cp", space.classes, "Trained", "-o", output)


def built_bytes(space, *options):
    build(space, *options).succeeded()
    return (space.folder / "app").read_bytes()


def assert_runs_as_java(space):
    for receiver in ("record", "a lambda", "other"):
        assert_same(space.run("./app", receiver), space.java("-cp", space.classes, "Trained", receiver))


def test_counts_are_exact_and_survive_an_exit(space):
    entry = entry_of(record(space, "record", "3"))
    assert entry["calls"] == 1
    assert [site["counts"] for site in entry["sites"]] == [[10_000, 1], [10, 9990], [9990]]
    assert entry["sites"][2]["receivers"] == {"Trained$Adding": 9990}


def test_an_executable_records_what_run_does(space):
    build(space).succeeded()
    space.run("./app", "a lambda", env={"JAOT_OPTIONS": "--save-profile=own.json"}).succeeded()
    entry = entry_of(space.folder / "own.json")
    assert entry == entry_of(record(space, "a lambda"))
    assert re.fullmatch(r"Trained\$\$Lambda/\d+", *entry["sites"][2]["receivers"])


def test_training_changes_the_code_and_not_the_results(space):
    untrained = built_bytes(space)
    outcome = build(space, "--train", "'a lambda' 4").succeeded()
    assert "exited with 4" in outcome.stderr and [path.name for path in space.folder.iterdir()] == ["app"]
    assert (space.folder / "app").read_bytes() != untrained
    assert_runs_as_java(space)


def test_version_1_is_read_whole_however_it_was_saved(space):
    stored = json.loads(STORED.read_text())
    assert entry_of(STORED) == entry_of(record(space, "record"))
    expected = built_bytes(space, "--profile", STORED)
    resaved = space.write("resaved.json", "\ufeff" + json.dumps(stored, indent=2).replace("\n", "\r\n"))
    assert built_bytes(space, "--profile", resaved) == expected
    for entry in stored["methods"]:
        for site in entry["sites"]:
            site.pop("receivers", None)
    assert built_bytes(space, "--profile", space.write("less.json", json.dumps(stored))) != expected


def test_a_stale_profile_costs_only_speed(space):
    profile = json.loads(record(space, "record").read_text())
    for number, entry in enumerate(profile["methods"]):
        if entry["class"] != "Trained":
            entry[("class", "name", "descriptor")[number % 3]] += "Gone"
        for site in entry["sites"]:
            site["counts"] = site["counts"][::-1] + [7] * (site["offset"] % 2)
            site["receivers"] = {"java.lang.String": 9990, "Gone": 1, "java.util.function.IntUnaryOperator": 9990}
    build(space, "--profile", space.write("stale.json", json.dumps(profile)), "--profile", STORED).succeeded()
    assert_runs_as_java(space)


def test_bad_profiles_are_refused(space):
    text = STORED.read_text()
    for name, contents, cause in [("cut.json", text[:-20], "damaged"), ("empty.json", "", "damaged"),
                                  ("wide.json", text.encode("utf-16"), "UTF-8"), ("other.json", "[1]", "not a profile"),
                                  ("new.json", text.replace('"version":1', '"version":2'), "version 2"),
                                  ("negative.json", text.replace('"calls":1', '"calls":-1'), "damaged")]:
        assert_refused(build(space, "--profile", space.write(name, contents)), name, cause)
    assert_refused(build(space, "--profile", "absent.json"), "absent.json")
    assert_refused(build(space, "--profile", space.write("kept.json", text), output="kept.json"), "replace")
    assert_refused(space.jaot("run", "--save-profile=no/where", "-cp", space.classes, "Trained", "record"), "no/where")
    assert not (space.folder / "app").exists()


def test_profile_can_come_from_a_pipe(space):
    profile = record(space, "record")
    space.jaot("build", "--no-jit", "--profile", "/dev/stdin", "-cp", space.classes, "Trained", "-o", "piped",
               stdin=profile.read_text()).succeeded()
    assert (space.folder / "piped").read_bytes() == built_bytes(space, "--profile", profile)


def test_folder_of_profiles(space):
    program = ["-cp", space.classes, "Shipped"]
    folder = space.write("runs/notes.txt", "").parent
    assert_refused(space.jaot("build", "--profile", folder, *program), "runs", ".profile")
    for _ in range(2):
        space.jaot("run", f"--save-profile={folder}", *program, "deep", "3").succeeded()
    first, _ = folder.glob("*.profile")
    assert_refused(space.jaot("build", "--profile", folder, *program, "-o", first), "would replace a profile")
    space.jaot("build", "--no-jit", "--profile", folder, *program).succeeded()
    assert space.run("./Shipped", "deep", "3").stdout == "at the bottom\n"
