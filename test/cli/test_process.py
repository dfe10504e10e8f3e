"""The process around the VM: how it ends and crashes, its limits, and what its native code and children see."""
import signal
import threading

from harness.cli import assert_refused, assert_same
from harness.tools import TESTS, Jdk, Once, javac, jdk_tool

NATIVES = "-Dnatives"
SETTINGS = "size=12\n"


class Program:
    """InProcess, as classes with a resource and as an executable. All the tests share one."""
    lock = threading.Lock()
    shared = None

    def __init__(self, space):
        self.classes = Once(lambda: self.compile(space))
        self.executable = Once(lambda: self.link(space))

    @classmethod
    def of(cls, space):
        with cls.lock:
            cls.shared = cls.shared or cls(space)
        return cls.shared

    def compile(self, space):
        space.write("shared/classes/defaults/settings.txt", SETTINGS)
        return javac((TESTS / "cli/java/process").glob("*.java"), space.folder / "shared/classes")

    def link(self, space):
        space.jaot("build", "-cp", self.classes(), "InProcess", "-o", "shared/app").succeeded()
        return space.folder / "shared/app"


def start(space, vm, *arguments, options=(), under=(), env={}):
    """`vm` is the words that start one, or None for the executable."""
    program = Program.of(space)
    options = [f"-Djava.library.path={space.build.root}/lib", *options]
    if vm:
        return space.run(*under, *vm, *options, "-cp", program.classes(), "InProcess", *arguments, env=env)
    quoted = " ".join(f"'{option}'" for option in options)
    return space.run(*under, program.executable(), *arguments, env={**env, "JAOT_OPTIONS": quoted})


def on_java(space, *arguments, **settings):
    return start(space, [jdk_tool("java"), "-XX:-UsePerfData"], *arguments, **settings)


def on_jaot(space, *arguments, **settings):
    return start(space, [space.build.jaot, "run"], *arguments, **settings)


def as_executable(space, *arguments, **settings):
    return start(space, None, *arguments, **settings)


def on_jaot_21(space, *arguments, **settings):
    return start(space, [space.build.jaot, "run", "--jdk", Jdk.of_release(21).home], *arguments, **settings)


def assert_like_java(space, *arguments, runners=(on_jaot, as_executable), **settings):
    expected = on_java(space, *arguments, **settings)
    for runner in runners:
        assert_same(runner(space, *arguments, **settings), expected)
    return expected.stdout


def preloading(space, **variables):
    # Only the VM's own process is to have the library.
    return ["env", f"LD_PRELOAD={space.build.root}/lib/libjaot-test-process.so", *(f"{name}=1" for name in variables)]


def test_every_ending_runs_exit_handlers(space):
    journal = space.folder / "journal"
    for how, status in (("return", 0), ("throw", 1), ("exit", 4), ("halt", 5), ("signal", 143), ("full", 3)):
        for runner in (on_jaot, as_executable):
            outcome = runner(space, "end", how, options=[NATIVES, "-Xmx16m", "-XX:+ExitOnOutOfMemoryError"])
            assert outcome.status == status and outcome.stdout.endswith("exit handler, with GetEnv -2\n"), str(outcome)
            assert journal.read_text() == "one record\n"
            journal.unlink()


def test_hosted_vm_stops_daemons_before_exit_handlers(space):
    hosted = [jdk_tool("java"), f"-XXaltjvm={space.build.root}/lib/server"]
    expected = on_java(space, "end", "return", options=[NATIVES])
    assert_same(start(space, hosted, "end", "return", options=[NATIVES]), expected)


def test_crash_is_reported_and_ends_by_its_signal(space):
    options = [NATIVES, "-XX:ErrorFile=report-%%.txt", "-XX:OnError=echo first; test %p = $PPID && echo second"]
    outcome = on_jaot(space, "touch", options=options, under=["prlimit", "--core=0"])
    assert outcome.status == -signal.SIGSEGV and "\nfirst\n" in outcome.stdout, str(outcome)
    assert outcome.stdout.endswith("\nsecond\n"), str(outcome)
    for report in (outcome.stderr, (space.folder / "report-%.txt").read_text()):
        assert "crashed with SIGSEGV" in report and "InProcess.touchClosedPage" in report, report
    assert on_jaot(space, "touch", options=[NATIVES, "-XX:-CreateCoredumpOnCrash"]).status == 1


def test_fault_in_a_mapping_throws(space):
    runs = [on_jaot(space, "mapping", options=["-Xint"]), on_jaot(space, "mapping"), as_executable(space, "mapping")]
    for outcome in runs:
        assert outcome.stdout == "17 of 17\n17 of 17\nin threads: 40\nafter growing: 42\n", str(outcome)


def test_earlier_handler_gets_its_faults(space):
    assert assert_like_java(space, "touch", options=[NATIVES], under=preloading(space, HANDLES_FAULTS=1)) == "0\n"


def test_library_does_not_change_arithmetic(space):
    for settings in ({"options": [NATIVES]}, {"under": preloading(space)}):
        assert on_jaot(space, "halve", **settings).stdout == "1.1125369292536007E-308\n"


def test_critical_array_stays_in_place(space):
    assert on_jaot(space, "critical", options=[NATIVES]).stdout == "7\n"


def test_native_code_cannot_overflow_into_another_virtual_thread(space):
    assert on_jaot_21(space, "descend", "500").stdout == "500\nreturned\njoined 50\n"
    outcome = on_jaot_21(space, "descend", "1500", under=["prlimit", "--core=0"])
    assert outcome.status == -signal.SIGSEGV and "InProcess.descend" in outcome.stderr, str(outcome)


