import os
import shutil
import signal
import subprocess
import sys

import pytest

from beadgrep_pg import Service
from tests.support import commit, git, hits, make_repo, refused, write
from tests.sync.quick_check import paths_until_trusted, service_checking_by


@pytest.fixture(params=["stats", "watcher"])
def service(request, database, monkeypatch):
    with service_checking_by(request.param, monkeypatch) as opened:
        yield opened


def everything(service):
    return paths_until_trusted(service, "word", include_text_files=True)


def test_an_edit_of_the_same_size_and_time_is_seen_at_once(service, add):
    file = add({"a.md": "word0\n"}) / "a.md"
    for turn in range(1, 10):
        everything(service) if turn % 2 else None
        was = file.stat()
        file.write_text(f"word{turn}\n")
        os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
        assert hits(service, f"word{turn}") == [("a.md", 1)]


def test_it_follows_renames_deletions_and_changes_of_kind(service, add):
    repo = add({"a/b/c.md": "word\n", "d.md": "word\n", "e.md": "word\n"})
    everything(service)
    (repo / "a").rename(repo / "z")
    (repo / "d.md").unlink()
    assert everything(service) == ["e.md", "z/b/c.md"]
    write(repo, {"z/b/new.md": "word\n", "e.md": b"word\0", "d.md/inner.md": "word\n"})
    assert everything(service) == ["d.md/inner.md", "z/b/c.md", "z/b/new.md"]
    shutil.rmtree(repo / "z")
    (repo / "z").symlink_to("d.md")
    with open(repo / "d.md/inner.md", "ab") as file:
        file.truncate(33 * 2**20)
    assert everything(service) == []
    assert service.status("v")["skipped"] == [
        {"path": "d.md/inner.md", "reason": "over 32 MiB"},
        {"path": "e.md", "reason": "binary"},
        {"path": "z", "reason": "symlink"},
    ]
    assert service.verify("v") == []


def test_ignore_rules_and_tracking_take_effect_at_once(service, add):
    repo = add({"kept.md": "word\n", ".tracked": "word\n"})
    write(
        repo,
        dict.fromkeys((".env", "out/a.md", "sub/b.md", ".agents/c.md"), "word\n")
        | {".gitignore": "out/\nkept.md\n"},
    )
    assert everything(service) == [".agents/c.md", ".tracked", "kept.md", "sub/b.md"]
    write(repo, {"sub/.gitignore": "*.md\r\n"})
    git(repo, "add", "-f", "out/a.md")
    assert everything(service) == [".agents/c.md", ".tracked", "kept.md", "out/a.md"]
    git(repo, "rm", "-q", "--cached", "kept.md", ".tracked")
    assert everything(service) == [".agents/c.md", "out/a.md"]
    write(repo, {".gitignore": ""})
    assert everything(service) == [".agents/c.md", "kept.md", "out/a.md"]


def test_ignore_files_apply_without_a_repository(service, tmp_path):
    service.add_vault(
        "v",
        write(
            tmp_path, {".gitignore": "*.log\n!keep.log\n", "a.log": "word\n", "keep.log": "word\n"}
        ),
    )
    assert everything(service) == ["keep.log"]


def test_it_follows_a_switch_of_branch(service, add):
    repo = add({"a.md": "word\n"})
    everything(service)
    git(repo, "switch", "-qc", "other")
    git(repo, "mv", "a.md", "b.md")
    head = commit(repo)
    assert (everything(service), service.status("v")["commit"]) == (["b.md"], head)
    git(repo, "switch", "-q", "main")
    assert everything(service) == ["a.md"]


def test_odd_entries_never_stop_a_sync(service, tmp_path):
    folder = write(tmp_path / "v", {"a.md": "word\n", "new\nline.md": "word\n"})
    os.mkfifo(folder / "pipe.md")
    with open(os.fsencode(folder) + b"/caf\xe9.md", "wb") as file:
        file.write(b"word\n")
    service.add_vault("v", folder)
    assert everything(service) == ["a.md", "new\nline.md"]
    assert [file["reason"] for file in service.status("v")["skipped"]] == [
        "unreadable: its name is not UTF-8"
    ]


