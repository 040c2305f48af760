"""What a sync stores of front matter."""

from collections.abc import Iterable

from beadgrep_pg.options.front_matter_tests import folded, is_number
from beadgrep_pg.prose import front_matter
from beadgrep_pg.store.bulk import copy_rows
from beadgrep_pg.store.connection import Connection

Row = tuple[int, int, str, str, str | None, str | None, bool]
_COLUMNS = "vault, blob, folded_key, key, value, folded_value, is_number"
_TYPES = ("int4", "int4", "text", "text", "text", "text", "bool")


def prepare(vault: int, texts: Iterable[tuple[int, str]]) -> list[Row]:
    """`texts` are blobs' ids and texts."""
    rows: list[Row] = []
    for blob, text in texts:
        if text.startswith(("---", "+++")):
            found = front_matter.properties(text)
            if found.problem:
                rows.append((vault, blob, "", "", found.problem, None, False))
            for key, value in found.pairs:
                plain = value and folded(value)
                rows.append((vault, blob, folded(key), key, value, plain, is_number(plain or "")))
    return rows


def store(conn: Connection, rows: list[Row], table: str = "blob_properties") -> None:
    if rows:
        copy_rows(conn, f"{table} ({_COLUMNS})", _TYPES, rows)
