"""What a new user meets: help, completions, suggestions, progress, and an installed copy."""
import os
import pty
import re
import shlex
import signal
import subprocess
import time

from harness.cli import assert_refused


def commands_of(space):
    commands = re.findall(r"^  ([a-z]+) ", space.jaot("--help").succeeded().stdout.split("Exit codes")[0], re.MULTILINE)
    assert {"run", "build", "prepare", "cache"} <= set(commands)
    return commands


def on_terminal(space, *words, env={}):
    """What the command writes to standard error, when that is a terminal."""
    reader, writer = pty.openpty()
    with subprocess.Popen([space.build.jaot, *words], cwd=space.folder, stdout=subprocess.DEVNULL, stderr=writer,
                          env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}) as process:
        os.close(writer)
        shown = b""
        try:
            while True:
                shown += os.read(reader, 4096)
        except OSError:  # the terminal's other end has closed
            os.close(reader)
    assert process.returncode == 0, shown
    return shown.decode()


def test_help_and_manual_have_every_command_and_option(space):
    space.write("jaot.1", space.jaot("manual").succeeded().stdout)
    manual = space.run("man", "--warnings", "-l", "jaot.1", env={"MANWIDTH": "200"}).succeeded()
    assert not manual.stderr and "EXIT STATUS" in manual.stdout, str(manual)
    for command in commands_of(space):
        described = space.jaot(command, "--help").succeeded().stdout
        assert described == space.jaot("help", command).stdout
        assert f"Examples:\n  jaot {command}" in described
        for option in re.findall(r"^  (-[\w:+-]+)", described, re.MULTILINE):
            assert option.removesuffix("SIZE") in manual.stdout, option


def test_mistakes_get_suggestions(space):
    for words, meant in [(["biuld"], "build"), (["--verison"], "--version"), (["build", "--smal", "a.jar"], "--small"),
                         (["run", "--add-open", "x", "Main"], "--add-opens"), (["cache", "claer"], "clear"),
                         (["run", "-XX:+PrintCompilaton", "Main"], "PrintCompilation"),
                         (["completions", "zhs"], "zsh")]:
        outcome = space.jaot(*words)
        assert_refused(outcome)
        assert re.search(rf"did you mean \S*{meant}", outcome.stderr), str(outcome)


def complete_in_bash(space, line):
    words = line.split(" ")
    return space.run("bash", "-c", f"""source ./script; COMP_WORDS=({shlex.join(words)}); COMP_CWORD={len(words) - 1}
        _jaot jaot {shlex.join([words[-1], words[-2]])}; echo "${{COMPREPLY[@]}}" """)


def complete_in_zsh(space, line):
    """Types the line and a tab in an interactive shell."""
    space.write("functions/_jaot", (space.folder / "script").read_text())
    return space.run("zsh", "-fc", f"""zmodload zsh/zpty; zpty shell zsh -fi
        zpty -w shell 'fpath=(functions $fpath); autoload compinit; compinit -uD; jaot() {{ echo "[$@]" }}'
        zpty -w shell {shlex.quote(line)}$'\\t'; zpty -r shell shown '*\\[{line[5:]}*\\]*'; echo $shown""")


def complete_in_fish(space, line):
    return space.run("fish", "--no-config", "-c", f"source ./script; complete -C {shlex.quote(line)}")


def test_completions(space):
    for shell, complete in ("bash", complete_in_bash), ("zsh", complete_in_zsh), ("fish", complete_in_fish):
        space.write("script", space.jaot("completions", shell).succeeded().stdout)
        for line, word in [("jaot prep", "prepare"), ("jaot build --sma", "--small"), ("jaot ir --stage lo", "lowered"),
                           ("jaot cache cl", "clear")]:
            outcome = complete(space, line).succeeded()
            assert word in outcome.stdout and not outcome.stderr, str(outcome)


def test_output_is_named_after_the_program(space):
    jar = space.jar("lib/tool-1.0.jar", {"Main-Class": "Probe"})
    script = space.write("tool-1.0", "#!/bin/sh\n")
    assert_refused(space.jaot("build", jar), "tool-1.0", "-o")
    assert script.read_text() == "#!/bin/sh\n"
    script.unlink()
    for _ in "first", "again":
        space.jaot("build", "--no-jit", jar).succeeded()
        assert space.run(script, "arguments", "x").stdout == "[x]\n"


def test_progress_suits_a_terminal_or_a_log(space):
    words = ["build", "--no-jit", "-cp", space.classes, "HotLoop"]
    logged = space.jaot(*words).succeeded()
    assert not logged.stdout and "jaot: compiling methods\n" in logged.stderr, str(logged)
    assert "\r" not in logged.stderr and "\x1b" not in logged.stderr
    assert re.search(r"\r\x1b\[\d+mjaot: compiling methods \[", on_terminal(space, *words))
    plain = on_terminal(space, *words, env={"NO_COLOR": "1"})
    assert "\rjaot: compiling methods [" in plain and "\x1b" not in plain
    assert on_terminal(space, *words, "--quiet") == ""


def test_interrupted_first_use_leaves_nothing(space):
    env = {**os.environ, "XDG_CACHE_HOME": str(space.folder / "cache")}
    old = space.write("out/app", "old")
    with subprocess.Popen([space.build.jaot, "build", "-cp", space.classes, "HotLoop", "-o", old], env=env, text=True,
                          stderr=subprocess.PIPE, start_new_session=True) as build:
        assert any("preparing JDK 17" in line for line in build.stderr)
        time.sleep(1)
        os.killpg(build.pid, signal.SIGINT)
    assert build.returncode == -signal.SIGINT
    assert list(old.parent.iterdir()) == [old] and old.read_text() == "old"
    assert all(file.suffix == ".image" or file.stat().st_size == 0 for file in space.folder.glob("cache/jaot/*/*"))


def test_installed_tree_works_once_moved(space):
    space.run("cmake", "--install", space.build.root, "--prefix", "staged").succeeded()
    tree = (space.folder / "staged").rename(space.folder / "moved here")
    for file in ("man/man1/jaot.1", "bash-completion/completions/jaot", "zsh/vendor-completions/_jaot",
                 "fish/vendor_completions.d/jaot.fish", "doc/jaot/copyright", "doc/jaot/docs/usage.md"):
        assert (tree / "share" / file).stat().st_size, file
    jar = space.jar("app.jar", {"Main-Class": "Probe"})
    # The build tree is hidden, but for this test's own folder.
    script = f'mount -t tmpfs none {space.build.root}/lib && mount -t tmpfs none {space.build.root}/bin && exec "$@"'

    def installed(*words):
        return space.run("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", tree / "bin/jaot",
                         *words).succeeded()

    assert installed("run", "-Xcomp", "-jar", jar, "arguments", "x").stdout == "[x]\n"
    installed("build", jar, "--report", "report.html")
    assert space.run("./app", "arguments", "y").stdout == "[y]\n"
    installed("explore", "java.util.BitSet", "--method", "BitSet.isEmpty", "-o", "page.html")
    assert "LLVM" in installed("licenses").stdout
