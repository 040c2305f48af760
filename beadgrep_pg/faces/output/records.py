"""Hits as an agent uses them: each with its context, as a record and as a citation."""

from collections.abc import Mapping
from typing import Any

from beadgrep_pg.events import Line
from beadgrep_pg.uri import parse_uri

MAX_QUOTE = 400
_SHORT_COMMIT = 12


def file_fields(file: Mapping[str, Any]) -> dict[str, object]:
    """The fields that begin each of a file's records."""
    if bead := file.get("bead"):
        return {key: bead[key] for key in ("guid", "slug", "kind", "path")}
    return {"guid": None, "slug": None, "kind": None, "path": file["path"]}


def record(file: Mapping[str, Any], line: Line, context: list[Line]) -> dict[str, object]:
    start, end = line["spans"][0] if line["spans"] else (0, 0)
    return file_fields(file) | {
        "line": line["line"],
        **({"end_line": line["end_line"]} if "end_line" in line else {}),
        "col": start + 1,
        "match": line["text"][start:end],
        "text": line["text"],
        "context": [{"line": other["line"], "text": other["text"]} for other in context],
        "uri": file["uri"] or None,
        **line.get("blame", {}),
    }


def source(file: Mapping[str, Any], line: int) -> str:
    """The part of a citation that says where: `grep-capabilities (815840e8) · notes/02 · L17`.
    A past version has its commit after the file: `notes/02@1a2b3c4d5e6f`."""
    bead = file.get("bead")
    where = f"{bead['slug']} ({bead['guid'][:8]}) · {bead['label']}" if bead else file["path"]
    # A file's own name may end like a version, and then its URI ends with that name.
    uri, name = file.get("uri") or "", file["path"].rpartition("/")[2]
    if uri and not uri.endswith(f"/{name}") and (version := parse_uri(uri).version):
        where += f"@{version[:_SHORT_COMMIT]}"
    return f"{where} · L{line}"


def quoted_range(line: Line) -> tuple[int, int]:
    """What a citation quotes: the line less its margins; of a long one, a window on the match."""
    text = line["text"]
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    if end - start > MAX_QUOTE:
        match = line["spans"][0][0] if line["spans"] else 0
        start = max(start, min(match - MAX_QUOTE // 4, end - MAX_QUOTE))
        end = start + MAX_QUOTE
    return start, max(start, end)


def quote(line: Line, shown: str | None = None) -> str:
    """`quoted_range` in quotation marks, with an ellipsis at each cut. `shown` is it, styled."""
    text, (start, end) = line["text"], quoted_range(line)
    opening, closing = ("…" if cut.strip() else "" for cut in (text[:start], text[end:]))
    return f'"{opening}{text[start:end] if shown is None else shown}{closing}"'


def citation(file: Mapping[str, Any], line: Line) -> str:
    return f"{source(file, line['line'])}: {quote(line)}"
