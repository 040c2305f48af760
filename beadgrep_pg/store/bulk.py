"""Binary COPY."""

from collections.abc import Iterable, Sequence
from typing import Any

from beadgrep_pg.store.connection import Connection

_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)


def copy_rows(
    conn: Connection, target: str, types: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    with conn.cursor().copy(f"COPY {target} FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(types)
        for row in rows:
            copy.write_row(row)


def copy_encoded(conn: Connection, table: str, rows: Iterable[bytes], *, frozen: bool) -> None:
    """`frozen` rows, which only a table new in this transaction takes, never need a vacuum."""
    with conn.cursor().copy(f"COPY {table} FROM STDIN (FORMAT binary, FREEZE {frozen})") as copy:
        for data in (_HEADER, *rows, b"\xff\xff"):
            copy.write(data)
