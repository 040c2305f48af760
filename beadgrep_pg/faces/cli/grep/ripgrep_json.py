"""Reading `rg --json` as a search's events."""

import base64
import json
import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from beadgrep_pg.beads.disk import read_bead
from beadgrep_pg.beads.layout import COMMONS, locate
from beadgrep_pg.errors import invalid
from beadgrep_pg.events import Around, Event, File, Line
from beadgrep_pg.sources.text import STRAY_BYTES

_HELD_LINES = 5000
"""About how many lines are buffered before they are printed."""
_bead = lru_cache(256)(read_bead)


class RipgrepReader:
    """Ripgrep's JSON does not say how much context was asked for, so this infers it."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        self._lines = lines
        self._before = self._after = 0
        self._sure_before = self._sure_after = self._is_uneven = False
        self.hits = 0

    @property
    def around(self) -> Around:
        # A hit near the start or end of a file has less context than was asked for. So assume that
        # both sides are equal (-C), unless one was seen to be shorter in mid-file (-A or -B).
        most = max(self._before, self._after)
        return (self._before, self._after) if self._is_uneven else (most, most)

    def files(self) -> Iterator[list[Event]]:
        """A file and its lines; a long one comes in parts, split where ripgrep left a gap."""
        waiting: list[tuple[File, list[Line]]] = []
        for file, lines in self._runs():
            waiting.append((file, lines))
            # Until one hit has shown its whole context, the next file may show more.
            if self._measure(lines) or sum(len(own) for _, own in waiting) > _HELD_LINES:
                yield from map(_events, waiting)
                waiting.clear()
        yield from map(_events, waiting)

    def _measure(self, lines: list[Line]) -> bool:
        """Update the inferred context from these lines. Returns whether `before` is now certain."""
        starts = [n for n, (a, b) in enumerate(pairwise(lines), 1) if b["line"] > a["line"] + 1]
        for start, end in pairwise([0, *starts, len(lines)]):
            found = [n for n in range(start, end) if lines[n]["hit"]]
            if found:
                self._before = max(self._before, found[0] - start)
                self._after = max(self._after, end - 1 - found[-1])
                self._sure_before |= lines[start]["line"] > 1
                self._sure_after |= end < len(lines)
        short_before = self._sure_before and self._before < self._after
        self._is_uneven = short_before or (self._sure_after and self._after < self._before)
        return self._sure_before

    def _runs(self) -> Iterator[tuple[File, list[Line]]]:
        file: File | None = None
        lines: list[Line] = []
        for number, raw in enumerate(self._lines, 1):
            try:
                record: Any = json.loads(raw) if raw.strip() else {"type": "summary", "data": None}
                kind, data = record["type"], record["data"]
                if kind == "begin":
                    file, lines = _file(os.fsdecode(_bytes(data["path"]))), []
                elif file and kind in ("match", "context"):
                    new = list(_lines(data, kind == "match"))
                    self.hits += kind == "match"
                    if len(lines) > _HELD_LINES and new[0]["line"] > lines[-1]["line"] + 1:
                        yield file, lines
                        lines = []
                    lines += new
                elif file and kind == "end":
                    yield file, lines
                    file = None
                elif kind != "summary":
                    raise ValueError(kind)
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                raise invalid(
                    f"Line {number} of the input is not from `rg --json` with line numbers.",
                    "Run it as: rg --json -n PATTERN .agents | bead-grep-format",
                ) from None
        if file:
            raise invalid("The input ends in the middle of a file.", "Check that ripgrep finished.")


def _events(run: tuple[File, list[Line]]) -> list[Event]:
    return [run[0], *run[1]]


def _bytes(field: dict[str, str]) -> bytes:
    return field["text"].encode() if "text" in field else base64.b64decode(field["bytes"])


def _file(path: str) -> File:
    whole = os.path.abspath(path)
    commons = os.path.join(os.path.abspath(os.environ.get("BEAD_GREP_COMMONS") or whole), "")
    where = locate(whole)
    is_named = not where and whole.startswith(commons)
    if is_named and (where := locate(f"{COMMONS}/{whole[len(commons) :]}")):
        where = (commons + where[0].removeprefix(f"{COMMONS}/"), *where[1:])
    place = where and _bead(Path(where[0]), where[1]).place(where)
    shown = f"/{path.removeprefix('./')}".rpartition(f"/{COMMONS}/")
    inner = shown[2] if shown[1] else shown[2][1:]
    return {
        "type": "file",
        "vault": "",
        "uri": "",
        "path": inner.encode(errors="surrogateescape").decode(errors="backslashreplace"),
        "named": None,
        "local_path": path,
        "matches": 0,
        "size": 0,
        "bead": place,
    }


def _lines(data: dict[str, Any], hit: bool) -> Iterator[Line]:
    """The lines of one record. With `rg -U`, it may hold several."""
    raw, offset = _bytes(data["lines"]), 0
    for number, line in enumerate(raw.removesuffix(b"\n").split(b"\n"), data["line_number"]):
        body = line.removesuffix(b"\r") if raw[offset + len(line) :][:1] else line
        edges = [
            (max(match["start"] - offset, 0), match["end"] - offset)
            for match in data["submatches"]
            if match["end"] >= offset and match["start"] <= offset + len(line)
        ]
        spans = [
            (len(body[:a].decode(errors=STRAY_BYTES)), len(body[:b].decode(errors=STRAY_BYTES)))
            for a, b in edges[:100]
        ]
        yield {
            "type": "line",
            "line": number,
            "text": body.decode(errors=STRAY_BYTES),
            "hit": hit,
            "spans": spans,
        }
        offset += len(line) + 1