def test_idle_virtual_threads_take_no_addresses(space):
    # Their stacks would take 100 GB.
    options = ["-Xmx256m", "-XX:ParallelGCThreads=1"]
    outcome = on_jaot_21(space, "park", "50000", options=options, under=["prlimit", f"--as={80 << 30}"])
    assert outcome.stdout == "joined 50000\n", str(outcome)


def test_c_reads_embedded_files(space):
    assert assert_like_java(space, "read", options=[NATIVES], runners=[as_executable]).count(SETTINGS) == 3


def test_child_reads_embedded_file(space):
    for mechanism in ("POSIX_SPAWN", "FORK", "VFORK"):
        outcome = as_executable(space, "child", options=[f"-Djdk.lang.Process.launchMechanism={mechanism}"])
        assert outcome.succeeded().stdout == SETTINGS, str(outcome)


def test_embedded_files_are_read_only_and_their_copies_are_not(space):
    before = Program.of(space).executable().stat()
    assert as_executable(space, "change").stdout == "FileSystemException, read-only\n" * 4
    after = Program.of(space).executable().stat()
    assert (before.st_mode, before.st_mtime) == (after.st_mode, after.st_mtime)
    assert as_executable(space, "copy").stdout == "w\nw\ntrue\n"


def test_limit_on_open_files_is_raised(space):
    limit = ["prlimit", "--nofile=64:256"]
    assert assert_like_java(space, "descriptors", under=limit) == "true\n"
    assert on_jaot(space, "descriptors", options=["-XX:-MaxFDLimit"], under=limit).stdout == "false\n"


def test_libraries_load_without_descriptors(space):
    expected = on_java(space, "starved", "1", under=["prlimit", "--nofile=64"]).succeeded()
    for spare in "0123":
        assert_same(as_executable(space, "starved", spare, under=["prlimit", "--nofile=64"]), expected)


def test_executable_runs_under_a_limit_on_file_size(space):
    for size, action in ((0, "spawn"), (100_000, "spawn"), (0, "compress")):
        assert_like_java(space, action, under=["prlimit", f"--fsize={size}"], runners=[as_executable])
    outcome = as_executable(space, "halve", options=["-Xcomp", "-XX:+PrintCompilation"], under=["prlimit", "--fsize=0"])
    assert "compiled " in outcome.succeeded().stdout and not outcome.stderr, str(outcome)


def test_child_starts_where_files_in_memory_cannot_run(space):
    assert as_executable(space, "spawn", under=preloading(space, NO_EXECUTABLE_MEMFD=1)).stdout == "3\n"


def test_options_for_a_full_heap(space):
    command = "-XX:OnOutOfMemoryError=echo one; echo two"
    assert "\ntwo\ncaught\n" in assert_like_java(space, "full", options=["-Xmx16m", command])
    outcome = on_jaot(space, "full", options=["-Xmx16m", "-XX:+CrashOnOutOfMemoryError"], under=["prlimit", "--core=0"])
    assert outcome.status == -signal.SIGABRT and "Aborting due to" in outcome.stdout, str(outcome)


def test_options_for_the_collector(space):
    assert on_jaot(space, "soft").stdout == "false\n"
    assert on_jaot(space, "soft", options=["-XX:SoftRefLRUPolicyMSPerMB=0"]).stdout == "true\n"
    assert on_jaot(space, "unload").stdout == "true\n"
    assert on_jaot(space, "unload", options=["-Xnoclassgc"]).stdout == "false\n"
    assert 240 <= int(space.jaot("run", "-XX:MaxRAM=1g", "-cp", space.classes, "Probe", "heap").stdout) <= 256


def test_signals_can_be_left_alone(space):
    assert on_jaot(space, "end", "signal", options=[NATIVES, "-Xrs"]).status == -signal.SIGTERM


def test_jni_can_be_checked(space):
    outcome = on_jaot(space, "misuse", options=[NATIVES, "-Xcheck:jni"], under=["prlimit", "--core=0"])
    assert outcome.status == -signal.SIGABRT and "Bad global or local ref" in outcome.stdout, str(outcome)
    assert_like_java(space, "spawn", options=["-Xcheck:jni"], runners=[on_jaot])


def test_leniency_does_not_drop_known_flags(space):
    options = ["-XX:+IgnoreUnrecognizedVMOptions", "-XX:-StackTraceInThrowable"]
    assert_refused(on_jaot(space, "halve", options=options), "StackTraceInThrowable")


def test_properties_of_the_vm(space):
    names = ["java.vm.name", "java.vm.info", "java.vm.specification.version", "jdk.debug", "jdk.module.limitmods",
             "sun.nio.MaxDirectMemorySize"]
    options = [f"-D{name}=mine" for name in names]
    outcome = space.jaot("run", *options, "-cp", space.classes, "Probe", "properties", *names)
    assert "mine" not in outcome.succeeded().stdout and "java.vm.name=jaot" in outcome.stdout, str(outcome)
    show = ["-Dsun.boot.library.path=more", "-cp", space.classes, "Probe", "properties", "java.library.path"]
    for jdk in (Jdk(), Jdk.of_release(21)):
        assert_same(space.jaot("run", *show, env=jdk.env), space.run(jdk.tool("java"), *show))
    assert space.jaot("run", *show, "sun.boot.library.path").stdout.endswith("/lib:more\n")
