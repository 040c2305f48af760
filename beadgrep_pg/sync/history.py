"""Indexing a vault's history, a batch of commits to a transaction.

So an interrupted run keeps what it has done, and holds nothing that a sync or a search needs.
"""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

from beadgrep_pg import deadline
from beadgrep_pg.progress import Progress
from beadgrep_pg.sources import changes, log
from beadgrep_pg.sources.branch import Commit
from beadgrep_pg.sources.git import Repository
from beadgrep_pg.store import vaults
from beadgrep_pg.store.bulk import copy_rows
from beadgrep_pg.store.connection import Connection, set_everywhere
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.upkeep import PhysicalTables
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync import quota
from beadgrep_pg.sync.blobs import document_test

BATCH = 1000
_WORTH_ANALYZING = 50
# Starts the `basis` of a history that was dropped for its size, so that it is not loaded again.
_TOO_LARGE = "too large"
_COMMIT_TYPES = ("int4", "int4", "text", "int8", "int8", "text", "text", "int8")
_LINE_TYPES = (*["int4"] * 4, "bool", "bool", *["text"] * 3)
_Row = tuple[Any, ...]


def is_kept(conn: Connection, vault: VaultRow) -> bool:
    """Whether syncs are to index the vault's history."""
    rows = conn.execute(queries("history")["state"], [vault.id])
    return any(not str(basis).startswith(_TOO_LARGE) for basis, _ in rows)


def is_whole(conn: Connection, vault: VaultRow) -> bool:
    return any(state for _, state in conn.execute(queries("history")["state"], [vault.id]))


def forget(conn: Connection, vault: VaultRow) -> None:
    """Inside a transaction. It waits for a batch that is being stored."""
    conn.execute("DELETE FROM histories WHERE vault = %s", [vault.id])
    conn.execute(queries("history")["forget_all"], {"vault": vault.id})


def outdate(conn: Connection, vault: VaultRow) -> None:
    """Have the next indexing read every commit again."""
    conn.execute(queries("history")["mark"], [None, None, vault.id])


