"""The JDK's libjdwp on jaot, reached by loopback only."""
import re

from harness.cli import assert_same
from harness.tools import Jdk

from .tooling import SOURCES, assert_has, build_program, compile_program, every_jdk, source_of

JDWP = "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0"
PROGRAM = ["-cp", "classes", "Debugged"]


def port_of(process):
    return re.search(r"address: (\d+)", process.until(r"address: \d+\n"))[1]


def session(space, jdk, *command, env={}):
    """What the debugger saw, and what the program printed."""
    with space.start(*command, env={**jdk.env, **env}) as program:
        seen = space.run(jdk.tool("java"), "-cp", "classes", "Debugger", port_of(program), SOURCES / "Debugged.java")
        assert seen.status == 0, f"{seen}\n{program.output}"
        return seen, re.sub(r"Listening for .*\n", "", program.finish().succeeded().stdout)


def test_sessions_are_as_on_hotspot(space):
    compile_program(space, "Debugged", "Debugger")
    space.compile("changed", {"Debugged.java": source_of("Debugged").replace("old motto", "new motto")})
    for jdk in every_jdk():
        build_program(space, "Debugged", jdk=jdk)
        expected, printed = session(space, jdk, jdk.tool("java"), JDWP, *PROGRAM)
        assert "new motto" in printed
        for seen, output in (session(space, jdk, space.build.jaot, "run", JDWP, *PROGRAM),
                             session(space, jdk, "./app", env={"JAOT_OPTIONS": JDWP})):
            assert_same(seen, expected)
            assert output == printed


def test_jdb_against_an_executable(space):
    compile_program(space, "Debugged")
    build_program(space, "Debugged", "--no-jit")
    with space.start("./app", env={"JAOT_OPTIONS": JDWP + " -XX:+PrintCompilation"}) as program:
        with space.start(Jdk().tool("jdb"), "-attach", "127.0.0.1:" + port_of(program)) as jdb:
            def command(line, end=r"main\[1\] "):
                jdb.tell(line)
                return jdb.until(end)

            jdb.until(r"main\[1\] ")
            # jdb sometimes prompts twice as it attaches, so these wait for their own answers.
            for method in "describe", "parse":
                command(f"stop in Debugged.{method}", r"class is loaded\.\s+main\[1\] ")
            assert_has(command("cont"), r"Breakpoint hit: .*Debugged.parse\(\)")
            assert_has(command("where"), r"\] Debugged.main \(Debugged.java:\d+\)")
            assert_has(command("locals"), 'text = "x"')
            assert_has(command("print text.length() + Debugged.sold"), " = 200003$")
            command("cont", "The application exited")
        # Only the methods with breakpoints had to stay in the interpreter.
        assert_has(program.finish().succeeded().stdout, r"^compiled Debugged.sell\S+ \(baseline", "^old motto$")
