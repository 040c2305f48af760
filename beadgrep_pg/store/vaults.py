"""The registry of vaults."""

from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeVar

from psycopg.sql import SQL, Composed, Identifier, Placeholder

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.store import marks
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import array_text, queries, text_array
from beadgrep_pg.store.tables import Own, Sharded, Tables
from beadgrep_pg.uri import GuardedUrl

Kind = Literal["folder", "branch", "url"]
REMOVED = "removed"
"""The `state` of an automatic vault whose index is gone, but whose row is kept."""
_UNREGISTERED = 0
_Item = TypeVar("_Item")
_IS_PRESENT = f"state IS DISTINCT FROM '{REMOVED}'"


class VaultRow(NamedTuple):
    """A row of `vaults`."""

    id: int
    key: str
    """Unlike `id`, it is never the same in another database, so it can key caches and files."""
    name: str
    kind: Kind
    source: str
    """May hold a secret: pass it through `redact` before showing it."""
    branch: str | None
    follows_default: bool | None
    """No branch was named, so `branch` is whichever the source has as its default. None for a vault
    of an earlier release, until its branch is seen to be the default."""
    host: str
    automatic: bool
    """The command made it for a path, and nobody added it by name."""
    used_at: datetime
    """For an automatic vault, when it was last searched, to within some minutes."""
    gone_at: datetime | None
    """For an automatic vault, since when its folder has been missing."""
    documents: list[str] | None
    """Globs that tell its documents from its text files, or None for the usual rule."""
    poll_seconds: float | None
    commit: str | None
    state: str | None
    """What `Source.state` gave at the last sync. While it gives the same, nothing has changed."""
    synced_at: datetime | None
    last_error: str | None
    own_tables: str | None
    """For a large vault, the suffix of its tables' names. See `tables`."""
    next_blob: int
    generation: int
    """Rises with each sync that changes its rows."""
    max_bytes: int | None
    guarded: bool
    ignore_config: str | None
    """For a folder, the `excludes.ignore_config` of whoever synced it last."""
    needs_rebuild: bool | None
    """A migration asks that the next sync read every file again."""
    dialect: str | None
    """The dialect of Markdown that it was set to. None leaves that to its files."""
    sites: str | None
    """What those files said at the last sync, for `sites_from_json`."""
    lacks_trigram_index: bool
    """Its lines are stored, and are searched by scan or by pairs until that index is built."""
    row_version: str
    """Changes whenever the row does."""
    unsettled: bool
    """A replace is journalled, but neither applied nor abandoned."""
    is_distributed: bool

    @property
    def is_removed(self) -> bool:
        return self.state == REMOVED

    @property
    def is_stored(self) -> bool:
        """False for what `unregistered` makes."""
        return self.id != _UNREGISTERED

    @property
    def tables(self) -> Tables:
        if self.is_distributed:
            return Sharded(self.own_tables)
        return Own(self.own_tables) if self.own_tables else Tables()


_UNSETTLED = "id IN (SELECT vault FROM campaigns WHERE state = 'prepared')"
_COMPUTED = (
    "lacks_trigram_index(own_tables)",
    "row_version_of(xmin, key, generation)",
    _UNSETTLED,
    "is_distributed()",
)
_COLUMNS = ", ".join((*VaultRow._fields[: -len(_COMPUTED)], *_COMPUTED))


def _vault(row: Sequence[Any]) -> VaultRow:
    vault = VaultRow._make(row)
    return vault._replace(source=GuardedUrl(vault.source)) if vault.guarded else vault


def _select(conn: Connection, where: str, *values: Any) -> list[VaultRow]:
    rows = conn.execute(f"SELECT {_COLUMNS} FROM vaults WHERE {where}", values, binary=True)
    return list(map(_vault, rows.fetchall()))


def registered(conn: Connection, ids: Sequence[int] | None = None) -> list[VaultRow]:
    """The vaults that were added by name, or those of them with the given ids."""
    if ids is None:
        return _select(conn, "NOT automatic ORDER BY name")
    return _select(conn, "NOT automatic AND id = ANY(%s::int[]) ORDER BY name", list(ids))


def unregistered(source: str) -> VaultRow:
    """Stands for a folder whose files are read and never stored. It has no name."""
    blank: dict[str, Any] = dict.fromkeys(VaultRow._fields)
    vault = VaultRow(**blank)._replace(id=_UNREGISTERED, name="", kind="folder", source=source)
    return vault._replace(automatic=True, is_distributed=False)


