"""`no_commit`: the files change, and git does not."""

import json
import subprocess
import sys
import time

import pytest

from tests.replace.test_crashes import DYING, die_at
from tests.support import contents, git, make_bare, paths, refused, write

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


def test_killed_while_several_files_are_being_written_it_is_whole(service, tmp_path):
    folder = write(tmp_path / "v", {f"{n:03}.md": "old\n" for n in range(600)})
    service.add_vault("v", folder)
    options = json.dumps({"no_commit": True, "max_replacements": 600})
    with subprocess.Popen([sys.executable, "-c", DYING, "never", "0", options]) as writer:
        while (folder / "001.md").read_text() == "old\n" and writer.poll() is None:
            time.sleep(0.001)
        writer.kill()
    assert service.grep("new", count_only=True)["total_docs"] == 600
    assert list(contents(folder).values()) == [b"new\n"] * 600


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
