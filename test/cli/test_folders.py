"""An executable holds the program, and nothing else of the machine that built it."""
import os
import shutil
from pathlib import Path

from harness.cli import assert_same
from harness.tools import jdk_tool

SECRET = "made-up-secret"


def make_project(space):
    """A folder with the classes, a resource, and things that belong to no program."""
    project = shutil.copytree(space.classes, space.folder / "project")
    for name in ".env", ".git/config", "data/.netrc", "CVS/Root", "jmxremote.password", "mirror.git/HEAD":
        space.write(f"project/{name}", SECRET)
    for name in "objects", "refs":
        (project / "mirror.git" / name).mkdir()
    space.write("project/data/text", "of the build\n")
    os.symlink(space.write("elsewhere/notes", SECRET).parent, project / "outside")
    os.symlink(".env", project / "settings")
    os.symlink("data/text", project / "inside")
    return project


def test_named_folder(space):
    project = make_project(space)
    said = space.jaot("build", "--no-jit", "-cp", project, "Probe", "-o", "app").succeeded().stderr
    assert "2 others: data/text, inside\n" in said, said
    assert "leaving out .env, .git, CVS, data/.netrc, jmxremote.password, mirror.git, outside, settings\n" in said, said
    assert SECRET.encode() not in (space.folder / "app").read_bytes()
    shutil.rmtree(project)
    assert space.run("./app", "resources", "inside").stdout == "of the build\n"


def test_working_directory_gives_only_its_classes(space):
    project = make_project(space)
    space.write("project/notes.class", SECRET)
    space.jaot("build", "--no-jit", "Probe", "-o", "../app", cwd=project).succeeded()
    contents = (space.folder / "app").read_bytes()
    assert SECRET.encode() not in contents and b"of the build\n" not in contents
    shutil.rmtree(project)
    target = space.write("target/data/text", "of the target\n").parent.parent
    assert space.run("../app", "resources", "data/text", cwd=target).stdout == "of the target\n"


def test_folders_of_a_manifest_are_found_on_the_target_in_their_order(space):
    make_project(space)
    fixed = space.write("etc/name", "of the build\n").parent
    library = space.jar("project/lib/a.jar", {"Class-Path": "../../later/"}, {"name": "library\n"}, with_classes=False)
    manifest = {"Main-Class": "Probe", "Class-Path": f". {fixed.as_uri()}/ lib/a.jar my%20conf/"}
    jar = space.jar("project/app.jar", manifest, {"name": "main\n"}, with_classes=False)
    target = space.write("target/bin/name", "beside\n").parent
    space.jaot("build", "--no-jit", jar, "-o", target / "app").succeeded()
    contents = (target / "app").read_bytes()
    assert SECRET.encode() not in contents and b"of the build\n" not in contents

    for name in "etc/name", "target/later/name", "target/bin/my conf/name":
        space.write(name, name + "\n")
    ours = space.run(target / "app", "resources", "name")
    shutil.copytree(space.classes, target, dirs_exist_ok=True)
    shutil.copytree(library.parent, target / "lib")
    expected = space.java("-jar", shutil.copy(jar, target), "resources", "name")
    assert expected.stdout.count("\n") == 6, str(expected)
    assert_same(ours, expected)


def test_no_password_file_and_no_path_of_the_build(space):
    real = Path(shutil.which(jdk_tool("java"))).resolve().parent.parent
    jdk = space.folder / "private-jdk"
    shutil.copytree(real / "conf", jdk / "conf")
    for name in "lib", "release", "legal":
        os.symlink(real / name, jdk / name)
    for name in "management/jmxremote.password", "management/ssl.properties", "security/passwords.old":
        space.write(f"private-jdk/conf/{name}", SECRET)
    space.jaot("build", "--jdk", jdk, "--no-jit", f"-Djava.class.path={space.classes}", "Probe", "-o", "app",
               env={"JAOT_BASE_IMAGE": "boot"}).succeeded()
    contents = (space.folder / "app").read_bytes()
    for text in SECRET, jdk, real, space.build.root:
        assert str(text).encode() not in contents, text
