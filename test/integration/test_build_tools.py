"""Maven, Gradle and Kotlin, with only Debian's repository of jars."""
import os
import shutil
from pathlib import Path

from harness.tools import TESTS

SETTINGS = """<settings>
  <localRepository>{}</localRepository>
  <mirrors>
    <mirror><id>debian</id><mirrorOf>*,!jaot</mirrorOf><url>file:///usr/share/maven-repo</url></mirror>
  </mirrors>
</settings>"""


class Project:
    def __init__(self, space):
        self.space = space
        self.folder = shutil.copytree(TESTS / "integration/project", space.folder / "my project")
        self.env = {"XDG_DATA_HOME": str(space.folder / "data"), "GRADLE_USER_HOME": str(space.folder / "gradle"),
                    "PATH": f"{space.build.jaot.parent}:{os.environ['PATH']}"}
        self.properties = [f"jaot.repository={(space.build.root / 'share/jaot/repository').as_uri()}",
                           f"jaot.version={space.jaot('--version').stdout.split()[1]}"]

    def use_jaot_home(self):
        self.env["JAVA_HOME"] = self.space.jaot("home", env=self.env).succeeded().stdout.strip()

    def run(self, *words):
        return self.space.run(*words, cwd=self.folder, env=self.env)

    def maven(self, *words):
        settings = self.space.write("settings.xml", SETTINGS.format(self.space.folder / "repository"))
        return self.run(Path(os.environ["MAVEN_HOME"], "bin/mvn"), "-B", "-s", settings, "--lax-checksums",
                        *(f"-D{each}" for each in self.properties), *words)

    def gradle(self, *words):
        return self.run(Path(os.environ["GRADLE_HOME"], "bin/gradle"), "--no-daemon", "--offline", "--console=plain",
                        *(f"-P{each}" for each in self.properties), *words)

    def tested_on_jaot(self):
        return (self.folder / "tested-on").read_text().startswith("jaot")


def check_plugin(project, build, executable, profiles):
    assert "jaot: wrote" in build().succeeded().stdout
    assert project.run(executable, "one", "two").stdout == "OneTwo!\n"
    assert project.tested_on_jaot()
    assert any("words.Capitals" in each.read_text() for each in (project.folder / profiles).glob("*.profile"))
    assert "jaot: wrote" not in build().succeeded().stdout

    (project.folder / "jaot.options").write_text("-Dending=?\n")
    build().succeeded()
    assert project.run(executable, "one").stdout == "One?\n"
    (project.folder / "jaot.options").write_text("--smal\n")
    refused = build()
    assert refused.status != 0 and "unknown option --smal" in refused.stdout + refused.stderr, str(refused)


def test_maven_plugin(space):
    project = Project(space)
    check_plugin(project, lambda: project.maven("-Pnative", "package"), "target/capitals", "target/jaot/profiles")


def test_gradle_plugin(space):
    project = Project(space)
    check_plugin(project, lambda: project.gradle("--configuration-cache", "assemble"),
                 "build/jaot/capitals", "build/jaot-profiles")


def test_maven_runs_on_jaot(space):
    project = Project(space)
    project.use_jaot_home()
    assert "Tests run: 1, Failures: 0" in project.maven("package").succeeded().stdout
    assert project.tested_on_jaot()


def test_gradle_runs_on_jaot(space):
    project = Project(space)
    project.use_jaot_home()
    script = space.write("init.gradle", "println 'daemon: ' + System.getProperty('java.vm.name')")
    assert "daemon: jaot" in project.gradle("--init-script", script, "test").succeeded().stdout
    assert project.tested_on_jaot()


def test_kotlinc_runs_on_jaot(space):
    project = Project(space)
    project.use_jaot_home()
    source = space.write("main.kt", 'fun main() = println(listOf(1, 2).sum().toString() + '
                                    'System.getProperty("java.vm.name").take(4))')
    tools = Path(os.environ["KOTLIN_HOME"], "bin")
    project.run(tools / "kotlinc", source, "-d", "classes").succeeded()
    assert project.run(tools / "kotlin", "-cp", "classes", "MainKt").stdout == "3jaot\n"
