"""Sync: make the database equal to a snapshot of the source, in one transaction."""

from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple

from beadgrep_pg import deadline
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.notices import Wording
from beadgrep_pg.progress import Progress
from beadgrep_pg.prose.dialects import sites_from_json
from beadgrep_pg.sources.branch import Commit
from beadgrep_pg.sources.excludes import ignore_config
from beadgrep_pg.sources.snapshot import Entry, Source
from beadgrep_pg.store import vaults
from beadgrep_pg.store.bulk import copy_rows
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.database import Database
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.tables import new_suffix
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync import quota, tables
from beadgrep_pg.sync.blobs import document_test
from beadgrep_pg.sync.load import KEPT_OF_LONG_PATH, Content, Loader, contents
from beadgrep_pg.sync.sites import find_sites, needs_whole_sync

if TYPE_CHECKING:
    from beadgrep_pg.sync.writers import BlobWriter

_FILE_COLUMNS = "path, blob, is_document, problem"
_FILE_TYPES = ("text", "int4", "bool", "text")
# Long enough for an undo, or a switch back to a branch, to load nothing.
_KEEP_UNUSED = "1 hour"


# A sync is long if it writes this much, and more than this share of the vault. A search can read
# the whole folder from disk in the time that it takes to sync that share.
_LONG_SYNC_BYTES, _LONG_SYNC_SHARE = 2 * 2**20, 1 / 30
_BYTES_FOR_A_FILE = 1000
"""What a file costs a sync besides its text."""


class LongSync(Exception):
    """A sync that had to be quick would not be, and has changed nothing."""


class SyncResult(NamedTuple):
    vault: VaultRow
    written: int
    removed: int


@deadline.exempt()
def sync(
    conn: Connection,
    vault: VaultRow,
    source: Source,
    database: Database,
    progress: Progress,
    *,
    rebuild: bool = False,
    within: Collection[str] | None = None,
    must_be_quick: bool = False,
    indexes_later: bool = False,
) -> SyncResult:
    """The caller holds the vault's row lock and the repository's lock.

    `within` promises that nothing has changed but at or below those paths. `must_be_quick` lets it
    raise `LongSync`. For `indexes_later` see `BulkWriter`.
    """
    if within and (vault.max_bytes or max(map(len, within)) >= KEPT_OF_LONG_PATH):
        within = None  # A cap is on the whole, and a shortened path is not found below it.
    if vault.synced_at is None:
        within = None
    if vault.needs_rebuild:
        rebuild, vault = True, vaults.update(conn, vault, needs_rebuild=None)
    if vault.kind == "folder" and vault.ignore_config != ignore_config():
        # The last sync went by another caller's global ignore file, so any path may differ.
        within, vault = None, vaults.update(conn, vault, ignore_config=ignore_config())
    snapshot = source.snapshot(within)
    if within is not None and needs_whole_sync(vault, source, within, snapshot.entries):
        within, snapshot = None, source.snapshot()
    if vault.max_bytes and (size := _size(snapshot.entries)) > vault.max_bytes:
        cause = f"Its files have {size:,} bytes, and the vault may have {vault.max_bytes:,}."
        remedy = Wording("Remove some, or have its {option:max_bytes} raised.")
        raise BeadGrepError("too_large", cause, remedy)
    sites_before = sites = sites_from_json(vault.sites)
    if within is None and (sites := find_sites(vault, source, snapshot.entries)) != sites_before:
        vault = vaults.update(conn, vault, sites=sites.as_json())
    has_other_sites = sites != sites_before
    if within is None:
        stored = conn.execute(queries("sync")["stamps"], [vault.id], binary=True)
    else:
        asked = {"vault": vault.id, "paths": list(within)}
        stored = conn.execute(queries("sync")["stamps_within"], asked, prepare=False)
    # Compare whole snapshots, not commits: after a force-push the indexed commit may be gone.
    written, removed, replaced = dict(snapshot.entries), [], []
    for path, stamp, _ in stored:
        entry = snapshot.entries.get(path)
        if entry is None:
            removed.append(path)
        elif has_other_sites and sites.flavour_of(path) != sites_before.flavour_of(path):
            replaced.append(path)
        elif stamp is not None and stamp == entry.stamp:
            written.pop(path, None)
        else:
            replaced.append(path)

    if must_be_quick and (written or removed or rebuild):
        to_load = snapshot.entries if rebuild else written
        if vault.lacks_trigram_index or _is_long(conn, vault, to_load):
            raise LongSync
    if rebuild or _outgrows_shared(conn, vault, _size(written), database.settings.own_table_bytes):
        written = snapshot.entries if within is None else source.snapshot().entries
        vault = _load_afresh(conn, vault, source, written, database, progress, indexes_later)
    elif written or removed:
        progress.start(f"Syncing {vault.name}", len(written))
        point(conn, vault, source, contents(source, written), removed + replaced, progress)
    progress.finish()
    changed = rebuild or has_other_sites or bool(written or removed)
    vault = mark_synced(conn, vault, snapshot.commit, snapshot.state, changed)
    return SyncResult(vault, len(written), len(removed))


