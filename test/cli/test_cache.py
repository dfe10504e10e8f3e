"""Whatever state the cache is in, the result is the same."""
import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor


def run_with_cache(space, cache="cache", options=()):
    outcome = space.jaot("run", "-Xint", *options, "-cp", space.classes, "Probe", "arguments", "x",
                         env={"XDG_CACHE_HOME": str(space.folder / cache)})
    assert (outcome.status, outcome.stdout, outcome.stderr) == (0, "[x]\n", ""), str(outcome)


def the_image(space):
    [image] = (space.folder / "cache/jaot/boot").iterdir()
    return image


def test_image_is_made_once(space):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(run_with_cache, [space] * 3))
    first = the_image(space).stat().st_ino
    run_with_cache(space)
    assert the_image(space).stat().st_ino == first


def test_damaged_image_is_replaced(space):
    run_with_cache(space)
    sound = the_image(space).read_bytes()
    middle = len(sound) // 2
    one_bit_wrong = sound[:middle] + bytes([sound[middle] ^ 1]) + sound[middle + 1:]
    for damaged in (sound[:middle], sound[:4096] + bytes(len(sound) - 4096), one_bit_wrong, b""):
        the_image(space).write_bytes(damaged)
        run_with_cache(space)
        # The header, in the first page, has the time of writing.
        assert the_image(space).read_bytes()[4096:] == sound[4096:]


def test_image_that_was_copied_without_its_times_is_kept(space):
    run_with_cache(space)
    before = the_image(space).stat()
    the_image(space).touch()
    run_with_cache(space)
    after = the_image(space).stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_cache_that_others_can_write_is_not_used(space):
    shared = space.folder / "cache/jaot"
    shared.mkdir(parents=True)
    shared.chmod(0o777)
    run_with_cache(space)
    assert not list(shared.iterdir())


def test_cache_that_cannot_be_made(space):
    space.write("file", "")
    run_with_cache(space, "file/cache")


def test_read_only_or_full_cache(space):
    (space.folder / "cache").mkdir()
    for options in ("ro", "size=64k"):
        script = f'mount -t tmpfs -o {options},mode=700 none cache && exec "$@"'
        outcome = space.run("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", space.build.jaot, "run",
                            "-Xcomp", "-cp", space.classes, "HotLoop", "3",
                            env={"XDG_CACHE_HOME": str(space.folder / "cache")})
        assert (outcome.status, outcome.stdout, outcome.stderr) == (0, "33\n", ""), str(outcome)


def test_killed_maker_leaves_nothing_in_the_way(space):
    env = {**os.environ, "XDG_CACHE_HOME": str(space.folder / "cache")}
    with subprocess.Popen([space.build.jaot, "run", "-Xint", "-cp", space.classes, "HotLoop", "1"], env=env) as maker:
        while maker.poll() is None and not list(space.folder.glob("cache/jaot/boot/*.lock")):
            time.sleep(0.001)
        maker.kill()
    run_with_cache(space)
    assert len(list(space.folder.glob("cache/jaot/boot/*.image"))) == 1


def test_updated_jdk_gets_a_new_image(space):
    home = space.jaot("run", "-Xint", "-cp", space.classes, "Probe", "properties", "java.home").stdout.split("=")[1]
    jdk = space.folder / "jdk"
    space.run("cp", "-rs", home.strip(), jdk).succeeded()
    library = jdk / "lib/libjava.so"
    for count in (1, 2):
        contents = library.read_bytes()
        library.unlink()
        library.write_bytes(contents + b"updated")
        run_with_cache(space, options=["--jdk", jdk])
        assert len(list(space.folder.glob("cache/jaot/boot/*.image"))) == count


def test_old_images_are_removed(space):
    (space.folder / "cache/jaot").mkdir(0o700, parents=True)
    (space.folder / "cache/jaot/boot").mkdir(0o700)
    for number in range(20):
        space.write(f"cache/jaot/boot/{number}.image", "of another build")
    run_with_cache(space)
    assert len(list((space.folder / "cache/jaot/boot").iterdir())) == 6


def test_prepared_cache_serves_a_build(space):
    env = {"XDG_CACHE_HOME": str(space.prepared_cache())}
    built = space.jaot("build", "-cp", space.classes, "HotLoop", env=env).succeeded()
    assert "preparing" not in built.stderr, str(built)
    assert re.search(r"^  base +[\d.]+ MB +1 file ", space.jaot("cache", env=env).succeeded().stdout, re.MULTILINE)


def test_clearing_removes_only_what_jaot_keeps(space):
    run_with_cache(space)
    foreign = space.write("cache/jaot/notes.txt", "mine")
    space.jaot("cache", "clear", env={"XDG_CACHE_HOME": str(space.folder / "cache")}).succeeded()
    assert list(foreign.parent.iterdir()) == [foreign]


def test_code_is_kept_under_its_limit(space):
    cache = space.folder / "cache"
    code = cache / "jaot/code"
    for folder in code.parent, code:
        folder.mkdir(0o700, parents=True)
    for number in range(12):
        with (code / f"old-{number}").open("wb") as entry:
            entry.truncate(100_000_000)
        os.utime(entry.name, (number, number))
    # As if other runs had written 64 MB since the last trim.
    (code / "tally").write_bytes(bytes(64_000_000 // 4096))
    space.jaot("run", "-Xcomp", "-cp", space.classes, "HotLoop", "3",
               env={"XDG_CACHE_HOME": str(cache), "JAOT_BASE_IMAGE": "boot"}).succeeded()
    assert {entry.name for entry in code.glob("old-*")} == {f"old-{number}" for number in range(4, 12)}
