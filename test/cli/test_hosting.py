"""The JDK's own launchers run on jaot's libjvm.so."""
from harness.cli import assert_refused, assert_same
from harness.tools import jdk_tool


def alternative(space):
    return f"-XXaltjvm={space.build.root}/lib/server"


def test_java(space):
    def hosted(*arguments):
        return space.java(alternative(space), "-cp", space.classes, *arguments)

    assert "jaot" in hosted("Probe", "properties", "java.vm.name").succeeded().stdout
    assert_same(hosted("-Dcolor=red", "Probe", "settings"), space.java("-Dcolor=red", "-cp", space.classes, "Probe",
                                                                       "settings"))
    assert hosted("Probe", "exit", "7").status == 7
    assert_refused(hosted("Probe", "throw"), 'Exception in thread "main" java.lang.IllegalStateException')
    assert_refused(hosted("-XX:+Frobnicate", "Probe"), "-XX:+Frobnicate")
    assert "compiled HotLoop.main(" in hosted("-Xcomp", "-XX:+PrintCompilation", "HotLoop", "3").succeeded().stdout


def test_waits_for_threads_and_runs_hooks(space):
    source = space.write("Late.java", """class Late { public static void main(String[] arguments) {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new Thread(() -> {
            try { main.join(); } catch (InterruptedException unexpected) { return; }
            System.out.println("after main");
        }).start();
    } }""")
    space.run(jdk_tool("javac"), "-J" + alternative(space), source).succeeded()
    assert space.java(alternative(space), "Late").succeeded().stdout == "after main\nhook\n"
