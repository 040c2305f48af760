"""`no_commit`: the files change, and git does not."""

import signal
import subprocess
import sys

import pytest

from beadgrep_pg.faces.cli.progress import ConsoleProgress
from tests.replace.destinations.test_crashes import die_at
from tests.support import contents, git, make_bare, paths, refused, run, write

FILES = {
    "a.md": b"old\r\nlast old",
    "d/b.md": "\ufeffold é\n".encode("utf-16-le"),
    "d/c.md": "old é\n".encode("cp1252"),
    "d/only.md": b"old",
}
NEW = {
    path: data.replace(b"old", b"new").replace(b"o\0l\0d", b"n\0e\0w")
    for path, data in FILES.items()
}
BEFORE = [("Planning", 1), ("Reindexing", 1), ("Keeping the old text", 2)]
AFTER = [("Writing files", 0), ("Writing files", 2), ("Writing files", 4), ("Finishing", 0)]


@pytest.fixture
def folder(service, tmp_path):
    service.add_vault("v", write(tmp_path / "v", FILES))
    return tmp_path / "v"


@pytest.mark.parametrize("step", BEFORE + AFTER, ids=str)
def test_killed_outside_git_it_is_whole_and_undo_restores_every_byte(service, folder, step):
    die_at(*step, no_commit=True)
    assert paths(service, "new" if step in AFTER else "old") == list(FILES)
    assert (contents(folder), service.verify("v")) == (NEW if step in AFTER else FILES, [])
    if step in AFTER:
        service.undo(service.campaigns()[0]["id"])
        assert (contents(folder), service.verify("v")) == (FILES, [])


# It dies inside a rename, while the other threads are at any step of theirs.
DYING_AMONG_THREADS = """
import itertools, os, sys
from beadgrep_pg import Service
renames = itertools.count(1)
def watch(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith(".md") and next(renames) == 100:
        os.kill(os.getpid(), 9)
sys.addaudithook(watch)
Service().replace("old", "new", no_commit=True, max_replacements=600)
"""


def test_killed_while_several_files_are_being_written_it_is_whole(service, tmp_path):
    folder = write(tmp_path / "v", {f"{n:03}.md": "old\n" for n in range(600)})
    service.add_vault("v", folder)
    assert subprocess.run([sys.executable, "-c", DYING_AMONG_THREADS]).returncode == -signal.SIGKILL
    assert {file.read_text() for file in folder.glob("*.md")} == {"old\n", "new\n"}
    assert service.grep("new", count_only=True)["total_docs"] == 600
    assert list(contents(folder).values()) == [b"new\n"] * 600


@pytest.fixture
def killed_then_edited(service, tmp_path):
    """The kill came after a.md and b.md. Then b.md and c.md were edited."""
    folder = write(tmp_path / "v", dict.fromkeys(("a.md", "b.md", "c.md", "d.md"), "old\nkept\n"))
    service.add_vault("v", folder)
    die_at("Writing files", 2, no_commit=True)
    assert [text[:3] for _, text in sorted(contents(folder).items())] == [b"new"] * 2 + [b"old"] * 2
    return write(folder, {"b.md": "new\nkept\nmine\n", "c.md": "old\nkept\nmine\n"})


@pytest.mark.parametrize(
    "command",
    [
        ("bead-grep", "new", "--vault=v"),
        ("bead-grep", "-q", "new", "--vault=v"),
        ("bead-vault", "campaign", "list"),
        ("bead-vault", "sync"),
    ],
    ids=" ".join,
)
def test_whoever_finishes_it_names_the_files_left_alone_and_fails(killed_then_edited, command):
    done = run(*command)
    assert (done.returncode, done.stderr.rpartition(": ")[2]) == (2, "c.md\n")
    assert (killed_then_edited / "c.md").read_text() == "old\nkept\nmine\n"
    assert (killed_then_edited / "d.md").read_text() == "new\nkept\n"


def test_the_journal_shows_it_and_an_undo_passes_over_them(service, killed_then_edited, bead_vault):
    assert "applied but for 1" in bead_vault("campaign", "list").out
    assert service.undo(service.campaigns()[0]["id"])["replaced_docs"] == 3
    edited, plain = b"old\nkept\nmine\n", b"old\nkept\n"
    wanted = {"a.md": plain, "b.md": edited, "c.md": edited, "d.md": plain}
    assert contents(killed_then_edited) == wanted


@pytest.mark.parametrize("output", ["text", "json"])
@pytest.mark.parametrize("command", ["replace", "campaign", "undo"])
def test_a_write_that_leaves_a_file_alone_fails(
    service, folder, tmp_path, monkeypatch, bead_grep, bead_vault, command, output
):
    as_json = output == "json"
    rules = 'vaults = ["v"]\n[[rule]]\npattern = "old"\nreplace = "new"\n'
    file = write(tmp_path, {"c.toml": rules}) / "c.toml"
    earlier = service.replace("last", "final", no_commit=True)["campaign_id"]

    def edit(_, label, total=None):
        if label == "Writing files":
            write(folder, {"a.md": "mine\n"})

    monkeypatch.setattr(ConsoleProgress, "start", edit)
    if command == "replace":
        flags = ["--write", "--no-commit", "--vault=v", *["--format=api"] * as_json]
        done = bead_grep("old", "-r", "new", *flags)
    elif command == "campaign":
        done = bead_vault("campaign", "apply", file, "--no-commit", *["--json"] * as_json)
    else:
        done = bead_vault("undo", earlier, *["--json"] * as_json)
    assert done.code == 2
    assert '"left_alone": ["a.md"]' in done.out if as_json else "a.md was edited" in done.err


def test_a_vault_on_a_folder_inside_finishes_it(service, folder):
    service.add_vault("w", folder / "d")
    die_at("Writing files", 2, no_commit=True)
    assert len(paths(service, "new", vault="w")) == 3
    assert contents(folder) == NEW


def test_in_git_dirty_files_change_and_nothing_is_staged(service, add):
    repo = write(add({"a.md": "old\n"}), {"a.md": "old, dirty\n", "b.md": "old, untracked\n"})
    before, head = contents(repo), git(repo, "rev-parse", "HEAD")
    assert "warnings" not in service.replace("old", "new", no_commit=True, dry_run=True)
    die_at("Writing files", 1, no_commit=True)
    assert paths(service, "new") == ["a.md", "b.md"]
    assert (git(repo, "rev-parse", "HEAD"), git(repo, "diff", "--cached")) == (head, "")
    service.undo(service.campaigns()[0]["id"])
    assert contents(repo) == before


def test_it_is_for_the_operator_and_for_folders(service, folder, token_for, tmp_path):
    owner = service.acting_as(service.authenticate(token_for()))
    with refused("permission_denied", "operator"):
        owner.replace("old", "new", no_commit=True)
    done = service.replace("old", "", no_commit=True)
    with refused("permission_denied", "operator"):
        owner.undo(done["campaign_id"])
    assert len(owner.campaign_diffs(done["campaign_id"])["diffs"]) == 4
    service.add_vault("b", make_bare(tmp_path / "r.git", FILES)[0])
    with refused("invalid_argument", "this vault is a branch"):
        service.replace("old", "new", vault="b", no_commit=True)
