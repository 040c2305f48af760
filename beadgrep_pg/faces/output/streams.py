"""A search's events as lines of JSON: `jsonl` records, and ripgrep's own stream.

Both are put together from pieces, which is several times faster than a `json.dumps` per hit.
"""

import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from json.encoder import encode_basestring as _string
from typing import Any

from beadgrep_pg.events import Event, Line, by_file, with_context
from beadgrep_pg.faces.output.records import file_fields
from beadgrep_pg.faces.output.style import View
from beadgrep_pg.replies import Ranked

_RG_STATS = (
    "searches",
    "searches_with_match",
    "bytes_searched",
    "bytes_printed",
    "matched_lines",
    "matches",
)


def dumps(value: Any) -> str:
    return _one_line(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _one_line(text: str) -> str:
    # JSON may hold these raw, but many readers end a line at them.
    if text.isascii():
        return text
    text = text.replace("\x85", "\\u0085")
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def jsonl(events: Iterable[Event], view: View) -> Iterator[str]:
    """`records.record` for each hit, with its line break."""
    for file, lines in by_file(events):
        head, tail = dumps(file_fields(file))[:-1], dumps(file["uri"] or None)
        for line, context in with_context(lines, view.around, view.max_count):
            text = line["text"]
            start, end = line["spans"][0] if line["spans"] else (0, 0)
            others = ",".join(
                [f'{{"line":{c["line"]},"text":{_string(c["text"])}}}' for c in context]
            )
            last = f'"end_line":{line["end_line"]},' if "end_line" in line else ""
            if "blame" in line:
                last += f"{dumps(line['blame'])[1:-1]},"
            yield _one_line(
                f'{head},"line":{line["line"]},{last}"col":{start + 1},'
                f'"match":{_string(text[start:end])},'
                f'"text":{_string(text)},"context":[{others}],"uri":{tail}}}\n'
            )


def counts(events: Iterable[Event], view: View) -> Iterator[str]:
    for file in (event for event in events if event["type"] == "file"):
        yield dumps({"path": file["path"], "count": file["matches"], "uri": file["uri"]}) + "\n"


def ranked(found: Ranked) -> Iterator[str]:
    """Among `jsonl` records, these have no `match`, and say what they are."""
    for result in map(dict, found["results"]):
        kept = ("title", "score", "matched_section", "line", "text", "uri")
        yield dumps({"ranked": True} | file_fields(result) | {k: result[k] for k in kept}) + "\n"


def rg_json(events: Iterable[Event], view: View) -> Iterator[str]:
    """What `rg --json` prints. The events must come with `offsets=True`."""
    began = file_began = time.perf_counter_ns()
    totals: Counter[str] = Counter()
    file, path = None, ""
    printed = matches = 0
    for event in events:
        if event["type"] == "line":
            text = _rg_line(path, event)
            printed += len(text) if text.isascii() else len(text.encode())
            matches += len(event["spans"])
            yield text
            continue
        now = time.perf_counter_ns()
        if file:
            counts = (1, 1, file["size"], printed, file["matches"], matches)
            figures = dict(zip(_RG_STATS, counts, strict=True))
            totals.update(figures)
            stats = dumps({"elapsed": _elapsed(now - file_began)} | figures)
            yield (
                f'{{"type":"end","data":{{"path":{path},"binary_offset":null,"stats":{stats}}}}}\n'
            )
        if event["type"] == "file":
            file, path, file_began = event, dumps({"text": view.path_of(event)}), now
            text = f'{{"type":"begin","data":{{"path":{path}}}}}\n'
            printed, matches = len(text.encode()), 0
            yield text
        else:
            elapsed = _elapsed(now - began)
            summed = {"elapsed": elapsed} | {name: totals[name] for name in _RG_STATS}
            data = {"elapsed_total": elapsed, "stats": summed}
            yield dumps({"type": "summary", "data": data}) + "\n"


def byte_spans(line: Line) -> list[tuple[int, int]]:
    """The line's matches, in bytes of UTF-8."""
    text = line["text"]
    if text.isascii():
        return line["spans"]
    spans, position, offset = [], 0, 0
    for start, end in line["spans"]:
        first = offset + len(text[position:start].encode())
        position, offset = end, first + len(text[start:end].encode())
        spans.append((first, offset))
    return spans


def _rg_line(path: str, line: Line) -> str:
    text = line["text"]
    if line["ending"] == "\r":
        text = text.replace("\n", "\r")
    elif line["ending"] == "\r\n" and "\n" in text:
        spans = [(a + text.count("\n", 0, a), b + text.count("\n", 0, b)) for a, b in line["spans"]]
        text = text.replace("\n", "\r\n")
        line = line | {"text": text, "spans": spans}
    found = ",".join(
        [
            f'{{"match":{{"text":{_string(text[start:end])}}},"start":{first},"end":{last}}}'
            for (start, end), (first, last) in zip(line["spans"], byte_spans(line), strict=True)
        ]
    )
    return _one_line(
        f'{{"type":"{"match" if line["hit"] else "context"}","data":{{"path":{path},'
        f'"lines":{{"text":{_string(text + line["ending"])}}},"line_number":{line["line"]},'
        f'"absolute_offset":{line["offset"]},"submatches":[{found}]}}}}\n'
    )


def _elapsed(nanoseconds: int) -> dict[str, object]:
    seconds, rest = divmod(nanoseconds, 10**9)
    return {"secs": seconds, "nanos": rest, "human": f"{nanoseconds / 1e9:.6f}s"}
