"""Starting and running within the limits that options, the system and control groups set."""
import os

from harness.cli import assert_same

MB, GB = 1 << 20, 1 << 30
WITH_OWN_MOUNTS = ("unshare", "--map-root-user", "--mount", "sh", "-c")


def shapes(space, *options, mode="sizes", prefix=(), **settings):
    return space.run(*prefix, space.build.jaot, "run", *options, "-cp", space.classes, "HeapShapes", mode, **settings)


def numbers(outcome):
    return [int(word) for word in outcome.succeeded().stdout.split()]


def test_starts_under_limits_on_addresses_and_data(space):
    for limit in (f"--as={2400 * MB}", f"--data={190 * MB}"):
        assert numbers(shapes(space, "-Xmx64m", prefix=("prlimit", limit)))[1] == 64
        assert numbers(shapes(space, prefix=("prlimit", limit)))[1] >= 126
        assert numbers(space.run("prlimit", limit, space.probe(), "heap", env={"JAOT_OPTIONS": "-Xmx64m"})) == [64]
    assert numbers(shapes(space, "-Xmx20g", prefix=("prlimit", f"--data={400 * MB}")))[1] == 20 << 10
    assert numbers(shapes(space, "-XX:MaxRAMPercentage=100", prefix=("prlimit", f"--as={4 * GB}")))[1] <= 2 << 10


def test_heap_beyond_the_limit_on_addresses(space):
    outcome = shapes(space, "-Xmx8g", prefix=("prlimit", f"--as={4 * GB}"))
    assert outcome.status == 1 and "Could not reserve" in outcome.stdout, str(outcome)


def test_heaps_that_need_a_wider_shift(space):
    """Large objects lie at the top of the addresses, so these runs use references that a narrower shift cannot make."""
    for gigabytes in 28, 64, 120:
        assert numbers(shapes(space, f"-Xmx{gigabytes}g"))[1] == gigabytes << 10
        churn = ("-cp", space.classes, "OldSpace", "8", "6")
        ours = space.jaot("run", f"-Xmx{gigabytes}g", "-XX:+StressMarking", "-XX:+VerifyHeap", *churn)
        assert ours.succeeded().stdout == space.java(*churn).stdout
    assert numbers(space.run(space.probe(), "heap", env={"JAOT_OPTIONS": "-Xmx64g"})) == [64 << 10]
    for option in "-Xmx", "-Xms":
        outcome = shapes(space, f"{option}124g")
        assert outcome.status == 1 and f"{option} is above the largest heap" in outcome.stdout, str(outcome)


def test_addresses_pass_between_small_and_large_objects(space):
    """Under this limit the heap has few more addresses than -Xmx."""
    tight = ("prlimit", f"--as={2300 * MB}")
    phases = shapes(space, "-Xmx256m", "-XX:+VerifyHeap", mode="phases", prefix=tight).succeeded()
    assert phases.stdout.count("filled") == 6, str(phases)
    gaps = shapes(space, "-Xmx256m", "-XX:+VerifyHeap", "-verbose:gc", mode="gaps", prefix=tight).succeeded()
    assert "(Compaction)" in gaps.stdout and "damaged: 0\n" in gaps.stdout, str(gaps)


def test_initial_heap(space):
    assert numbers(shapes(space, "-Xms25g"))[1] == 25 << 10
    assert numbers(shapes(space, "-Xms300m", mode="total")) == [300]
    assert numbers(shapes(space, "-Xmx200m", "-XX:InitialRAMPercentage=100", mode="total")) == [200]
    for options in (["-Xms128m", "-Xmx64m"], ["-Xms1k"]):
        assert_same(shapes(space, *options), space.java(*options, "-cp", space.classes, "HeapShapes", "sizes"))


