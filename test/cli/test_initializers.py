"""A build runs the initialisers that no program could tell from their first use, and no others."""
import html
import re

from harness.cli import assert_same

from .tooling import every_jdk

OF_BUILD = {"MARK": "secret-of-the-build", "JAVA_TOOL_OPTIONS": "-Xss3m", "LC_ALL": "C"}
UNUSUAL = ["-ea", "-Dmark=x", "-Dcount=3", "-Duser.language=tr", "-Dline.separator=;"]


def jar_of_program(space):
    files = {each.name: each.read_bytes() for each in space.classes.glob("Initializers*.class")}
    return space.jar("app.jar", {"Main-Class": "Initializers"}, files, with_classes=False)


def verdicts(space):
    """Each of the program's initialisers with what stood in its way."""
    items = re.findall(r"<li>Initializers\$(\w+)(?:: it (.*))?</li>", (space.folder / "report.html").read_text())
    return {name: html.unescape(refusal) for name, refusal in items}


def test_behave_as_on_java(space):
    jar = jar_of_program(space)
    elsewhere = space.write("elsewhere/file", "").parent
    for jdk in every_jdk():
        space.jaot("build", "--no-jit", "--report", "report.html", jar, env={**jdk.env, **OF_BUILD}).succeeded()
        refusals = verdicts(space)
        assert len(refusals) > 30, refusals
        assert all(name.startswith("Pure") != bool(why) for name, why in refusals.items()), refusals
        assert OF_BUILD["MARK"].encode() not in (space.folder / "app").read_bytes()
        for order, options in ("forward", []), ("backward", UNUSUAL):
            env = {"MARK": order, "LC_ALL": "C.UTF-8", "JAOT_OPTIONS": " ".join(options)}
            expected = space.run(jdk.tool("java"), *options, "-jar", jar, order, cwd=elsewhere, env=env).succeeded()
            assert_same(space.run(space.folder / "app", order, cwd=elsewhere, env=env), expected)
        assert len({space.run("./app", "seed").succeeded().stdout for _ in range(3)}) == 3


def test_report_gives_each_reason(space):
    space.jaot("build", "--no-jit", "--report", "report.html", jar_of_program(space)).succeeded()
    refusals = verdicts(space)
    for name, reason in {"Resets": "writes Initializers$PureTables.uses",
                         "ReadsCount": "reads Initializers$PureTables.uses, which may change",
                         "ReadsClock": "calls the native method java.lang.System.currentTimeMillis",
                         "ExtendsPrints": "needs Initializers$Prints, which is left to the run",
                         "Child": "is in a cycle with that of Initializers$Parent",
                         "HoldsObject": "keeps a java.lang.Object that the program could drop",
                         "Throws": "throws", "Loops": "runs for too long"}.items():
        assert refusals[name].startswith(reason), refusals


def test_agent_changes_what_an_initialiser_computes(space):
    program = """
        import java.lang.instrument.*;
        import java.nio.file.*;
        import java.security.ProtectionDomain;
        public class Main {
            public static void premain(String file, Instrumentation tools) throws Exception {
                byte[] changed = Files.readAllBytes(Path.of(file));
                tools.addTransformer(new ClassFileTransformer() {
                    public byte[] transform(ClassLoader l, String name, Class<?> c, ProtectionDomain d, byte[] b) {
                        return "Source".equals(name) ? changed : null;
                    }
                });
            }
            static int read() { return Heir.VALUE; }
            public static void main(String[] arguments) {
                long sum = 0;
                for (int i = 0; i < 1_000_000; i++) sum += read();
                System.out.println(sum);
            }
        }
        class Holder { static final int VALUE = Source.value(); }
        class Heir extends Holder {}"""
    source = "class Source { static int value() { return %d; } }"
    classes = space.compile("classes", {"Main.java": program, "Source.java": source % 1})
    space.compile("changed", {"Source.java": source % 2})
    space.jar("agent.jar", {"Premain-Class": "Main"}, with_classes=False)
    jar = space.jar("app.jar", {"Main-Class": "Main"}, classes, with_classes=False)
    space.jaot("build", "--report", "report.html", jar).succeeded()
    assert "<li>Holder</li>" in (space.folder / "report.html").read_text()
    assert space.run("./app").stdout == "1000000\n"
    assert space.run("./app", env={"JAOT_OPTIONS": "-javaagent:agent.jar=changed/Source.class"}).stdout == "2000000\n"
