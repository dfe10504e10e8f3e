"""The JDK's own jps, jstack, jmap, jinfo, jstat and jcmd against jaot; heap dumps; and -Xlog."""
import gzip
import os
import re
import signal
import socket
import time
from pathlib import Path

from harness.cli import assert_refused
from harness.tools import Jdk

from .tooling import assert_has, build_program, compile_program, every_jdk, use

HPROF = b"JAVA PROFILE 1.0.2\0"
END_OF_DUMP = b"\x2c" + bytes(8)


def watch(space, *command, **settings):
    process = space.start(*command, **settings)
    process.until("ready\n")
    return process


def watch_run(space, *options, prefix=()):
    compile_program(space, "Watched")
    return watch(space, *prefix, space.build.jaot, "run", *options, "-cp", "classes", "Watched")


def own_threads(dump):
    """Their states, the program's frames and all lines about locks, without what varies from run to run."""
    kept = {}
    thread = r'^"(nested|left|right|waiter)" #\d+ .*daemon prio=5 .*\n((?:[ \t].*\n|\n)+)'
    for name, body in re.findall(thread, dump, re.M):
        # HotSpot's interpreter has gone past the line of a monitor that it waits for.
        body = re.sub(r"<0x\w+>|:\d+(?=\)\n\t- waiting to lock)", "", body)
        lines = [line.strip() for line in body.splitlines()]
        kept[name] = [line for line in lines if re.match(r"java.lang.Thread.State|at Watched\.|- |Locked", line)]
    assert len(kept) == 4, dump
    return kept


def test_tools_against_an_executable(space):
    compile_program(space, "Watched")
    for jdk in every_jdk():
        with watch(space, jdk.tool("java"), "-Xint", "-cp", "classes", "Watched") as java:
            expected = own_threads(use(space, jdk, "jstack", "-l", java.pid).succeeded().stdout)
            java.finish()
        build_program(space, "Watched", jdk=jdk)
        with watch(space, "./app", env={"JAOT_OPTIONS": "-Xmx64m -Dcolour=teal"}) as app:
            def tool(name, *words):
                return use(space, jdk, name, *words).succeeded().stdout

            dump = tool("jstack", "-l", app.pid)
            assert own_threads(dump) == expected, f"{own_threads(dump)}\nbut:\n{expected}"
            assert_has(dump, "^Full thread dump ", r"Thread.run\(java.base@[^/]+/Thread.java:\d+\)",
                       '^"left":\n  waiting for ownable synchronizer .*\n  which is held by "right"',
                       "^Found 1 deadlock")
            assert_has(tool("jmap", "-histo:live", app.pid), r"^ +\d+: +1234 +\d+  Watched\$Order$")
            assert tool("jinfo", "-flag", "MaxHeapSize", app.pid) == f"-XX:MaxHeapSize={64 << 20}\n"
            assert_has(tool("jps", "-lv"), f"^{app.pid} Watched .*-Xmx64m")
            commands = {"help": "^GC.heap_dump$", "Thread.print": '^"nested"', "GC.class_histogram": "^Total ",
                        "GC.heap_info": r"used \d+K", "GC.run": "", "VM.version": r"^JDK \d\d",
                        "VM.flags": "-XX:MaxHeapSize=",
                        "VM.uptime": r"^\d+\.\d+ s$", "VM.command_line": "^java_command: Watched$",
                        "VM.system_properties": "^colour=teal$", "ManagementAgent.start_local": "",
                        "ManagementAgent.status": "^Agent: enabled", "help VM.log": "decorators",
                        "GC.heap_dump -overwrite heap.hprof": "^Heap dump file created",
                        "Thread.dump_to_file -overwrite threads.txt": "^Created .*threads.txt"}
            space.write("commands", "\n".join(commands))
            assert_has(tool("jcmd", app.pid, "-f", "commands"), *commands.values())
            assert_has((space.folder / "threads.txt").read_text(), r"Watched.third\(Watched.java:\d+\)")
            names, values = (line.split() for line in tool("jstat", "-gc", app.pid).splitlines())
            counters = dict(zip(names, values))
            assert int(counters["FGC"]) >= 1 and float(counters["OU"]) > 0, counters
            assert app.finish().succeeded().stdout == "ready\n"
            assert not Path(f"/tmp/.java_pid{app.pid}").exists()
            assert not list(Path("/tmp").glob(f"hsperfdata_*/{app.pid}"))


def test_locks_in_each_tier(space):
    dumps = []
    for options in ["-Xint"], ["-XX:+ForceBaselineCode"], ["-XX:+ForceHotCode"]:
        with watch_run(space, *options) as app:
            app.process.send_signal(signal.SIGQUIT)
            dumps.append(own_threads(app.until("JNI global refs")))
            app.finish().succeeded()
    assert dumps[0] == dumps[1] == dumps[2] and sum("locked" in line for line in dumps[0]["nested"]) == 4, dumps


def request(pid, words):
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(f"/tmp/.java_pid{pid}")
        client.sendall(words)
        client.shutdown(socket.SHUT_WR)
        return client.makefile("rb").read()