class Indexer:
    def __init__(self, conn: Connection, vault: VaultRow, source: Commit) -> None:
        """`source` says where the vault's files lie in which repository."""
        self._conn, self._vault, self._source = conn, vault, source
        self._git: Repository = source.git
        self._sql = queries("history")
        self._pending: list[log.LogEntry] = []
        self._planned: object = None
        """What must still hold for `_pending` to be what is missing."""
        self._bytes_left = math.inf

    def is_too_large(self) -> bool:
        """Whether the history, as it now is, was found to exceed the vault's quota."""
        held = self._conn.execute(self._sql["state"], [self._vault.id]).fetchone()
        return held == self._too_large(vaults.get(self._conn, self._vault))

    def counts(self) -> tuple[int, int]:
        """How many commits are stored, and how many the branch has."""
        [(stored,)] = self._conn.execute(self._sql["count"], [self._vault.id]).fetchall()
        return stored, int(self._git.text("rev-list", "--count", str(self._vault.commit), "--"))

    def complete(self, progress: Progress) -> None:
        conn, vault = self._conn, self._vault
        if conn.execute(self._sql["state"], [vault.id]).fetchone() == self._wanted(vault):
            return
        with conn.transaction():
            if conn.execute(self._sql["keep_vault"], [vault.id]).rowcount:
                conn.execute(self._sql["begin"], [vault.id])
        self._run("hold", progress)

    def _run(self, hold: str, progress: Progress) -> None:
        vault, total = self._vault, 0
        try:
            while stored := self._step(hold):
                if not total and self._pending:
                    label = f"Indexing the history of {vault.name}"
                    progress.start(label, stored + len(self._pending))
                total += stored
                progress.advance(stored)
                deadline.check()
            self._tidy(total)
        finally:
            progress.finish()

    def in_passing(self, progress: Progress) -> None:
        """Index the new commits as part of a sync, which has no time limit. If someone else is at
        it, they finish it."""
        self._run("hold_if_free", progress)

    def _wanted(self, vault: VaultRow) -> tuple[str, str]:
        source, ends = self._source, hashlib.sha256(log.shallow_ends(self._git)).hexdigest()
        return json.dumps([source.prefix, source.only_file, vault.documents, ends]), str(
            vault.commit
        )

    def _too_large(self, vault: VaultRow) -> tuple[str, None]:
        return f"{_TOO_LARGE} {json.dumps([vault.max_bytes, *self._wanted(vault)])}", None

    @deadline.exempt()
    def _step(self, hold: str) -> int:
        """Store a batch of commits, and say how many."""
        conn = self._conn
        with conn.transaction():
            held = conn.execute(self._sql[hold], {"vault": self._vault.id}).fetchone()
            vault = vaults.get(conn, self._vault)
            basis, state = wanted = self._wanted(vault)
            if held in (None, wanted, self._too_large(vault)):
                return 0
            if held[0] != basis:
                self._forget_all()
            last = self._last()
            number = last[0]
            if self._planned != (wanted, last):
                self._plan(vault.commit, held[1] if held[0] == basis else None)
                number = self._last()[0]
                self._bytes_left = self._quota_left(vault)
            batch, self._pending = self._pending[:BATCH], self._pending[BATCH:]
            if batch:
                self._store(vault, batch, number)
                self._planned = wanted, (number + len(batch), batch[-1].commit)
            if self._bytes_left < 0:
                self._forget_all()
                self._pending, self._planned = [], None
                conn.execute(self._sql["mark"], [*self._too_large(vault), vault.id])
                return len(batch)
            conn.execute(self._sql["mark"], [basis, None if self._pending else state, vault.id])
            return len(batch)

    def _last(self) -> tuple[Any, ...]:
        """The number and the id of the commit that was stored last."""
        return self._conn.execute(self._sql["last"], [self._vault.id]).fetchone() or (0, None)

    def _plan(self, tip: str | None, indexed_tip: str | None) -> None:
        """Find the missing commits, and forget those that have left the branch."""
        git, vault = self._git, self._vault.id
        if tip and indexed_tip and git.resolve(indexed_tip):
            self._pending = log.ancestors(git, tip, f"^{indexed_tip}")
            if any(indexed_tip in each.parents for each in self._pending):
                return
        branch = log.ancestors(git, tip) if tip else []
        stored = dict(self._conn.execute(self._sql["commits"], [vault]).fetchall())
        self._pending = [each for each in branch if not stored.pop(each.commit, None)]
        if stored:
            dropped = {"vault": vault, "numbers": list(stored.values())}
            self._conn.execute(self._sql["forget"], dropped, prepare=False)

    def _quota_left(self, vault: VaultRow) -> float:
        if not vault.max_bytes:
            return math.inf
        [(stored,)] = self._conn.execute(self._sql["stored_bytes"], {"vault": vault.id}).fetchall()
        return quota.PAST_FACTOR * vault.max_bytes - int(stored)

    def _within_quota(self, rows: Iterable[_Row]) -> Iterator[_Row]:
        """`rows`, until their texts have used up the quota."""
        if self._bytes_left == math.inf:
            yield from rows
            return
        for row in rows:
            self._bytes_left -= sum(len(each.encode()) for each in row if isinstance(each, str))
            if self._bytes_left < 0:
                return
            yield row

    def _forget_all(self) -> None:
        self._conn.execute(self._sql["forget_all"], {"vault": self._vault.id}, prepare=False)

    def _ordering_times(self, batch: Sequence[log.LogEntry]) -> dict[str, int]:
        parents = {parent for each in batch for parent in each.parents}
        asked = [self._vault.id, list(parents - {each.commit for each in batch})]
        times = dict(self._conn.execute(self._sql["times"], asked, prepare=False).fetchall())
        for each in batch:
            times[each.commit] = max([each.committed, *(times.get(p, 0) for p in each.parents)])
        return times

    def _store(self, vault: VaultRow, batch: Sequence[log.LogEntry], before: int) -> None:
        numbers = {each.commit: number for number, each in enumerate(batch, before + 1)}
        times = self._ordering_times(batch)
        commits = (
            (vault.id, numbers[commit], commit, *facts, times[commit])
            for commit, _parents, *facts in batch
        )
        copy_rows(self._conn, "history_commits", _COMMIT_TYPES, self._within_quota(commits))
        set_everywhere(self._conn, self._sql["before_load"])
        source = self._source
        with closing(
            changes.differences(self._git, batch, source.prefix, source.only_file)
        ) as found:
            rows = _rows(vault.id, numbers, found, document_test(vault.documents))
            copy_rows(self._conn, "history_lines", _LINE_TYPES, self._within_quota(rows))

    @deadline.exempt()
    def _tidy(self, commits: int) -> None:
        if commits:
            tables = "history_lines", "history_commits"
            place = PhysicalTables(self._conn, self._vault, tables)
            stale = place.needing_vacuum()
            place.vacuum(tables if commits > _WORTH_ANALYZING else stale)


def _rows(
    vault: int,
    numbers: dict[str, int],
    differences: Iterator[changes.FileDiff],
    is_document: Callable[[str], bool],
) -> Iterator[_Row]:
    places = Counter[str]()
    for commit, old, new, lines, context, problem in differences:
        number, sides = numbers[commit], ((is_document(old), old), (is_document(new), new))
        if problem:
            yield vault, number, 0, 0, True, *sides[True], None, problem
        for place, (added, line, text) in enumerate(lines, places[commit] + 1):
            yield vault, number, place, line, added, *sides[added], text, None
        for is_new, line, text in context:
            yield vault, number, None, line, is_new, *sides[is_new], text, None
        places[commit] += len(lines)
