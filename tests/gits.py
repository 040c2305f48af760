"""Choosing, configuring and interrupting the git that the product runs."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import write

# Read now, since the tests run without any BEAD_GREP_ variable.
_NAMED = os.environ.get("BEAD_GREP_TEST_GIT")


def use_git(monkeypatch, version):
    """Put a git of `version` or later first on PATH. Only outside CI may there be none."""
    for program in filter(
        None, (_NAMED, *(shutil.which("git", path=p) for p in os.get_exec_path()))
    ):
        said = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
        if _numbers(said) >= _numbers(version):
            monkeypatch.setenv("PATH", str(Path(program).parent), prepend=os.pathsep)
            return
    missing = f"git {version} is not installed: name one in BEAD_GREP_TEST_GIT"
    (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)


def _numbers(text):
    return [int(number) for number in re.findall(r"\d+", text)[:2]]


def script(file, body):
    write(file.parent, {file.name: f"#!/bin/sh\n{body}\n"})
    file.chmod(0o755)
    return file


def configure(monkeypatch, folder, text):
    """Give the user these global settings."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write(folder, {"gitconfig": text}) / "gitconfig"))


def once_before(monkeypatch, folder, command, body):
    """The next `git COMMAND` runs the shell code `body` first, in which `$git` is git itself."""
    armed = write(folder / command, {"armed": ""}) / "armed"
    script(
        folder / command / "git",
        f'git={shutil.which("git")}\ncase " $* " in *" {command} "*)\n'
        f'if rm {armed} 2>/dev/null; then\n{body}\nfi;; esac\nexec "$git" "$@"',
    )
    monkeypatch.setenv("PATH", str(folder / command), prepend=os.pathsep)
    return armed


def killing_hook(hooks, others=""):
    """Kills git, and the processes `others`, the first time that git holds a ref's locks."""
    when = '[ "$1" = prepared ] && grep -q refs/heads/ || exit 0'
    body = f'{when}\nrm "$0"\nkill -9 {others} $PPID'
    script(hooks / "reference-transaction", body)


def kill_holding_locks(monkeypatch, folder, command, others=""):
    killing_hook(folder / "hooks", others)
    allow = f'[ "$a" = core.hooksPath=/dev/null ] && a=core.hooksPath={folder}/hooks'
    once_before(monkeypatch, folder, command, f'for a; do shift; {allow}; set -- "$@" "$a"; done')


def holding_hook(bare, folder):
    """Holds the next push once its branch has moved. It makes `pushed`, and waits for `go`."""
    wait = f"for _ in $(seq 1200); do [ -e {folder}/go ] && break; sleep 0.05; done"
    script(bare / "hooks/post-receive", f'rm "$0"; touch {folder}/pushed; {wait}')
