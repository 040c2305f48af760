"""What the command leaves behind: automatic vaults, the private server and the home folder."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest

from beadgrep_pg.service.scoping import Scoping
from tests.support import eventually, git, make_repo, paths, run, write

FILES = {"a.md": "old\n", "b/b.md": "old\n", "b/c/c.md": "old\n", "b/.d/d.md": "old\n"}


@pytest.fixture
def top(tmp_path):
    return make_repo(tmp_path / "top", FILES)


def indexed(service):
    return sorted(Path(vault["source"]).name for vault in service.list_vaults(automatic=True))


def test_a_parent_takes_over_what_it_holds_and_undo_still_works(service, top, sql):
    campaign = service.replace("old", "new", paths=[top / "b/c"])["campaign_id"]
    make_repo(top / "clone", {"e.md": "old\n"})
    for path in ("a.md", "b/.d", "clone", "b", "."):
        service.grep("old", paths=[top / path])
    assert indexed(service) == [".d", "top"]
    assert paths(service, "old", paths=[top / "clone"]) == ["e.md"]
    service.add_vault("v", top)
    assert service.vault_at(top / "b") == "v"
    assert sql("SELECT FROM files WHERE path LIKE '%c.md'").rowcount == 1
    service.undo(campaign)
    assert (top / "b/c/c.md").read_text() == "old\n"
    assert indexed(service) == [".d", "top"]


def test_a_clone_in_an_indexed_folder_keeps_the_vault_that_has_its_commits(bead_grep, service, top):
    service.grep("old", paths=[top])
    clone = make_repo(top / "clone", {"e.md": "old\n"})
    commit = git(clone, "rev-parse", "--short=7", "HEAD")
    assert commit in bead_grep("--history", "old", clone).out
    assert commit in bead_grep("--blame", "old", clone).out
    assert bead_grep("--at", "HEAD", "-c", "old", clone).out.endswith("e.md:1\n")
    assert indexed(service) == ["clone", "top"]


def test_a_search_whose_vault_is_taken_over_looks_again(service, top, monkeypatch):
    scope = Scoping.scope

    def overtaken(*args, **options):
        made = scope(*args, **options)
        monkeypatch.setattr(Scoping, "scope", scope)
        service.grep("old", paths=[top])
        assert indexed(service) == ["top"]
        return made

    monkeypatch.setattr(Scoping, "scope", overtaken)
    assert paths(service, "old", paths=[top / "b"]) == ["b.md", "c/c.md"]


def test_an_automatic_vault_expires(service, tmp_path, sql):
    for name in ("used", "unused", "gone", "just-gone"):
        service.grep("x", paths=[make_repo(tmp_path / name / name, {"a.md": f"{name}\n"})])
    campaign = service.replace("unused", "x", paths=[tmp_path / "unused/unused"])["campaign_id"]
    sql("UPDATE vaults SET used_at = now() - interval '29 days'")
    service.grep("x", paths=[tmp_path / "used/used"])
    sql("UPDATE vaults SET used_at = used_at - interval '2 days' WHERE name LIKE '%used-%'")
    shutil.rmtree(tmp_path / "gone/gone")
    shutil.rmtree(tmp_path / "just-gone/just-gone")
    os.utime(tmp_path / "gone", (0, time.time() - 3700))
    (service.settings.home / "stats" / "swept").unlink()
    service.grep("x", paths=[tmp_path / "used/used"])
    assert len(service.vault_names(automatic=True)) == 2
    assert indexed(service) == ["just-gone", "used"]
    assert sorted(sql("SELECT text FROM blob_lines")) == [("just-gone",), ("used",)]
    service.undo(campaign)
    assert git(tmp_path / "unused/unused", "show", "HEAD:a.md") == "unused"
    sql("UPDATE vaults SET used_at = used_at - interval '2h', gone_at = gone_at - interval '2h'")
    assert indexed(service) == ["used"]
    assert not sql("SELECT FROM vaults WHERE name LIKE 'gone-%'").rowcount


def test_remove_takes_several_names_and_goes_on_past_a_wrong_one(add, bead_vault, service):
    for name in "abc":
        add({}, name)
    assert bead_vault("remove", "a", "nothing", "c")[:2] == (2, "Removed a.\nRemoved c.\n")
    assert service.vault_names() == ["b"]


def processes_of(home):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if bytes(home) in (process / "cmdline").read_bytes():
                found.append(process)
    return found


def test_the_private_server_stops_when_idle_and_destroy_removes_it(private_home, top, monkeypatch):
    monkeypatch.setenv("BEAD_GREP_IDLE", "2")
    pid_file = private_home / "server/data/postmaster.pid"
    with psycopg.connect(run("bead-vault", "db", "url").stdout.strip()) as client:
        # As a retired vault's table that a reader kept from being dropped.
        client.execute("SET search_path = beadgrep_store")
        client.execute("CREATE TABLE blob_lines_9_a () INHERITS (blob_lines)")
        time.sleep(3)
        [(file,)] = client.execute("SELECT pg_relation_filepath('blob_lines_9_a')")
    eventually(lambda: not pid_file.exists())
    assert not (pid_file.parent / file).exists()
    assert run("bead-grep", "-c", "old", top / "a.md").stdout == "1\n"
    eventually(lambda: not processes_of(private_home))
    assert len(list((private_home / "server/data/pg_wal").glob("0*"))) == 1

    write(private_home, {"mine.txt": ""})
    assert run("bead-vault", "db", "destroy", input="").returncode == 1
    monkeypatch.setenv("BEAD_GREP_IDLE", "1h")
    assert run("bead-grep", "-c", "old", top / "a.md").stdout == "1\n"
    assert run("bead-vault", "db", "destroy", input="y\n").returncode == 0
    assert os.listdir(private_home) == ["mine.txt"]
    eventually(lambda: not processes_of(private_home))
