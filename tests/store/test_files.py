"""What a sync stores of odd files, and of many versions of one."""

import random
import runpy

import pytest

from beadgrep_pg import Service
from beadgrep_pg.progress import Progress
from beadgrep_pg.store import vaults
from beadgrep_pg.sync.run import sync
from beadgrep_pg.sync.source import open_source
from tests.support import ON_CITUS, ROOT, write

FOLDER = "/".join(["d" * 250] * 9)


def test_a_path_too_long_to_store_is_skipped_and_verifies(service, add):
    add({f"{FOLDER}/a.md": "word\n", "b.md": "word\n"})
    [skipped] = service.status("v")["skipped"]
    assert skipped["reason"] == "unreadable: its path is too long"
    assert service.verify("v") == []


@pytest.mark.parametrize("changed", [f"{FOLDER}/a.md", FOLDER, FOLDER[:250]], ids=len)
def test_a_watched_change_to_a_long_path_is_synced(service, add, sql, changed):
    repo = add({f"{FOLDER}/a.md": "word\n"})

    def problems_after_sync():
        with service.database.connection() as conn, conn.transaction():
            [vault] = vaults.named(conn, ["v"])
            source = open_source(vault, service.settings.home)
            sync(conn, vault, source, service.database, Progress(), within=[changed])
        return sql("SELECT count(problem) FROM files").fetchone()[0]

    write(repo, {f"{FOLDER}/a.md": "other\n"})
    assert problems_after_sync() == 1
    (repo / FOLDER / "a.md").unlink()
    assert problems_after_sync() == 0


def test_steady_editing_levels_off(either_service, sql, tmp_path):
    chance = random.Random(0)
    text = "".join(f"{chance.getrandbits(32):x}\n" for _ in range(4000))
    either_service.add_vault("v", write(tmp_path, {"a.md": text}))
    size = "SELECT pg_database_size(current_database())"
    everywhere = f"SELECT sum(result::bigint) FROM run_command_on_all_nodes('{size}')"

    def size_after(saves):
        for _ in range(saves):
            write(tmp_path, {"a.md": f"{text}{chance.random()}\n"})
            either_service.sync_vault("v")
        return sql(everywhere if ON_CITUS else size).fetchone()[0]

    first, warm, last = size_after(0), size_after(15), size_after(30)
    assert sql("SELECT count(*) FROM blobs").fetchone() == (2,)
    assert last - warm < (warm - first) / 2


def test_a_files_last_version_is_kept_while_others_are_edited(service, add, sql):
    repo = add({"a.md": "first\n", "b.md": "0\n"})
    for files in ({"a.md": "second\n"}, {"b.md": "1\n"}, {"b.md": "2\n"}, {"b.md": "3\n"}):
        write(repo, files)
        service.sync_vault("v")
    assert {text for (text,) in sql("SELECT text FROM blob_lines")} == {"first", "second", "2", "3"}


ENCODED = {
    "ascii.md": b"un cafe\n",
    "bom.md": "\ufeffun café\r\nnoir".encode(),
    "crlf.md": "un café\r\n\r\n内核\n".encode(),
    "empty.md": b"",
    "western.md": "un café\r\nnoir".encode("cp1252"),
    "wide.md": "un café\r\n".encode("utf-16"),
}


@pytest.mark.parametrize("stored", ["by this release", "before encodings were kept"])
def test_status_lists_the_files_not_read_as_utf8(either_service, sql, tmp_path, stored):
    either_service.add_vault("v", write(tmp_path, ENCODED))
    if stored != "by this release":
        sql("UPDATE blobs SET encoding = NULL")
        sql(runpy.run_path(ROOT / "migrations/versions/0006_blob_facts.py")["_ENCODINGS"])
    with Service() as service:
        found = service.status("v")["not_utf8"]
    assert [(file["path"], file["encoding"].removesuffix("le")) for file in found] == [
        ("western.md", "windows-1252"),
        ("wide.md", "utf-16"),
    ]


def test_text_outside_ascii_names_the_files_not_read_as_utf8(service, add, bead_vault):
    add({"a/western.md": ENCODED["western.md"], "b/wide.md": ENCODED["wide.md"]})

    def named(reply):
        return [w.partition(". ")[0] for w in reply.get("warnings", []) if "UTF-8" in w]

    warned = ["Not UTF-8, so read as Windows-1252: a/western.md in v"]
    assert named(service.grep("café")) == warned
    assert named(service.grep(r"caf\u00e9", regex=True, count_only=True)) == warned
    assert named(service.replace("un", "thé", dry_run=True)) == warned
    assert named(service.replace("café", "thé", dry_run=True)) == warned
    assert named(service.grep("caf")) == []
    assert named(service.replace("un", "le", dry_run=True)) == []
    assert named(service.grep("café", collection="b")) == []
    assert "a/western.md: read as windows-1252" in bead_vault("status", "v").out
