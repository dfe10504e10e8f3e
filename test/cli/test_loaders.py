"""Classes that the program's own loaders define are compiled by the build, and still behave as on java."""
import re

from harness.cli import assert_refused, assert_same

# Each argument is a loader: its jars, with colons between them. A loader after "+" is a child of the one before.
LAUNCHER = """
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.jar.*;

public class Launcher extends ClassLoader {
    final Map<String, byte[]> files = new HashMap<>();

    Launcher(ClassLoader parent, String jars) throws IOException {
        super(parent);
        for (String jar : jars.split(":")) {
            InputStream nested = Launcher.class.getResourceAsStream("/" + jar);
            try (JarInputStream in = new JarInputStream(nested != null ? nested : new FileInputStream(jar))) {
                for (JarEntry entry; (entry = in.getNextJarEntry()) != null; )
                    files.putIfAbsent(entry.getName(), in.readAllBytes());
            }
        }
    }

    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        System.out.println("finding " + name);
        byte[] bytes = files.get(name.replace('.', '/') + ".class");
        if (bytes == null) throw new ClassNotFoundException(name);
        return defineClass(name, bytes, 0, bytes.length);
    }

    public static void main(String[] loaders) throws Exception {
        ClassLoader last = null;
        for (String jars : loaders) {
            boolean isChild = jars.startsWith("+");
            last = new Launcher(isChild ? last : getSystemClassLoader(), jars.substring(isChild ? 1 : 0));
            try {
                Class<?> plugin = last.loadClass("p.Plugin");
                System.out.println("own " + (plugin.getClassLoader() == last));
                plugin.getMethod("run").invoke(null);
            } catch (Throwable e) {
                Throwable cause = e instanceof java.lang.reflect.InvocationTargetException ? e.getCause() : e;
                System.out.println("threw " + cause.getClass().getName());
            }
        }
    }
}
"""
PLUGIN = """
package p;
public class Plugin extends Base {
    static int runs;
    static { System.out.println("initialising"); }
    public static void run() {
        System.out.println("run " + ++runs);
        long sum = 0;
        Plugin plugin = new Plugin();
        java.util.function.IntUnaryOperator step = value -> Helper.step(value) + plugin.weight();
        for (int i = 0; i < 2_000_000; i++) sum += step.applyAsInt(i);
        System.out.println(sum + " " + plugin.size + " " + (plugin instanceof Cloneable) + " " + Helper.name);
    }
}
"""
BASE = "package p; public class Base { public int size = 1; public int weight() { return 2; } }"
HELPER = 'package p; class Helper { static String name = "first"; static int step(int value) { return value & 7; } }'
USUAL = {"p/Plugin.java": PLUGIN, "p/Base.java": BASE, "p/Helper.java": HELPER}
CHANGED = {
    "body": {"p/Helper.java": HELPER.replace("& 7", "& 3")},
    "layout": {"p/Base.java": BASE.replace("Base {", "Base implements Cloneable { long a = 9; Object b = this;")
                                  .replace("= 1", "= 5").replace("return 2", "return 4")},
    "final": {"p/Base.java": BASE.replace("public class", "public final class")},
    "member": {"p/Helper.java": HELPER.replace("int step", "int other")},
    "private": {"p/Helper.java": HELPER.replace("static int", "private static int")},
}


def write_plugin(space, name="plugin.jar"):
    classes = space.compile("plugin", USUAL)
    return classes, space.jar(name, {}, classes, with_classes=False)


def write_launcher(space, files={}):
    classes = space.compile("launcher", {"Launcher.java": LAUNCHER})
    return space.jar("app.jar", {"Main-Class": "Launcher"}, {**classes, **files}, with_classes=False)


def compiled_in_run(space, executable, *arguments):
    log = space.run(executable, *arguments, env={"JAOT_OPTIONS": "-XX:+PrintCompilation"}).succeeded().stdout
    return re.findall(r"^compiled p\.(?:Helper|Base)\S+ \(baseline", log, re.MULTILINE)


def test_nested_jar_is_adopted_only_where_all_is_as_in_the_build(space):
    classes, plugin = write_plugin(space)
    jar = write_launcher(space, {"lib/plugin.jar": plugin.read_bytes()})
    assert "4 classes" in space.jaot("build", jar, "--train", "lib/plugin.jar").succeeded().stderr
    nested = "lib/plugin.jar"
    assert not compiled_in_run(space, "./app", nested)

    runs = [[nested], [nested, nested], [nested, f"+{nested}"]]
    for name, sources in CHANGED.items():
        space.jar(f"{name}.jar", {}, space.compile(name, sources), with_classes=False)
        runs += [[f"{name}.jar:{nested}"], [nested, f"{name}.jar:{nested}"], [f"{name}.jar:{nested}", nested]]
    for name in "Base", "Helper":
        file = f"p/{name}.class"
        space.jar(f"only-{name}.jar", {}, {file: classes[file]}, with_classes=False)
        space.jar(f"no-{name}.jar", {}, {key: classes[key] for key in classes if key != file}, with_classes=False)
        runs += [[f"only-{name}.jar", f"+{nested}"], [f"no-{name}.jar"], [f"no-{name}.jar", nested]]
    printed = ""
    for loaders in runs:
        expected = space.java("-jar", jar, *loaders)
        assert_same(space.run("./app", *loaders), expected)
        printed += expected.stdout
    for error in "IncompatibleClassChangeError", "NoSuchMethodError", "IllegalAccessError", "NoClassDefFoundError":
        assert error in printed, error


def test_loader_path_names_what_lies_elsewhere(space):
    write_plugin(space, "plugins/plugin.jar")
    jar = write_launcher(space)
    said = space.jaot("build", "--no-jit", jar).succeeded().stderr
    assert f"{space.folder}/plugins" in said and "--loader-path" in said, said
    assert compiled_in_run(space, "./app", "plugins/plugin.jar")
    said = space.jaot("build", "--no-jit", jar, "--loader-path", "plugins", "--train", "plugins/plugin.jar").stderr
    assert "4 classes" in said and "--loader-path" not in said, said
    assert not compiled_in_run(space, "./app", "plugins/plugin.jar")
    assert_same(space.run("./app", "plugins/plugin.jar"), space.java("-jar", jar, "plugins/plugin.jar"))
    assert_refused(space.jaot("build", jar, "--loader-path", "absent"), "--loader-path", "absent")


def test_build_says_when_most_classes_lack_their_supertypes(space):
    sources = {f"C{number}.java": f"class C{number} extends Absent {{}}" for number in range(4)}
    main = "class Main { public static void main(String[] arguments) {} }"
    classes = space.compile("classes", {**sources, "Absent.java": "class Absent {}", "Main.java": main})
    del classes["Absent.class"]
    jar = space.jar("app.jar", {"Main-Class": "Main"}, classes, with_classes=False)
    assert "only 1 of 5 classes" in space.jaot("build", "--no-jit", jar).succeeded().stderr