def in_groups(space, name, groups, mounts, files, *options):
    """The processors and megabytes of heap of a process that finds these in /proc. Mounts are in the folder `name`."""
    folder = space.folder / name
    lines = (f"30 20 0:26 {root} {folder}/{point} rw shared:9 - {kind} none rw,{controllers}\n"
             for root, point, kind, controllers in mounts)
    described = {"cgroup": groups, "mountinfo": "1 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + "".join(lines)}
    for path, contents in {**described, **files}.items():
        space.write(f"{name}/{path}", f"{contents}\n")
    script = 'for file in cgroup mountinfo; do mount --bind "$0/$file" /proc/$$/$file || exit; done; exec "$@"'
    return numbers(shapes(space, *options, prefix=(*WITH_OWN_MOUNTS, script, folder)))


def test_control_groups_of_version_1(space):
    files = {"c/cpu.cfs_quota_us": 50000, "c/cpu.cfs_period_us": 100000, "m/memory.limit_in_bytes": GB,
             "s/cpu.cfs_quota_us": -1}
    mounts = [("/docker/a", "s", "cgroup", "cpuset"), ("/docker/a", "c", "cgroup", "cpuacct,cpu"),
              ("/docker/a", "m", "cgroup", "memory")]
    groups = "5:cpuset:/docker/a\n4:memory:/docker/a\n3:cpuacct,cpu:/docker/a"
    assert in_groups(space, "docker", groups, mounts, files) == [1, 256]
    assert in_groups(space, "renamed", groups.replace("docker/a", ""), mounts, files) == [1, 256]
    inherited = {**files, "m/memory.stat": f"cache 0\nhierarchical_memory_limit {800 * MB}\ntotal_cache 0"}
    assert in_groups(space, "inherited", groups, mounts, inherited) == [1, 200]
    assert in_groups(space, "ignored", groups, mounts, files, "-XX:-UseContainerSupport") == numbers(
        shapes(space, "-XX:-UseContainerSupport"))
    assert in_groups(space, "initial", groups, mounts, files, "-Xms768m") == [1, 768]
    small = {**files, "m/memory.limit_in_bytes": 200 * MB}
    for percentage, heap in ((20, 40), (50, 100), (80, 126)):
        assert in_groups(space, f"small{percentage}", groups, mounts, small,
                         f"-XX:MinRAMPercentage={percentage}") == [1, heap]


def test_control_groups_of_version_2(space):
    files = {"a b/pod/memory.max": 2 * GB, "a b/pod/x:y/memory.max": "max", "a b/pod/cpu.max": "max 100000",
             "a b/pod/x:y/cpu.max": "100000 100000", "a b/other/memory.max": GB}
    assert in_groups(space, "nested", "0::/pod/x:y", [("/", "a\\040b", "cgroup2", "nsdelegate")], files) == [1, 512]
    assert in_groups(space, "below", "0::/k/pod/x:y", [("/k/po", "a\\040b/other", "cgroup2", ""),
                                                       ("/k", "a\\040b", "cgroup2", "")], files) == [1, 512]
    hybrid = [("/", "a\\040b", "cgroup2", ""), ("/", "m", "cgroup", "memory")]
    assert in_groups(space, "hybrid", "4:memory:/job\n0::/pod/x:y", hybrid,
                     {**files, "m/job/memory.limit_in_bytes": GB}) == [1, 256]
    assert in_groups(space, "none", "", [], {})[0] == len(os.sched_getaffinity(0))


def test_malloc_stays_out_of_the_fixed_spaces(space):
    """The C heap starts anywhere in the first gigabyte. With this setting it asks for over a gigabyte at once."""
    outcome = shapes(space, "-Xmx64m", env={"GLIBC_TUNABLES": f"glibc.malloc.top_pad={GB + 100 * MB}"})
    assert numbers(outcome)[1] == 64


def test_cache_on_a_noexec_mount(space):
    (space.folder / "view").mkdir()
    script = 'mount --bind "$0" view && mount -o remount,bind,ro,noexec view && exec "$@"'
    outcome = shapes(space, "-Xmx64m", env={"XDG_CACHE_HOME": str(space.folder / "view")},
                     prefix=(*WITH_OWN_MOUNTS, script, space.prepared_cache()))
    assert numbers(outcome)[1] == 64 and not outcome.stderr, str(outcome)
