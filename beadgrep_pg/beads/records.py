"""Hits as an agent uses them: each with its context, as a record and as a citation."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from beadgrep_pg.search.events import Event, File, Line, Place

MAX_QUOTE = 400

Around = tuple[int, int]
"""Context lines before and after a hit, as in `Query.around`."""
Hit = tuple[File, Line, list[Line]]


def hits(events: Iterable[Event], around: Around) -> Iterator[Hit]:
    """Each matching line with the lines around it, which may be hits themselves."""
    before, after = around
    recent: deque[Line] = deque(maxlen=before)
    waiting: deque[Hit] = deque()
    for event in events:
        if event["type"] != "line":
            yield from waiting
            waiting.clear()
            recent.clear()
            if event["type"] == "file":
                file = event
            continue
        number = event["line"]
        while waiting and waiting[0][1]["line"] + after < number:
            yield waiting.popleft()
        for hit in waiting:
            hit[2].append(event)
        if event["hit"]:
            first = number - before
            waiting.append((file, event, [line for line in recent if line["line"] >= first]))
        recent.append(event)
    yield from waiting


def file_fields(file: File) -> dict[str, Any]:
    """The fields that begin each of a file's records."""
    if bead := file["bead"]:
        return {key: bead[key] for key in ("guid", "slug", "kind", "path")}
    return {"guid": None, "slug": None, "kind": None, "path": file["path"]}


def record(file: File, line: Line, context: list[Line]) -> dict[str, Any]:
    start, end = line["spans"][0] if line["spans"] else (0, 0)
    return file_fields(file) | {
        "line": line["line"],
        "col": start + 1,
        "match": line["text"][start:end],
        "text": line["text"],
        "context": [{"line": other["line"], "text": other["text"]} for other in context],
        "uri": file["uri"] or None,
    }


def source(bead: Place, line: int) -> str:
    """The part of a citation that says where: `grep-capabilities (815840e8) · notes/02 · L17`."""
    return f"{bead['slug']} ({bead['guid'][:8]}) · {bead['label']} · L{line}"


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


def citation(file: File, line: Line) -> str:
    bead = file["bead"]
    where = source(bead, line["line"]) if bead else f"{file['path']} · L{line['line']}"
    return f"{where}: {quote(line)}"
