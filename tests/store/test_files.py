"""What a sync stores of odd files, and of many versions of one."""

import pytest

from beadgrep_pg.progress import Progress
from beadgrep_pg.store import vaults
from beadgrep_pg.sync.run import sync
from beadgrep_pg.sync.source import open_source
from tests.support import write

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
