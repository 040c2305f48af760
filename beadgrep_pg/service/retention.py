"""Deleting what is stored of a vault, and retiring the automatic ones that are not needed."""

import os
import shutil
import socket
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from psycopg.errors import LockNotAvailable

from beadgrep_pg import deadline
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.replace import journal
from beadgrep_pg.service.folder_vaults import FolderVaults, upwards
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.sources.dotignore import IgnoreList
from beadgrep_pg.sources.stats import StatList, write_whole
from beadgrep_pg.store import marks, vaults
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync import history, tables
from beadgrep_pg.sync.source import clone_path
from beadgrep_pg.uri import is_within

_KEPT_UNUSED = timedelta(days=30)
_KEPT_GONE = timedelta(hours=1)
_USE_RECORDED_EVERY = timedelta(minutes=10)
_SWEEP_EVERY_SECONDS = 600


def purge(runtime: Runtime, vault: VaultRow, *, keeps_journal: bool = False) -> int:
    """Delete what is stored of a vault. Returns how many of its campaigns are kept."""
    with runtime.connection() as conn:
        with conn.transaction():
            vault = vaults.get(conn, vault, lock=True)
            kept = journal.count(conn, vault.id) if keeps_journal else 0
            _delete_rows(conn, vault, keeps_row=bool(kept))
        _delete_files(conn, vault, runtime.settings.home)
    return kept


def _delete_rows(conn: Connection, vault: VaultRow, *, keeps_row: bool) -> None:
    tables.forget_files(conn, vault)
    if keeps_row:
        unindexed = dict.fromkeys(("synced_at", "commit", "own_tables", "gone_at"))
        changes = {"generation": vault.generation + 1, "used_at": datetime.now(UTC), **unindexed}
        vaults.update(conn, vault, state=vaults.REMOVED, **changes)
    else:
        conn.execute("DELETE FROM vaults WHERE id = %s", [vault.id])
        marks.forget(conn, vault.id)
    # This comes after the change to the vault's row, so that no new indexer can start.
    history.forget(conn, vault)
    tables.drop_own(conn, vault)


def _delete_files(conn: Connection, vault: VaultRow, home: Path) -> None:
    shutil.rmtree(clone_path(vault, home), ignore_errors=True)
    # All the vaults on one folder share these lists.
    if not vaults.on_folders(conn, socket.gethostname(), [vault.source]):
        StatList(home, Path(vault.source)).path.unlink(missing_ok=True)
        IgnoreList(home, vault.source).path.unlink(missing_ok=True)


def mark_used(runtime: Runtime, used: Iterable[VaultRow]) -> None:
    recently = datetime.now(UTC) - _USE_RECORDED_EVERY
    stored = (vault for vault in used if vault.automatic and vault.is_stored)
    if ids := {vault.id for vault in stored if vault.gone_at or vault.used_at < recently}:
        with runtime.connection() as conn:
            conn.execute(queries("vaults")["mark_used"], [list(ids)])


@deadline.exempt()
def take_over(runtime: Runtime, parent: VaultRow) -> None:
    """Retire the automatic vaults whose files `parent`, which has just been indexed, has too."""
    inside = [v for v in _automatic(runtime) if is_within(v.source, parent.source.rstrip("/"))]
    # `parent` itself stays. If a vault above holds its files too, it was made for its commits.
    others = [vault for vault in inside if vault.id != parent.id]
    for vault in _redundant(runtime, others, needs_repository=False):
        _retire(runtime, vault)


def sweep_if_due(runtime: Runtime) -> None:
    marker = runtime.settings.home / "stats" / "swept"
    with suppress(OSError):
        if 0 <= time.time() - marker.stat().st_mtime < _SWEEP_EVERY_SECONDS:
            return
    write_whole(marker, b"")
    sweep(runtime)


@deadline.exempt()
def sweep(runtime: Runtime) -> None:
    """Retire the automatic vaults that have expired, or that another vault holds."""
    for vault in _automatic(runtime):
        if _has_expired(runtime, vault):
            _retire(runtime, vault)
    # A submodule's own vault is there for its commits, which its parent's vault lacks.
    for vault in _redundant(runtime, _automatic(runtime), needs_repository=True):
        _retire(runtime, vault)
    with runtime.connection() as conn:
        conn.execute("CALL drop_retired()")  # A reader may have kept an earlier call from it.
        with conn.transaction():
            for (vault_id,) in conn.execute(queries("vaults")["forget_removed"]).fetchall():
                marks.forget(conn, vault_id)


def _automatic(runtime: Runtime) -> list[VaultRow]:
    """The automatic vaults whose folders are on this machine."""
    with runtime.connection() as conn:
        return [vault for vault in vaults.automatic(conn) if vault.host == socket.gethostname()]


def _redundant(
    runtime: Runtime, automatic: list[VaultRow], needs_repository: bool
) -> list[VaultRow]:
    """The vaults among `automatic` whose files another vault has in its index."""
    present = [vault for vault in automatic if os.path.exists(vault.source)]
    folder_vaults = FolderVaults(runtime, [vault.source for vault in present], needs_repository)
    redundant = []
    for vault in present:
        with suppress(BeadGrepError, OSError):  # A folder that cannot be read decides nothing.
            holders = folder_vaults.holding(vault.source, os.path.isdir(vault.source))
            if any(holder.id != vault.id and holder.synced_at for holder in holders):
                redundant.append(vault)
    return redundant


def _has_expired(runtime: Runtime, vault: VaultRow) -> bool:
    now = datetime.now(UTC)
    gone_at = (vault.gone_at or _gone_by(vault)) if _is_gone(vault.source) else None
    if gone_at != vault.gone_at:
        with runtime.connection() as conn:
            conn.execute(queries("vaults")["mark_gone"], [gone_at, vault.id])
    return now - vault.used_at > _KEPT_UNUSED or bool(gone_at and now - gone_at > _KEPT_GONE)


def _is_gone(path: str) -> bool:
    try:
        os.lstat(path)
    except OSError as error:  # It may be another user's, in a folder that we may not enter.
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _gone_by(vault: VaultRow) -> datetime:
    """The latest time at which the folder can have gone: deleting it changed the folder above."""
    above = next(filter(os.path.exists, upwards(vault.source)))
    return max(datetime.fromtimestamp(os.stat(above).st_mtime, UTC), vault.used_at)


def _retire(runtime: Runtime, vault: VaultRow) -> None:
    """Delete an automatic vault's index, unless it is in use. Its row stays: for its journal, and
    to tell a search that is under way to look again."""
    with runtime.connection() as conn, suppress(LockNotAvailable):
        with conn.transaction():
            conn.execute("SET LOCAL lock_timeout = '200ms'")
            if not vaults.named(conn, [vault.name]):
                return
            if (vault := vaults.get(conn, vault, lock=True)).unsettled and not _is_gone(
                vault.source
            ):
                return
            _delete_rows(conn, vault, keeps_row=True)
        _delete_files(conn, vault, runtime.settings.home)
