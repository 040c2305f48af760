"""What a sync stores of front matter."""

from collections.abc import Iterable
from datetime import date

from beadgrep_pg.options.front_matter_tests import folded, is_number
from beadgrep_pg.options.written_dates import read_date
from beadgrep_pg.prose import front_matter
from beadgrep_pg.store.bulk import copy_rows
from beadgrep_pg.store.connection import Connection

Row = tuple[int, int, str, str, str | None, str | None, bool, date | None, date | None, int | None]
_COLUMNS = "vault, blob, folded_key, key, value, folded_value, is_number, day, other_day, moment"
_TYPES = ("int4", "int4", "text", "text", "text", "text", "bool", "date", "date", "int8")
_NO_DATE = (None, None, None)


def prepare(vault: int, texts: Iterable[tuple[int, str]]) -> list[Row]:
    """`texts` are blobs' ids and texts."""
    rows: list[Row] = []
    for blob, text in texts:
        if text.startswith(("---", "+++")):
            found = front_matter.properties(text)
            if found.problem:
                rows.append((vault, blob, "", "", found.problem, None, False, *_NO_DATE))
            for key, value in found.pairs:
                plain = value and folded(value)
                day, other_day, moment = read_date(plain or "") or _NO_DATE
                row = vault, blob, folded(key), key, value, plain, is_number(plain or "")
                rows.append((*row, day, other_day, moment))
    return rows


def store(conn: Connection, rows: list[Row], table: str = "blob_properties") -> None:
    if rows:
        copy_rows(conn, f"{table} ({_COLUMNS})", _TYPES, rows)