def mark_synced(
    conn: Connection, vault: VaultRow, commit: str | None, state: str | None, changed: bool
) -> VaultRow:
    fine = {"synced_at": datetime.now(UTC), "last_error": None, "last_error_at": None}
    generation = vault.generation + changed
    return vaults.update(conn, vault, commit=commit, state=state, generation=generation, **fine)


def point(
    conn: Connection,
    vault: VaultRow,
    source: Source,
    files: Iterable[Content],
    outdated: list[str],
    progress: Progress,
    writer: "BlobWriter | None" = None,
) -> None:
    """Drop the rows of the `outdated` paths, and point each of `files` at its bytes."""
    rows = Loader(conn, vault, source, writer).load(files, progress)
    values = {"vault": vault.id, "paths": outdated}
    old = dict(conn.execute(queries("sync")["remove_files"], values, prepare=False).fetchall())
    types = ("int4", *_FILE_TYPES, "text")
    copy_rows(conn, f"files (vault, {_FILE_COLUMNS}, stamp)", types, ((vault.id, *r) for r in rows))
    _release(conn, vault, old)
    tables.collect(conn, vault, _KEEP_UNUSED, len(old))
    conn.execute("SELECT pg_stat_force_next_flush()")  # `upkeep.tidy` reads these counts.


@deadline.exempt()
def load_revision(
    conn: Connection, vault: VaultRow, commit: Commit, progress: Progress
) -> VaultRow:
    """Index the vault as it was at a commit. The caller holds the vault's row lock."""
    name = commit.state()
    statement = "INSERT INTO revisions (vault, commit) VALUES (%s, %s) ON CONFLICT DO NOTHING"
    if not conn.execute(statement, [vault.id, name]).rowcount:
        return vault
    entries = commit.snapshot().entries
    quota.make_room_for_revision(conn, vault, _size(entries))
    progress.start(f"Reading {vault.name} at {str(name)[:8]}", len(entries))
    rows = Loader(conn, vault, commit).load(contents(commit, entries), progress)
    progress.finish()
    target, types = f"revision_files (vault, commit, {_FILE_COLUMNS})", ("int4", "text")
    copy_rows(conn, target, types + _FILE_TYPES, ((vault.id, name, *row[:4]) for row in rows))
    _release(conn, vault, dict.fromkeys(row.blob for row in rows))
    return vaults.update(conn, vault, generation=vault.generation + 1)


def reclassify(conn: Connection, vault: VaultRow) -> None:
    """After the document globs change, have the next sync reread the files that change sides."""
    is_document = document_test(vault.documents)
    stored = conn.execute(queries("sync")["stamps"], [vault.id])
    moved = [path for path, _, was in stored if was != is_document(path)]
    statement = "UPDATE files SET stamp = NULL WHERE vault = %s AND path = ANY(%s::text[])"
    conn.execute(statement, [vault.id, moved])
    conn.execute("DELETE FROM revisions WHERE vault = %s", [vault.id])


def _release(conn: Connection, vault: VaultRow, paths: dict[int | None, str | None]) -> None:
    """`paths` has, for each blob that may now be unused, the path that gave it up."""
    paths.pop(None, None)
    if paths:
        values = {"vault": vault.id, "blobs": list(paths), "paths": list(paths.values())}
        conn.execute(queries("sync")["release_blobs"], values, prepare=False)


def _size(entries: Mapping[str, Entry]) -> int:
    return sum(entry.size for entry in entries.values() if not entry.problem)


def _is_long(conn: Connection, vault: VaultRow, to_load: Mapping[str, Entry]) -> bool:
    cost = _size(to_load) + _BYTES_FOR_A_FILE * len(to_load)
    return cost > _LONG_SYNC_BYTES and cost > _LONG_SYNC_SHARE * _stored_bytes(conn, vault)


def _stored_bytes(conn: Connection, vault: VaultRow) -> int:
    return int(conn.execute(queries("sync")["stored_bytes"], [vault.id]).fetchall()[0][0])


def _outgrows_shared(conn: Connection, vault: VaultRow, added: int, limit: int) -> bool:
    if vault.tables.is_large or not added:
        return False
    return _stored_bytes(conn, vault) + added >= limit


def _load_afresh(
    conn: Connection,
    old: VaultRow,
    source: Source,
    entries: Mapping[str, Entry],
    database: Database,
    progress: Progress,
    indexes_later: bool,
) -> VaultRow:
    from beadgrep_pg.sync.writers import BulkWriter

    settings, files = database.settings, contents(source, entries)
    tables.forget_files(conn, old)
    progress.start(f"Syncing {old.name}", len(entries))
    vault = old
    if old.tables.is_large or _size(entries) >= settings.own_table_bytes // 2:
        vault = vaults.update(conn, old, own_tables=new_suffix(old.id))
    if not vault.tables.is_exclusive:
        point(conn, vault, source, files, [], progress)
        return vault
    with (
        database.apart() as aside,
        BulkWriter(conn, aside, vault, settings.home, indexes_later=indexes_later) as writer,
    ):
        point(conn, vault, source, files, [], progress, writer)
    tables.drop_own(conn, old)
    return vault
