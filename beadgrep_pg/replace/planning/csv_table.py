"""Reading a table of old and new texts, as spreadsheets save one."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from beadgrep_pg.errors import BeadGrepError, invalid, not_found
from beadgrep_pg.options.match import MAX_PATTERN_BYTES
from beadgrep_pg.sources.text import MAX_FILE_BYTES, decode

MAX_ROWS = 100_000
_MAX_ROWS_BEFORE_HEADER = 50


def read_text(path: Path) -> str:
    """A file that a person wrote, with LF for its line endings."""
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise not_found(f"Cannot read {path}: {error.strerror}.", "Check its name.") from None
    if len(data) > MAX_FILE_BYTES:
        raise invalid(f"{path.name} is over 32 MiB.", "Split it.")
    if not (decoded := decode(data)):
        raise invalid(f"{path.name} is not text.", "Save it as UTF-8; a spreadsheet as CSV.")
    return re.sub(r"\r\n?", "\n", decoded.text)


def read_table(name: str, text: str, folds: Mapping[int, int]) -> tuple[tuple[str, str], ...]:
    """The old and new text of each row. Rows whose old texts are equal under `folds` must agree."""

    def fault(row: int | str, cause: str, remedy: str) -> BeadGrepError:
        where = row if isinstance(row, str) else f"row {row}"
        return invalid(f"{name}, {where}: {cause}.", remedy)

    lines = text.split("\n")
    header, delimiter, names = _header(lines, name)
    old_at, new_at = names.index("old"), names.index("new")
    body = io.StringIO("\n".join(lines[header:]))
    rows: dict[str, tuple[int, str, str]] = {}  # Number, old and new, by the folded old text.
    number = header
    try:
        for number, cells in enumerate(
            csv.reader(body, delimiter=delimiter, skipinitialspace=True), header + 1
        ):
            cells = [cell.strip() for cell in cells]
            if not any(cells):
                continue
            if len(cells) <= max(old_at, new_at) or any(cells[len(names) :]):
                raise fault(
                    number,
                    f"it has {len(cells)} cell(s) under {len(names)} headings",
                    f"Give old and new, and put quotes around a cell that holds {delimiter!r}.",
                )
            old, new = cells[old_at], cells[new_at]
            # An unclosed quote in any column swallows the rows after it, delimiters and all.
            swallows_rows = any(delimiter in cell and "\n" in cell for cell in cells)
            if "\n" in old or "\n" in new or swallows_rows:
                raise fault(
                    number, "a cell holds a line break", "Close its quotes, or keep it to one line."
                )
            if not old or len(old.encode()) > MAX_PATTERN_BYTES:
                raise fault(
                    number,
                    f"old is empty or over {MAX_PATTERN_BYTES} bytes",
                    "Mend the row, or remove it.",
                )
            if not new:
                raise fault(
                    number,
                    "new is empty",
                    'Fill it in. To delete text, use a rule with replace = "".',
                )
            key = unicodedata.normalize("NFC", old.translate(folds))
            first, _, wanted = rows.setdefault(key, (number, old, new))
            if wanted != new:
                remedy = "Keep one."
                if folds:
                    remedy = (
                        "Keep one, or if they differ in case, set `case_sensitive` in the rule."
                    )
                raise fault(f"rows {first} and {number}", f"they disagree about {old!r}", remedy)
            if len(rows) > MAX_ROWS:
                raise fault(number, f"there are over {MAX_ROWS} rows", "Split the table.")
    except csv.Error as error:
        raise fault(number + 1, str(error), "Check its quotes.") from None
    if not rows:
        raise fault(header + 1, "there is no row under the headings", "Add some.")
    return tuple((old, new) for _, old, new in rows.values())


def _header(lines: list[str], name: str) -> tuple[int, str, list[str]]:
    """The number of the row that has the headings, its delimiter, and its cells."""
    for number, line in enumerate(lines[:_MAX_ROWS_BEFORE_HEADER], 1):
        for delimiter in ",;\t":
            cells = next(
                csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), []
            )
            names = [cell.strip().lower() for cell in cells]
            if names.count("old") == names.count("new") == 1:
                return number, delimiter, names
    raise invalid(
        f"{name} has no row with one heading old and one heading new.",
        "Add one, with commas, semicolons or tabs between its cells.",
    )
