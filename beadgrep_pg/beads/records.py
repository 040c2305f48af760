"""Hits as an agent uses them: each with its context, as a record and as a citation."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any, cast

from beadgrep_pg.search.events import Event, File, Line

MAX_QUOTE = 400

Around = tuple[int, int]
"""Context lines before and after a hit, as in `Query.around`."""


def with_context(lines: Iterable[Line], around: Around) -> Iterator[tuple[Line, list[Line]]]:
    """Each hit among one file's `lines`, with the lines around it, which may be hits too."""
    before, after = around
    if not (before or after):
        yield from ((line, []) for line in lines if line["hit"])
        return
    recent: deque[Line] = deque(maxlen=before)
    waiting: deque[tuple[Line, list[Line]]] = deque()
    for line in lines:
        number = line["line"]
        while waiting and waiting[0][0]["line"] + after < number:
            yield waiting.popleft()
        for _, context in waiting:
            context.append(line)
        if line["hit"]:
            waiting.append((line, [other for other in recent if other["line"] >= number - before]))
        recent.append(line)
    yield from waiting


def by_file(events: Iterable[Event]) -> Iterator[tuple[File, Iterator[Line]]]:
    for kind, run in groupby(events, itemgetter("type")):
        if kind == "file":
            file = cast(File, list(run)[-1])
        elif kind == "line":
            yield file, cast(Iterator[Line], run)


def file_fields(file: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that begin each of a file's records."""
    if bead := file.get("bead"):
        return {key: bead[key] for key in ("guid", "slug", "kind", "path")}
    return {"guid": None, "slug": None, "kind": None, "path": file["path"]}


def record(file: Mapping[str, Any], line: Line, context: list[Line]) -> dict[str, Any]:
    start, end = line["spans"][0] if line["spans"] else (0, 0)
    return file_fields(file) | {
        "line": line["line"],
        "col": start + 1,
        "match": line["text"][start:end],
        "text": line["text"],
        "context": [{"line": other["line"], "text": other["text"]} for other in context],
        "uri": file["uri"] or None,
    }


def source(file: Mapping[str, Any], line: int) -> str:
    """The part of a citation that says where: `grep-capabilities (815840e8) · notes/02 · L17`."""
    bead = file.get("bead")
    where = f"{bead['slug']} ({bead['guid'][:8]}) · {bead['label']}" if bead else file["path"]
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
    """`quoted_range` in quotation marks, with an ellipsis for each cut. `shown` stands for it."""
    text, (start, end) = line["text"], quoted_range(line)
    opening, closing = ("…" if cut.strip() else "" for cut in (text[:start], text[end:]))
    return f'"{opening}{text[start:end] if shown is None else shown}{closing}"'


def citation(file: Mapping[str, Any], line: Line) -> str:
    return f"{source(file, line['line'])}: {quote(line)}"


def ranked_record(result: Mapping[str, Any]) -> dict[str, Any]:
    """A ranked result among `jsonl` records. It has no `match`, and says what it is."""
    kept = ("title", "score", "matched_section", "line", "text", "uri")
    return {"ranked": True} | file_fields(result) | {key: result[key] for key in kept}
