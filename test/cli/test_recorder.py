"""Flight recordings, as the JDK's own jfr reads them."""
import json

from harness.cli import assert_same
from harness.tools import Jdk

from .tooling import assert_has, build_program, compile_program, every_jdk, use

KINDS = "shop.Sale,ExecutionSample,GarbageCollection,ObjectAllocationSample,JavaMonitorEnter"


def check_recording(space, jdk, sales):
    text = use(space, jdk, "jfr", "print", "--json", "--events", KINDS, "run.jfr").succeeded().stdout
    events = {}
    for event in json.loads(text)["recording"]["events"]:
        events.setdefault(event["type"], []).append(event["values"])

    def methods(event):
        return [frame["method"]["name"] for frame in event["stackTrace"]["frames"]]

    assert len(events["shop.Sale"]) == sales
    for sale in events["shop.Sale"]:
        assert sale["item"] == "a rather long name of an it\u00e9m \U0001f600", sale
        assert methods(sale) == ["sell", "main"], sale
    assert any("churn" in methods(sample) for sample in events["jdk.ExecutionSample"])
    assert any(each["cause"] == "System.gc()" for each in events["jdk.GarbageCollection"])
    assert any(each["objectClass"]["name"] == "[J" and each["weight"] > 0 and methods(each)[0] == "churn"
               for each in events["jdk.ObjectAllocationSample"])
    assert any(each["monitorClass"]["name"] == "Recorded$Till" and each["eventThread"]["javaName"] == "rival"
               for each in events["jdk.JavaMonitorEnter"])


def test_from_the_start(space):
    compile_program(space, "Recorded")
    for jdk in every_jdk():
        build_program(space, "Recorded", "--no-jit", jdk=jdk)
        outcome = space.run("./app", "now",
                            env={"JAOT_OPTIONS": "-XX:StartFlightRecording:filename=run.jfr,settings=profile"})
        assert not outcome.succeeded().stderr, str(outcome)
        assert_has(outcome.stdout, r"\[jfr,startup\] Started recording 1")
        check_recording(space, jdk, sales=11)


def test_through_jcmd(space):
    compile_program(space, "Recorded")
    jdk = Jdk()
    with space.start(space.build.jaot, "run", "-cp", "classes", "Recorded", "wait") as program:
        def jcmd(*words):
            return use(space, jdk, "jcmd", program.pid, *words).succeeded().stdout

        program.until("ready\n")
        assert_has(jcmd("JFR.start", "nonsense=1"), "nonsense")
        assert_has(jcmd("JFR.start", "name=late", "settings=profile"), "Started recording")
        program.tell("")
        program.until("done\n")
        assert_has(jcmd("JFR.check"), r"name=late .*\(running\)")
        assert_has(jcmd("JFR.stop", "name=late", "filename=run.jfr"), "Stopped recording")
        program.finish().succeeded()
    check_recording(space, jdk, sales=10)


def test_through_the_library(space):
    compile_program(space, "Recorded")
    words = ["-cp", "classes", "Recorded", "interface"]
    expected = space.java(*words).succeeded()
    for jdk in every_jdk():
        assert_same(space.jaot("run", *words, env=jdk.env), expected)
