"""How text is shown: in colour or not, and never able to drive a terminal."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

from beadgrep_pg.events import Around, Line

# What can move the cursor, start an escape sequence or reorder the text around it.
CONTROL = re.compile("[\0-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ANSI_CODES = {
    "path": "35",
    "number": "32",
    "match": "1;31",
    "bead": "1;36",
    "dim": "2",
    "added": "32",
    "removed": "31",
}


def escape_controls(text: str) -> str:
    """One line of someone's text, with each control character spelled out."""
    return CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


@dataclass(frozen=True)
class Style:
    colour: bool = False
    terminal: bool = False
    null: bool = False
    """A NUL follows each path."""

    def paint(self, kind: str, text: str) -> str:
        text = escape_controls(text) if self.terminal else text
        return f"\x1b[{_ANSI_CODES[kind]}m{text}\x1b[0m" if self.colour and kind and text else text

    def text(self, line: Line, start: int = 0, end: int | None = None) -> str:
        """Part of a line, with its matches marked."""
        text = line["text"]
        if not (self.colour or self.terminal):
            return text[start:end]
        end = len(text) if end is None else end
        pieces = []
        for first, last in line["spans"]:
            first, last = max(first, start), min(last, end)
            if first < last:
                pieces += [
                    escape_controls(text[start:first]),
                    self.paint("match", text[first:last]),
                ]
                start = last
        return "".join(pieces) + escape_controls(text[start:end])

    def path(self, path: str, then: str) -> str:
        return self.paint("path", path) + ("\0" if self.null else then)


class View(NamedTuple):
    """What a printer needs to know besides the events."""

    style: Style = Style()
    path_of: Callable[[Mapping[str, Any]], str] = itemgetter("path")
    around: Around = (0, 0)
    """Lines of context before and after a hit."""
    separate: bool = False
    """`--` stands between runs of lines."""
    paths: bool = True
    """Paths are printed."""
    heading: bool = False
    """A path stands above its lines, and not before each."""
    numbers: bool = True
    columns: bool = False
    each_match: bool = False
    """A line is printed once for each of its matches."""
    only: bool = False
    """Only the matched text is printed."""
    trim: bool = False
    max_columns: int = 0
    preview: bool = False
    """A line over `max_columns` is cut, and not omitted."""
    spans_lines: bool = False
    """A hit may hold several lines."""
    max_count: int | None = None

    @property
    def is_plain(self) -> bool:
        """Whether a line is printed just as it is, with no need to know where its matches are."""
        needs_matches = self.style.colour or self.style.terminal or self.columns or self.only
        return not (
            needs_matches or self.separate or self.trim or self.max_columns or self.spans_lines
        )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('h') else 's'}"
