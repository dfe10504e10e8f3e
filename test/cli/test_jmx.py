"""The com.sun.management properties start the JDK's JMX server. These tests reach it by loopback only."""
import socket

from harness.cli import assert_refused
from harness.tools import Jdk

CLIENT = """
package watched;
import java.util.Map;
import javax.management.ObjectName;
import javax.management.remote.*;

public class Main {
    public static void main(String[] credentials) throws Exception {
        int port = Integer.getInteger("com.sun.management.jmxremote.port");
        JMXServiceURL url = new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:" + port + "/jmxrmi");
        try (JMXConnector client = JMXConnectorFactory.connect(url, Map.of(JMXConnector.CREDENTIALS, credentials))) {
            ObjectName runtime = new ObjectName("java.lang:type=Runtime");
            Object pid = client.getMBeanServerConnection().getAttribute(runtime, "Pid");
            System.out.println("serves " + pid.equals(ProcessHandle.current().pid()));
        } catch (SecurityException e) {
            System.out.println("refused");
        }
    }
}
"""
MODULE = "module watched { requires java.management; }"
PROGRAM = ["-cp", "classes", "watched.Main"]


def server_options(space, with_passwords=True):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = [f"port={port}", f"rmi.port={port}", "host=127.0.0.1", "ssl=false"]
    if with_passwords:
        space.write("passwords", "reader made-up\n").chmod(0o600)
        space.write("access", "reader readonly\n")
        settings += ["password.file=passwords", "access.file=access"]
    return ["-Djava.rmi.server.hostname=127.0.0.1", *(f"-Dcom.sun.management.jmxremote.{each}" for each in settings)]


def test_server_checks_passwords(space):
    space.compile("classes", {"watched/Main.java": CLIENT, "module-info.java": MODULE})
    for jdk in Jdk(), Jdk.of_release(21), Jdk.of_release(25):
        space.jaot("build", "--no-jit", *PROGRAM, "-o", "app", env=jdk.env).succeeded()
        for password, expected in ("made-up", "serves true\n"), ("wrong", "refused\n"):
            for outcome in (space.jaot("run", *server_options(space), *PROGRAM, "reader", password, env=jdk.env),
                            space.run("./app", "reader", password,
                                      env={"JAOT_OPTIONS": " ".join(server_options(space))})):
                assert (outcome.stdout, outcome.status) == (expected, 0), str(outcome)
    as_module = space.jaot("run", *server_options(space), "-p", "classes", "-m", "watched/watched.Main",
                           "reader", "made-up")
    assert as_module.stdout == "serves true\n", str(as_module)


def test_program_does_not_start_without_its_server(space):
    space.compile("classes", {"watched/Main.java": CLIENT})
    options = server_options(space, with_passwords=False)
    assert_refused(space.run(space.probe(), "arguments", env={"JAOT_OPTIONS": " ".join(options)}), "jmxremote.password")
    assert_refused(space.jaot("run", "--limit-modules", "java.base", *options, *PROGRAM),
                   "--add-modules jdk.management.agent")
    space.jaot("build", "--small", *server_options(space), *PROGRAM, "-o", "app").succeeded()
    small = space.run("./app", "reader", "made-up")
    assert small.stdout == "serves true\n" and "left out" not in small.stderr, str(small)