def automatic(conn: Connection) -> list[VaultRow]:
    return _select(conn, f"automatic AND {_IS_PRESENT} ORDER BY name")


def removed(conn: Connection) -> list[VaultRow]:
    return _select(conn, f"automatic AND state = '{REMOVED}' ORDER BY name")


def named(conn: Connection, names: Sequence[str]) -> list[VaultRow]:
    # Behind a subquery the array is out of the planner's sight, so one plan serves every call.
    where = f"name = ANY((SELECT %s::text[])::text[]) AND {_IS_PRESENT} ORDER BY name"
    return _select(conn, where, list(names))


def on_folders(conn: Connection, host: str, folders: Sequence[str]) -> list[VaultRow]:
    """The folder vaults rooted at any of `folders`."""
    where = "kind = 'folder' AND source = ANY(%s::text[]) AND (host = %s OR NOT automatic)"
    return _select(conn, f"{where} AND {_IS_PRESENT} ORDER BY name", text_array(folders), host)


def get(conn: Connection, vault: VaultRow, *, lock: bool = False) -> VaultRow:
    """The vault as it is now. `lock` holds it against other writers until the transaction ends."""
    found = _select(conn, "id = %s" + (" FOR NO KEY UPDATE" if lock else ""), vault.id)
    if not found:
        raise no_such_vault(vault.name)
    if lock and found[0].is_distributed:
        marks.hold(conn, vault.id)
    return found[0]


def _slots(columns: Collection[str]) -> list[Composed]:
    return [SQL(", ").join(map(kind, columns)) for kind in (Identifier, Placeholder)]


def insert(conn: Connection, **values: Any) -> bool:
    """Register a vault, unless its name is taken. A removed automatic vault is brought back."""
    statement = SQL("INSERT INTO vaults ({}) VALUES ({}) ON CONFLICT (name) DO NOTHING")
    if conn.execute(statement.format(*_slots(values)), values).rowcount:
        return True
    # Not by ON CONFLICT DO UPDATE, which would wait for a sync of any vault of that name.
    restore = "UPDATE vaults SET state = NULL, last_error = NULL WHERE name = %s AND state = %s"
    is_restored = conn.execute(restore, [values["name"], REMOVED]).rowcount
    return bool(is_restored and values["automatic"])


def update(conn: Connection, vault: VaultRow, **values: Any) -> VaultRow:
    statement = SQL("UPDATE vaults SET ({}) = ROW({}) WHERE id = %(id)s RETURNING " + _COLUMNS)
    rows = conn.execute(statement.format(*_slots(values)), values | {"id": vault.id}).fetchall()
    if not rows:
        raise no_such_vault(vault.name)
    updated = _vault(rows[0])
    if updated.is_distributed and values.get("generation", vault.generation) != vault.generation:
        marks.advance(conn, vault.id, updated.generation)
    return updated


def no_such_vault(name: str) -> BeadGrepError:
    hint = "List the vaults to see their names."
    return BeadGrepError("not_found", f"There is no vault {name!r}.", hint)


def generations(conn: Connection, ids: Sequence[int]) -> dict[int, tuple[str, int]]:
    """Each vault's key and generation: where these agree, so does everything that a search
    reads."""
    rows = conn.execute(queries("vaults")["generations"], [array_text(ids)], binary=True)
    return {vault: (key, generation) for vault, key, generation in rows.fetchall()}


def is_unchanged(conn: Connection, vault: VaultRow) -> bool:
    now = [(each.row_version, each.unsettled) for each in _select(conn, "id = %s", vault.id)]
    return now == [(vault.row_version, vault.unsettled)]


def has_revision(conn: Connection, vault: VaultRow, commit: str) -> bool:
    return bool(conn.execute(queries("vaults")["has_revision"], [vault.id, commit]).rowcount)


def read_consistently(
    conn: Connection, vaults: Iterable[VaultRow], read: Callable[[], Iterable[_Item]]
) -> Iterable[_Item]:
    """What `read` gives, made sure to be of these vaults' last syncs. On one server the snapshot
    sees to that. Citus has no snapshot across nodes, so there the vaults' marks are checked."""
    generations = {vault.id: vault.generation for vault in vaults if vault.is_distributed}
    return marks.checked(conn, generations, read) if generations else read()


def rows_are_current(conn: Connection, vault: VaultRow) -> bool:
    """False if the vault's Citus worker was restored from another time than the coordinator."""
    if not vault.is_distributed:
        return True
    generation, *_ = marks.read(conn, [vault.id])[vault.id]
    return generation == vault.generation