def test_a_missing_folder_is_an_error_and_not_an_empty_vault(service, add):
    repo = add({"a.md": "word\n"})
    add({"b.md": "word\n"}, "w")
    repo.rename(repo.with_name("moved"))
    with refused("not_found", "is gone"):
        service.grep("word", vault="v")
    reply = service.grep("word")
    assert (reply["total_docs"], "v was left out" in reply["warnings"][0]) == (1, True)
    assert service.list_vaults()[0]["documents"] == 1
    repo.with_name("moved").rename(repo)
    assert (everything(service), service.list_vaults()[0]["last_error"]) == (["a.md", "b.md"], None)


def test_a_repositorys_hooks_and_filters_never_run(service, add, tmp_path):
    repo = add({"a.md": "word\n", "b.txt": "x\n", ".gitattributes": "*.txt filter=f\n"})
    spy = write(tmp_path, {"spy": f"#!/bin/sh\ntouch {tmp_path}/ran\ncat\n"}) / "spy"
    spy.chmod(0o755)
    for setting in ("filter.f.clean", "filter.f.smudge", "core.fsmonitor"):
        git(repo, "config", setting, spy)
    for hook in ("reference-transaction", "post-index-change", "post-commit"):
        (repo / ".git/hooks" / hook).symlink_to(spy)
    write(repo, {"b.txt": "y\n"})
    assert service.replace("word", "new")["replaced_docs"] == 1
    with refused("conflict", "filter"):
        service.replace("y", "z", include_text_files=True)
    assert not (tmp_path / "ran").exists()


KILLED_SYNC = """
import os, sys
from beadgrep_pg import Service
from beadgrep_pg.progress import Progress
class Kill(Progress):
    def start(self, label, total=None): self.label = label
    def advance(self, steps=1):
        if self.label.startswith(sys.argv[1]): os.kill(os.getpid(), 9)
Service(progress=Kill()).sync_vault("v", rebuild=True)
"""


@pytest.mark.parametrize(
    "stage", ["Syncing", pytest.param("Indexing", marks=pytest.mark.one_server)]
)
def test_a_killed_sync_leaves_the_last_good_state(database, tmp_path, monkeypatch, stage):
    monkeypatch.setenv("BEAD_GREP_OWN_TABLE_MB", "0.000002")
    with Service() as service:
        service.add_vault("v", make_repo(tmp_path, {"a.md": "old\n"}))
        write(tmp_path, {"a.md": "new\n"})
        assert (
            subprocess.run([sys.executable, "-c", KILLED_SYNC, stage]).returncode == -signal.SIGKILL
        )
        assert hits(service, "old", sync=False) == hits(service, "new") == [("a.md", 1)]
        service.prune()
        with service.database.connection() as conn:
            own = "SELECT count(*) FROM pg_tables WHERE tablename LIKE 'blob_lines_%'"
            assert conn.execute(f"SELECT ({own}) + is_distributed()::int").fetchone() == (1,)


def test_a_submodule_is_searched_while_it_is_checked_out(service, add, tmp_path):
    repo, inner = add({"a.md": "word\n"}), make_repo(tmp_path / "inner", {"b.md": "word\n"})
    git(repo, "-c", "protocol.file.allow=always", "submodule", "add", "-q", inner, "mod")
    assert everything(service) == ["a.md", "mod/b.md"]
    assert service.verify("v") == []
    git(repo, "submodule", "deinit", "-f", "mod")
    assert everything(service) == ["a.md"]
    git(repo, "-c", "protocol.file.allow=always", "submodule", "update", "-q", "--init")
    assert everything(service) == ["a.md", "mod/b.md"]
