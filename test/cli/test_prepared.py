"""The classes that a build loads meet the same checks as those that the JDK's loader defines."""
import struct

from harness.cli import assert_same
from harness.tools import javac, jdk_tool

SOURCES = {
    "p/First.java": "package p; public class First {}",
    "p/Second.java": "package p; public class Second {}",
    "Seal.java": """public class Seal { public static void main(String[] names) throws Exception {
        for (String name : names) {
            try {
                Package own = Class.forName(name).getPackage();
                System.out.println(own.isSealed() + " " + own.getImplementationVersion());
                System.out.println(own.isSealed(Class.forName(name).getProtectionDomain().getCodeSource().getLocation()));
            } catch (SecurityException | ClassNotFoundException e) {
                System.out.println(e);
            }
        }
    } }"""}

GUARDED = """public class Guarded {
    static Object usual() { return sun.misc.Signal.class; }
    static Object own() { return p.First.class; }
    public static void main(String[] arguments) {
        System.setSecurityManager(new SecurityManager() { %s });
        try { System.out.println(usual()); } catch (SecurityException e) { System.out.println(e); }
        try { System.out.println(own()); } catch (SecurityException e) { System.out.println(e); }
    }
}"""


def compiled(space, sources):
    classes = javac([space.write(f"source/{name}", text) for name, text in sources.items()], space.folder / "classes")
    return lambda *names: {f"{name}.class": (classes / f"{name}.class").read_bytes() for name in names}


def assert_executable_agrees(space, program, *runs):
    said = space.jaot("build", "--no-jit", *program, "-o", "app").succeeded().stderr
    for arguments in runs:
        assert_same(space.run("./app", *arguments), space.java(*program, *arguments))
    return said


def empty_class(name, superclass="java/lang/Object", interfaces=(), flags=0x21):
    names = [name, superclass, *interfaces]
    pool = b"".join(struct.pack(f">BH{len(each)}sBH", 1, len(each), each.encode(), 7, 2 * index + 1)
                    for index, each in enumerate(names))
    return (struct.pack(">IIH", 0xcafebabe, 52, 2 * len(names) + 1) + pool +
            struct.pack(f">4H{len(interfaces)}H", flags, 2, 4, len(interfaces), *range(6, 2 * len(names) + 1, 2)) +
            bytes(6))


def test_sealed_jar_is_prepared(space):
    classes = compiled(space, SOURCES)
    sealed = {"Sealed": "true", "Implementation-Version": "1.2"}
    # The loader keeps this spelling of the URL, where it would escape the same path if it were on the command line.
    space.jar("lib/a=b.jar", sealed, classes("p/First", "p/Second"), with_classes=False)
    space.jar("app.jar", {"Main-Class": "Seal", "Class-Path": "./lib/a=b.jar"}, classes("Seal"), with_classes=False)
    for program in ["-jar", "app.jar"], ["-cp", "lib/a=b.jar:classes", "Seal"]:
        assert ": 3 classes" in assert_executable_agrees(space, program, ["p.First", "p.Second"])


def test_package_that_another_jar_seals_or_signs(space):
    classes = compiled(space, SOURCES)
    space.jar("main.jar", {}, classes("Seal", "p/Second"), with_classes=False)
    space.jar("sealed.jar", {"Sealed": "true"}, classes("p/First"), with_classes=False)
    space.jar("signed.jar", {}, classes("p/First"), with_classes=False)
    store = ["-keystore", "keys.p12", "-storepass", "changeit"]
    space.run(jdk_tool("keytool"), "-genkeypair", "-keyalg", "EC", "-alias", "me", "-dname", "CN=T", *store).succeeded()
    space.run(jdk_tool("jarsigner"), *store, "signed.jar", "me").succeeded()
    for jar in "sealed.jar", "signed.jar":
        assert_executable_agrees(space, ["-cp", f"{jar}:main.jar", "Seal"], ["p.First", "p.Second"],
                                 ["p.Second", "p.First"])
        assert "SecurityException" in space.run("./app", "p.First", "p.Second").stdout


def test_security_manager_is_asked_about_packages(space):
    refuses_own = 'public void checkPackageAccess(String name) { if (name.equals("p")) throw new SecurityException(); }'
    for body in "", refuses_own:
        compiled(space, {**SOURCES, "Guarded.java": GUARDED % body})
        assert_executable_agrees(space, ["-cp", "classes", "Guarded"], [])
        assert "Exception" in space.run("./app").stdout


def test_classes_that_do_not_verify_are_named(space):
    classes = compiled(space, {"Bad.java": "public class Bad { int get() { return 0x1234; } }"})
    sipush, ireturn, areturn = b"\x11\x12\x34", b"\xac", b"\xb0"
    bad = classes("Bad")["Bad.class"].replace(sipush + ireturn, sipush + areturn)
    space.jar("app.jar", {"Main-Class": "Probe"}, {"Bad.class": bad, "Lost.class": empty_class("Lost", "Absent")})
    said = assert_executable_agrees(space, ["-jar", "app.jar"], ["load", "Bad", "Lost"])
    assert "class Bad will fail verification: Bad type on operand stack\n" in said and "Lost" not in said, said


def test_deep_and_tangled_hierarchies(space):
    count, levels = 20_000, 50
    files = {}
    for prefix, step in ("Down", 1), ("Up", -1):
        for index in range(count):
            parent = f"{prefix}{index + step:05}" if 0 <= index + step < count else "java/lang/Object"
            files[f"{prefix}{index:05}.class"] = empty_class(f"{prefix}{index:05}", parent)
    for level in range(levels):
        for name in f"A{level}", f"B{level}":
            above = [f"A{level - 1}", f"B{level - 1}"] if level else []
            files[f"{name}.class"] = empty_class(name, interfaces=above, flags=0x601)
    files["Leaf.class"] = empty_class("Leaf", interfaces=[f"A{levels - 1}"])
    space.jar("app.jar", {"Main-Class": "Probe"}, files)
    assert_executable_agrees(space, ["-jar", "app.jar"], ["package", "Up00050"])
