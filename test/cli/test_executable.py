"""An executable stands alone, and behaves as `java -jar` does where it runs."""
import os
import re
import shutil

from harness.cli import assert_same

# A root that holds only the C library, /proc and the executable, read-only, for a user with no privileges.
ISOLATE = """
set -e
executable=$1
shift
mkdir root
mount -t tmpfs none root
mkdir root/proc
mount --rbind /proc root/proc
cp -L --parents $(ldd "$executable" | grep -o '/[^ ]*') root
touch root/app
mount --bind -o ro "$executable" root/app
mount -o remount,ro,bind root
exec unshare --map-user=65534 --map-group=65534 --root=root /app "$@"
"""


def probe_on_java(space, *arguments, options=(), **settings):
    jar = space.jar("probe.jar", {"Main-Class": "Probe"}, {"data/greeting.txt": "hello from the jar\n"})
    return space.java(*options, "-jar", jar, *arguments, **settings)


def build(space, *program):
    space.jaot("build", *program, "-o", "app").succeeded()
    return space.folder / "app"


def test_links_to_the_c_library_alone(space):
    libraries = re.findall(r"^\s*(\S+) =>", space.run("ldd", space.probe()).succeeded().stdout, re.MULTILINE)
    assert "libc.so.6" in libraries and set(libraries) <= {"libc.so.6", "libm.so.6"}, libraries


def test_runs_in_isolation(space):
    env = {"LC_ALL": "C"}  # that root has no other locale
    isolated = space.run("unshare", "--map-root-user", "--mount", "sh", "-c", ISOLATE, "sh", space.probe(), "library",
                         env=env)
    assert_same(isolated, probe_on_java(space, "library", env=env).succeeded())


def test_java_home_reads_like_files(space):
    assert_same(space.run(space.probe(), "home"), probe_on_java(space, "home").succeeded())


def test_starts_processes(space):
    assert space.run(space.probe(), "spawn", "sh", "-c", "echo child; exit 3").stdout == "child\n3\n"


def test_every_argument_goes_to_main(space):
    arguments = ["arguments", "-Xmx1m", "--help", "@file", "", "\u00e9 \u65e5"]
    assert_same(space.run(space.probe(), *arguments), probe_on_java(space, *arguments))


def test_exit_codes(space):
    assert space.run(space.probe(), "exit", "42").status == 42
    thrown, expected = space.run(space.probe(), "throw"), probe_on_java(space, "throw")
    assert (thrown.status, thrown.stderr) == (1, expected.stderr), str(thrown)


def test_settings_are_those_of_the_run(space):
    elsewhere = space.write("elsewhere/file", "").parent
    for env, options in (({"LC_ALL": "C", "TZ": "Asia/Tokyo"}, ["-XX:ActiveProcessorCount=5"]),
                         ({"PROBE": "set"}, ["-Dcolor=red", "-Duser.language=de", "-Duser.home=/home/other"]),
                         ({}, ["-Dfile.encoding=ISO-8859-1", "-Djava.lang.Integer.IntegerCache.high=500"])):
        settings = {"cwd": elsewhere, "stdin": "typed"}
        expected = probe_on_java(space, "settings", options=options, env=env, **settings).succeeded()
        for boot in ([], ["-Xshare:off"]):
            ours = {**env, "JAOT_OPTIONS": " ".join(options + boot)}
            assert_same(space.run(space.probe(), "settings", env=ours, **settings), expected)
            assert_same(space.jaot("run", *options, *boot, "-jar", "../probe.jar", "settings", env=env, **settings),
                        expected)


def test_user_is_that_of_the_run(space):
    outcome = space.run("unshare", "--map-user=65534", space.probe(), "properties", "user.name")
    assert outcome.stdout == "user.name=nobody\n", str(outcome)


def test_options_of_the_build_are_defaults(space):
    app = build(space, "-Da=built", "-Db=built", "-Xmx64m", "-cp", space.classes, "Probe")
    assert space.run(app, "properties", "a", "b", env={"JAOT_OPTIONS": "-Db=run"}).stdout == "a=built\nb=run\n"
    assert 48 <= int(space.run(app, "heap").succeeded().stdout) <= 64


def test_manifest_is_followed(space):
    fixed = space.jar("opt/fixed.jar", {"Class-Path": "near.jar"}, {"name": "absolute\n"}, with_classes=False)
    space.jar("opt/near.jar", {}, {"name": "beside the absolute one\n"}, with_classes=False)
    space.jar("dist/lib dir/classes.jar", {}, {"name": "relative\n"})
    space.write("dist/bin/conf/name", "folder\n")
    manifest = {"Main-Class": "Probe", "Add-Opens": "java.base/java.lang",
                "Class-Path": f"absent.jar {fixed.as_uri()} ../lib%20dir/classes.jar conf/"}
    jar = space.jar("dist/bin/app.jar", manifest, {"name": "main\n"}, with_classes=False)
    expected = space.java("-jar", jar, "resources", "name")
    assert expected.stdout.count("\n") == 5, str(expected)
    app = build(space, jar)
    shutil.move(space.folder / "dist/bin/conf", app.parent)
    shutil.rmtree(space.folder / "dist")
    shutil.rmtree(space.folder / "opt")
    assert_same(space.run(app, "resources", "name"), expected)
    assert space.run(app, "opens").stdout == "true\n"


def test_inherited_main(space):
    outcome = space.jaot("build", "-cp", space.classes, "InheritedMain", "-o", "app").succeeded()
    assert re.search(r"compiled [1-9]\d* methods", outcome.stderr), str(outcome)
    os.symlink("app", space.folder / "link")
    assert space.run(space.folder / "link", "3").stdout == "33\n"