def test_bad_requests_leave_the_program_running(space):
    with watch_run(space) as app:
        def jcmd(*words):
            return use(space, Jdk(), "jcmd", app.pid, *words).stdout

        assert_has(jcmd("No.such"), "Unknown diagnostic command")
        assert_has(jcmd("Thread.print", "-x"), "Unknown argument '-x'")
        assert_has(jcmd("GC.heap_dump"), "'filename' is mandatory")
        assert_has(jcmd("JVMTI.agent_load", "/no/such.so"), "Could not find agent library")
        assert os.stat(f"/tmp/.java_pid{app.pid}").st_mode & 0o777 == 0o600
        assert request(app.pid, b"7\0jcmd\0\0\0\0").startswith(b"101\n")
        assert request(app.pid, b"1\0jcmd\0VM.upt") == b""
        assert request(app.pid, b"1\0\x1b[2J\0\0\0\0") == b"-1\nOperation ^[[2J not recognized!\n"
        assert request(app.pid, b"1\0setflag\0MaxHeapSize\x001\0\0").startswith(b"-1\n")
        # As when /tmp is cleaned.
        os.unlink(f"/tmp/.java_pid{app.pid}")
        assert_has(jcmd("VM.uptime"), r" s$")
        assert app.finish().succeeded().stdout == "ready\n"


def test_attaching_can_be_turned_off(space):
    with watch_run(space, "-XX:+DisableAttachMechanism", "-XX:-UsePerfData") as app:
        space.write(f".attach_pid{app.pid}", "")
        app.process.send_signal(signal.SIGQUIT)
        app.until("JNI global refs")
        time.sleep(0.5)
        assert not Path(f"/tmp/.java_pid{app.pid}").exists() and not list(Path("/tmp").glob(f"hsperfdata_*/{app.pid}"))
    with watch_run(space, "-Xrs") as app:
        assert request(app.pid, b"1\0jcmd\0VM.uptime\0\0\0").startswith(b"0\n")
        app.finish().succeeded()


def test_heap_dumps(space):
    with watch_run(space) as app:
        space.write("kept.hprof", "precious")
        assert_has(use(space, Jdk(), "jcmd", app.pid, "GC.heap_dump", "kept.hprof").stdout, "File exists")
        use(space, Jdk(), "jmap", "-dump:live,gz=1,file=packed.hprof.gz", app.pid).succeeded()
        app.finish().succeeded()
    assert (space.folder / "kept.hprof").read_text() == "precious"
    (space.folder / "dumps").mkdir()
    full = space.jaot("run", "-Xmx32m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=dumps",
                      "-cp", "classes", "Watched", "fill")
    assert full.status == 1 and "OutOfMemoryError" in full.stderr, str(full)
    assert_has(full.stdout, r"^Dumping heap to dumps/java_pid\d+.hprof \.\.\.\nHeap dump file created")
    for path, read in (space.folder / "packed.hprof.gz", gzip.decompress), (*(space.folder / "dumps").iterdir(), bytes):
        contents = read(path.read_bytes())
        assert contents.startswith(HPROF) and contents.endswith(END_OF_DUMP) and b"customer 1233" in contents
        assert path.stat().st_mode & 0o777 == 0o600


def test_dump_that_does_not_fit(space):
    compile_program(space, "Watched")
    build_program(space, "Watched", "--no-jit")
    with watch(space, "./app") as app:
        space.run("prlimit", "--fsize=100000", "--pid", app.pid).succeeded()
        assert_has(use(space, Jdk(), "jcmd", app.pid, "GC.heap_dump", "big.hprof").stdout,
                   "Unable to create big.hprof: File too large")
        assert not (space.folder / "big.hprof").exists()
        app.finish().succeeded()


def test_log(space):
    def run(*options):
        return space.jaot("run", *options, "-Xmx32m", "-XX:GCStressInterval=1000",
                          "-cp", space.classes, "HeapShapes", "small")

    pause = r"GC\(\d+\) Pause (Young|Full) \(.*\) \d+M->\d+M\(\d+M\) \d+\.\d{3}ms$"
    space.write("gc.log", "from an earlier run\n")
    assert "Pause" not in run("-Xlog:gc*:file=gc.log").succeeded().stdout
    assert (space.folder / "gc.log.0").read_text() == "from an earlier run\n"
    assert_has((space.folder / "gc.log").read_text(), r"^\[\d+\.\d{3}s\]\[info\]\[gc +\] " + pause, r"\[gc,heap *\]")
    run("-Xlog:async", "-Xlog:gc,safepoint:small-%p.log:time,pid:filecount=2,filesize=1k").succeeded()
    logs = sorted(space.folder.glob("small-*"))
    assert [re.sub(r"-\d+", "", log.name) for log in logs] == ["small.log", "small.log.0", "small.log.1"], logs
    assert_has(logs[1].read_text(), r"^\[\d{4}-\d\d-\d\dT[\d:.]{12}[+-]\d{4}\]\[\d+\] " + pause, "Reaching safepoint")
    outcome = run("-Xlog:gc", "-Xlog:disable", "-Xlog:all=off,class+load,gc+age=trace:stderr:none").succeeded()
    assert_has(outcome.stderr, "^HeapShapes$", r"logs nothing under gc\+age=trace")
    assert "Pause" not in outcome.stdout
    run("-Xloggc:old.log", "-XX:+PrintGCDetails").succeeded()
    assert_has((space.folder / "old.log").read_text(), pause, "gc,heap")
    for option, named in (("-Xlog:cg", "'cg'"), ("-Xlog:gc=loud", "'loud'"), ("-Xlog:gc::when", "'when'"),
                          ("-Xlog:gc:a::n=1", "'n=1'")):
        assert_refused(run(option), named)
    missing = run("-Xlog:gc:file=no/such/gc.log")
    assert missing.status == 1 and "no/such/gc.log" in missing.stdout, str(missing)
