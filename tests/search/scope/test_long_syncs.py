"""While a folder's sync would be long, a search reads the folder, and gives the same answer."""

import os
import random
import time
from dataclasses import replace

import pytest

from beadgrep_pg import Service, Settings
from beadgrep_pg.search.scope import prefilter
from beadgrep_pg.service.freshness import Freshness
from beadgrep_pg.sources import walk
from beadgrep_pg.sources.stats import is_settled
from tests.search.engine.test_agreement import FILES, WORDS
from tests.support import current_ripgrep, eventually, hits, write

MANY = {f"d{n % 9}/{n}.md": f"line {n}\n{'old word' if n % 50 == 0 else ''}\n" for n in range(320)}


@pytest.fixture
def deferred():
    return []


@pytest.fixture
def command(database, deferred):
    """A service as the command has it, which notes the vaults that it leaves to the background."""
    with Service(Settings(own_table_bytes=1)) as service:
        yield service.acting_as(replace(service.caller, defer=deferred.append))


@pytest.mark.parametrize("has_ripgrep", [True, False])
def test_files_on_disk_give_the_indexs_answers(
    command, deferred, tmp_path, monkeypatch, has_ripgrep
):
    monkeypatch.setattr(prefilter, "_MANY_FILES", 1 if has_ripgrep else 10**9)
    monkeypatch.setattr(walk, "MEASURED_FILES", 0)
    if has_ripgrep:
        monkeypatch.setenv("PATH", f"{os.path.dirname(current_ripgrep())}:{os.environ['PATH']}")
    odd = {
        "-d/utf16.md": "内核 kernel école\n".encode("utf-16"),
        "-d/cjk.md": "\ufeff内核".encode("utf-16-be"),
        "-d/latin.md": "ÉCOLE straße\n".encode("windows-1252"),
        "-d/binary.md": b"other\0",
        "-d/lfs.md": f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 1\n",
    }
    texts = {f"t/{name}": "\n".join(lines[:5]) for name, lines in FILES.items()}
    folder = write(tmp_path, MANY | odd | texts)
    words = ["内核", "école", "STRAßE", "kernel", "class", "νομος", "привет", "absent"]
    words += random.Random(0).sample([word for word in WORDS if word.strip()], 8)

    def answers():
        streamed = [hits(command, word, paths=[folder]) for word in words]
        return streamed, command.grep("内核", paths=[folder], context=1)

    early = answers()
    assert len(deferred) == len(words) + 1
    command.sync_vault(deferred[0])
    assert early == answers()
    assert len(deferred) == len(words) + 1
    assert all(early[0][:2])
    assert "lfs.md" in str(early[1]["warnings"])
    assert "latin.md" in str(early[1]["warnings"])


@pytest.mark.one_server
def test_lines_are_searched_before_their_index_is_built(command, deferred, tmp_path, monkeypatch):
    folder = write(tmp_path, MANY)
    # A file whose stats are too new to be trusted would be read again by the next search.
    eventually(lambda: all(is_settled((folder / path).stat(), time.time_ns()) for path in MANY))

    def search(pattern):
        reply = command.grep(pattern, paths=[folder], stats=True)
        return reply["total_matches"], reply["stats"]["methods"]

    search("word")
    with monkeypatch.context() as patch:  # As if the indexer were killed at that point.
        patch.setattr(Freshness, "_finish_index", lambda self, vault: None)
        command.sync_vault(deferred.pop())
    assert search("word") == (7, ["pairs"])
    assert deferred.pop()

    write(folder, {"new.md": "word\n"})  # To store it would be to wait for the index.
    assert search("word") == (8, ["scan"])
    command.sync_vault(deferred.pop())
    assert search("word") == (8, ["trigrams"])
    assert not deferred


def test_a_large_change_is_searched_on_disk_and_a_small_one_is_synced(command, deferred, tmp_path):
    folder = write(tmp_path, {"a.md": "word\n", "gone.md": "word\n"})
    assert len(hits(command, "word", paths=[folder])) == 2
    write(folder, {"b.md": "word\n"})
    assert len(hits(command, "word", paths=[folder])) == 3
    assert not deferred

    (folder / "gone.md").unlink()
    write(folder, {"large.md": "word\n" + f"{'x' * 999}\n" * 2200})
    assert hits(command, "word", paths=[folder]) == [("a.md", 1), ("b.md", 1), ("large.md", 1)]
    assert deferred
