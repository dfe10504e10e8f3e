"""`jaot run` starts a program that it has seen from an image, and no change or damage shows in a result."""
import os
import shutil
import zipfile

from harness.cli import assert_same

PARTS = 500
MAIN = """
    package app;
    import java.util.function.IntSupplier;
    public class Main {
        public static void main(String[] arguments) throws Exception {
            if (Boolean.getBoolean("removes")) new java.io.File("app.jar").delete();
            long sum = 0;
            for (int i = 0; i < Integer.parseInt(arguments[0]); i++)
                sum += ((IntSupplier) Class.forName("app.Part" + i).getConstructor().newInstance()).getAsInt();
            java.net.URL jar = Main.class.getProtectionDomain().getCodeSource().getLocation();
            System.out.println(sum + " " + lib.Word.VALUE + " " + jar + " " + Main.class.getPackage().isSealed(jar));
        }
    }"""
PART = """
    package app;
    public class Part%d implements java.util.function.IntSupplier {
        static final int[] TABLE = {%d, Integer.getInteger("offset", 0)};
        public int getAsInt() { return TABLE[0] + TABLE[1]; }
    }"""


class Program:
    def __init__(self, space):
        self.space = space
        self.cache = space.folder / "cache/jaot"
        shutil.copytree(space.prepared_cache() / "jaot", self.cache, ignore=shutil.ignore_patterns("packs", "code"))
        sources = {f"Part{i}.java": PART % (i, i) for i in range(PARTS)}
        classes = space.compile("app", {"Main.java": MAIN, "Word.java": self.word("one"), **sources})
        del classes["lib/Word.class"]
        manifest = {"Main-Class": "app.Main", "Class-Path": "absent.jar lib.jar", "Sealed": "true"}
        space.jar("app.jar", manifest, classes, with_classes=False)
        self.write_library("lib.jar", "one")

    @staticmethod
    def word(value):
        return f'package lib; public class Word {{ public static final Object VALUE = "{value}"; }}'

    def write_library(self, name, value):
        """In place, and with the same size and time whatever the value."""
        classes = self.space.compile(value, {"Word.java": self.word(value)})
        with zipfile.ZipFile(self.space.folder / name, "w") as jar:
            jar.writestr("lib/Word.class", classes["lib/Word.class"])
        os.utime(self.space.folder / name, (1e9, 1e9))

    def files(self, kind):
        return sorted((self.cache / kind).glob("*"))

    def run(self, *words):
        return self.space.jaot("run", *words, env={"XDG_CACHE_HOME": str(self.cache.parent)})

    def check(self, *options, launch=("-jar", "app.jar"), parts=PARTS, runs=1):
        words = [*options, *launch, parts]
        expected = self.space.java(*words).succeeded()
        for _ in range(runs):
            actual = self.run(*words)
            assert_same(actual, expected)
            assert not actual.stderr, str(actual)
        return expected.stdout


def test_first_run_only_takes_notes(space):
    program = Program(space)
    program.check()
    assert len(program.files("notes")) == 1 and not program.files("programs")
    program.check()
    (image,) = program.files("programs")
    assert b"app/Part499" in image.read_bytes()
    program.check("-Doffset=7", runs=2)
    assert program.files("programs") == [image]


def test_image_grows_with_what_runs_use(space):
    program = Program(space)
    program.check(parts=300, runs=3)
    (first,) = program.files("programs")
    program.check(runs=3)
    (second,) = set(program.files("programs")) - {first}
    assert b"app/Part499" in second.read_bytes() and b"app/Part499" not in first.read_bytes()


def test_changed_jars_are_noticed(space):
    program = Program(space)
    assert " one " in program.check(runs=3)
    program.write_library("lib.jar", "two")
    assert " two " in program.check(runs=2)
    program.write_library("absent.jar", "six")
    assert " six " in program.check(runs=2)
    assert " two " in program.check(launch=("-cp", "lib.jar:app.jar", "app.Main"), runs=3)
    program.write_library("lib.jar", "ten")
    assert " ten " in program.check(launch=("-cp", "lib.jar:app.jar", "app.Main"))


def test_jar_can_be_removed_during_the_run(space):
    program = Program(space)
    program.check(parts=300, runs=2)
    expected = space.java("-jar", "app.jar", PARTS).succeeded()
    assert_same(program.run("-Dremoves=true", "-jar", "app.jar", PARTS), expected)
    assert not (space.folder / "app.jar").exists()


def test_damage_changes_no_result(space):
    program = Program(space)
    program.check(runs=2)
    (image,), (notes,) = program.files("programs"), program.files("notes")
    with image.open("r+b") as file:
        file.seek(1 << 20)
        file.write(bytes(8 << 20))
    program.check(runs=2)
    os.truncate(image, 1 << 20)
    program.check(runs=2)
    nonsense = b"app/Main 0 1 99999 x\n[ 1\n\xff\x00;/ 2\n \njava/lang/Object 0 1 2 3 4 5\n"
    notes.write_bytes(nonsense + notes.read_bytes()[:999])
    program.check(runs=3)


def test_folders_and_watched_runs_are_not_remembered(space):
    program = Program(space)
    program.check(launch=("-cp", "app.jar:one", "app.Main"), runs=2)
    program.check("-Djdk.util.jar.enableMultiRelease=false", runs=2)
    program.check(parts=1, runs=2)
    assert not program.files("notes") and not program.files("programs")
