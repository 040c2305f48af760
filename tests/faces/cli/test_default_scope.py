"""What the command searches when it is given no PATH, or one that is missing."""

import socket
import subprocess

import pytest

from tests.support import BIN, GUID, make_repo, run, write


@pytest.fixture
def here(tmp_path, monkeypatch, database):
    monkeypatch.chdir(write(tmp_path, {"a.md": "needle in a file\n"}))
    return tmp_path


def test_piped_input_is_searched_unless_a_scope_is_named(here):
    assert run("bead-grep", "needle", input="a needle\n").stdout == "1:a needle\n"
    assert run("bead-grep", "-l", "needle", ".", input="a needle\n").stdout == "./a.md\n"
    assert run("bead-grep", "-l", "-f", "-", input="needle\n").stdout == "a.md\n"
    with open("a.md") as file:
        assert run("bead-grep", "needle", stdin=file).stdout == "1:needle in a file\n"
    ours, theirs = socket.socketpair()
    with ours, theirs:
        assert run("bead-grep", "-l", "needle", stdin=theirs).stdout == "a.md\n"


def test_a_silent_pipe_is_mentioned_and_an_empty_one_is_an_error(here, monkeypatch):
    monkeypatch.setenv("BEAD_GREP_DAEMON", "0")
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([BIN / "bead-grep", "needle"], text=True, **pipes) as process:
        assert "Waiting for standard input" in process.stderr.readline()
        error = process.communicate()[1]
    assert process.returncode == 2
    assert "PATH - for standard input, . for the working folder, or --commons" in error


def test_the_working_folder_is_the_default_unless_it_holds_the_home(here, bead_grep, monkeypatch):
    assert bead_grep("-l", "needle").out == "a.md\n"
    monkeypatch.setenv("HOME", str(here / "me"))
    assert bead_grep("needle").code == 2


def test_the_commons_is_the_default_only_if_it_holds_a_bead(here, bead_grep):
    make_repo(here, {".agents/skills/s/SKILL.md": "needle\n"})
    assert bead_grep("-l", "needle")[:2] == (0, ".agents/skills/s/SKILL.md\na.md\n")
    write(here, {f".agents/{GUID}/about.md": "needle\n"})
    found = bead_grep("-l", "needle")
    assert "a.md" not in found.out.split()
    assert "Only .agents was searched" in found.err


def test_a_missing_path_is_reported_and_stops_only_a_write(here, bead_grep):
    make_repo(here, {})
    found = bead_grep("-l", "needle", "gone.md", "a.md")
    assert found[:2] == (2, "a.md\n")
    assert "no folder or file 'gone.md'" in found.err
    assert bead_grep("needle", "-r", "pin", "--write", "gone.md", "a.md").code == 2
    assert (here / "a.md").read_text() == "needle in a file\n"


def test_mdx_files_are_documents(here, bead_grep):
    write(here, {"b.mdx": "needle\n"})
    assert bead_grep("-l", "needle").out == "a.md\nb.mdx\n"
