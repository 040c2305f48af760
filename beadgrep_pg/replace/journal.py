"""The journal: who changed what, and whether it took."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from psycopg.types.json import Json

from beadgrep_pg.store.bulk import copy_rows
from beadgrep_pg.store.database import Connection


class Campaign(NamedTuple):
    vault: int
    id: str
    kind: str
    name: str
    user_name: str | None
    author: str
    created_at: datetime
    state: str
    request: str | None
    plan_id: str | None
    undoes: str | None
    host: str
    repository: str
    work_tree: str | None
    prefix: str
    ref: str
    old_head: str
    new_head: str | None
    documents: int
    left_alone: list[str] | None
    undone_by: str | None


class Entry(NamedTuple):
    """One file of a campaign."""

    path: str
    is_document: bool
    title: str
    commit: str
    previous_commit: str
    mode: str
    old_blob: str
    new_blob: str
    old_bytes: bytes | None = None
    new_bytes: bytes | None = None


_ENTRY_TYPES = ("int4", "text", "text", "bool", *["text"] * 6, "bytea", "bytea")
_UNDONE_BY = (
    "(SELECT min(u.id) FROM campaigns u WHERE u.vault = c.vault AND u.undoes = c.id AND u.state "
    "= 'applied')"
)
_SELECT = f"SELECT {', '.join(Campaign._fields[:-1])}, {_UNDONE_BY} FROM campaigns c"


def select(conn: Connection, where: str, *values: Any, limit: int | None = None) -> list[Campaign]:
    """Newest first. With no `values`, `where` may hold any text."""
    statement = f"{_SELECT} WHERE {where} ORDER BY created_at DESC, id LIMIT {limit or 'ALL'}"
    return list(map(Campaign._make, conn.execute(statement, values or None).fetchall()))


def begin(conn: Connection, **values: Any) -> Campaign:
    values |= {"state": "prepared", "rules": Json(values["rules"]), "reply": Json(values["reply"])}
    columns, slots = ", ".join(values), ", ".join(["%s"] * len(values))
    conn.execute(f"INSERT INTO campaigns ({columns}) VALUES ({slots})", list(values.values()))
    return select(conn, "vault = %s AND id = %s", values["vault"], values["id"])[0]


def record(
    conn: Connection, campaign: Campaign, new_head: str, entries: Iterable[Entry]
) -> Campaign:
    """From here on, anyone can finish the campaign."""
    with conn.transaction():
        target = f"campaign_files (vault, campaign, {', '.join(Entry._fields)})"
        copy_rows(conn, target, _ENTRY_TYPES, ((*campaign[:2], *entry) for entry in entries))
        conn.execute(
            "UPDATE campaigns SET new_head = %s WHERE vault = %s AND id = %s",
            [new_head, *campaign[:2]],
        )
    return campaign._replace(new_head=new_head)


def close(conn: Connection, campaign: Campaign, state: str, left_alone: list[str]) -> Campaign:
    statement = "UPDATE campaigns SET state = %s, left_alone = %s WHERE vault = %s AND id = %s"
    conn.execute(statement, [state, Json(left_alone), *campaign[:2]])
    return campaign._replace(state=state, left_alone=left_alone)


def forget(conn: Connection, campaign: Campaign) -> None:
    conn.execute("DELETE FROM campaigns WHERE vault = %s AND id = %s", campaign[:2])


def detail(conn: Connection, campaign: Campaign, column: str) -> Any:
    """Its `rules` or its `reply`."""
    statement = f"SELECT {column} FROM campaigns WHERE vault = %s AND id = %s"
    return conn.execute(statement, campaign[:2]).fetchall()[0][0]


def entries(conn: Connection, campaign: Campaign) -> list[Entry]:
    """Without their bytes."""
    statement = (
        f"SELECT {', '.join(Entry._fields[:-2])} FROM campaign_files WHERE vault = %s AND "
        f"campaign = %s ORDER BY path"
    )
    return [Entry(*row) for row in conn.execute(statement, campaign[:2])]


def converted(
    conn: Connection, campaign: Campaign, listed: Sequence[Entry]
) -> Iterator[tuple[bytes, bytes] | None]:
    """For each entry, its old and new bytes if they are not those of its blobs."""
    where = "FROM campaign_files WHERE vault = %s AND campaign = %s AND"
    paths = {
        path for (path,) in conn.execute(f"SELECT path {where} old_bytes IS NOT NULL", campaign[:2])
    }
    for entry in listed:
        statement = f"SELECT old_bytes, new_bytes {where} path = %s"
        yield (
            conn.execute(statement, [*campaign[:2], entry.path], binary=True).fetchone()
            if entry.path in paths
            else None
        )
