"""Whatever state the cache is in, the result is the same."""
from concurrent.futures import ThreadPoolExecutor


def run_with_cache(space, cache="cache"):
    outcome = space.jaot("run", "-Xint", "-cp", space.classes, "Probe", "arguments", "x",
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
    for damaged in (sound[:len(sound) // 2], sound[:4096] + bytes(len(sound) - 4096)):
        the_image(space).write_bytes(damaged)
        run_with_cache(space)
        assert the_image(space).read_bytes() == sound


def test_cache_that_others_can_write_is_not_used(space):
    shared = space.folder / "cache/jaot"
    shared.mkdir(parents=True)
    shared.chmod(0o777)
    run_with_cache(space)
    assert not list(shared.iterdir())


def test_cache_that_cannot_be_made(space):
    space.write("file", "")
    run_with_cache(space, "file/cache")


def test_old_images_are_removed(space):
    (space.folder / "cache/jaot").mkdir(0o700, parents=True)
    (space.folder / "cache/jaot/boot").mkdir(0o700)
    for number in range(20):
        space.write(f"cache/jaot/boot/{number}.image", "of another build")
    run_with_cache(space)
    assert len(list((space.folder / "cache/jaot/boot").iterdir())) == 6
