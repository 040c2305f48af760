"""Hits as text: ripgrep's layouts, and citations for those in a bead."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from beadgrep_pg.beads import records
from beadgrep_pg.beads.records import Around, by_file
from beadgrep_pg.faces.cli.console import harmless
from beadgrep_pg.search.events import Event, File, Line

_CODES = {
    "path": "35",
    "number": "32",
    "match": "1;31",
    "bead": "1;36",
    "dim": "2",
    "added": "32",
    "removed": "31",
}


@dataclass(frozen=True)
class Style:
    colour: bool = False
    terminal: bool = False
    null: bool = False
    """A NUL follows each path."""

    def paint(self, kind: str, text: str) -> str:
        text = harmless(text) if self.terminal else text
        return f"\x1b[{_CODES[kind]}m{text}\x1b[0m" if self.colour and text else text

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
                pieces += [harmless(text[start:first]), self.paint("match", text[first:last])]
                start = last
        return "".join(pieces) + harmless(text[start:end])

    def path(self, path: str, then: str) -> str:
        return self.paint("path", path) + ("\0" if self.null else then)


PathOf = Callable[[File], str]


class TextPrinter:
    def __init__(self, style: Style, path_of: PathOf) -> None:
        self._style = style
        self._path_of = path_of
        self._bead: str | None = None
        self._gap = False

    def text(self, events: Iterable[Event], around: Around, *, separate: bool) -> Iterator[str]:
        """`separate` puts `--` between runs of lines, as context calls for."""
        style = self._style
        for file, lines in by_file(events):
            place, path = file["bead"], self._path_of(file)
            if place:
                if place["guid"] != self._bead:
                    yield "\n" * self._gap + style.paint("bead", f"## {place['slug']}") + "\n"
                yield from _cited(file, lines, around, style)
            elif style.terminal:
                yield "\n" * self._gap + style.path(path, "\n")
                yield from _plain(lines, "", "", style, separate)
            else:
                yield "--\n" * (self._gap and separate)
                yield from _plain(
                    lines, style.path(path, ":"), style.path(path, "-"), style, separate
                )
            self._bead, self._gap = place and place["guid"], True


def _plain(
    lines: Iterable[Line], hit: str, context: str, style: Style, separate: bool
) -> Iterator[str]:
    if not (style.colour or style.terminal or separate):
        yield from (f"{hit}{line['line']}:{line['text']}\n" for line in lines)
        return
    previous = None
    for line in lines:
        if separate and previous not in (None, line["line"] - 1):
            yield "--\n"
        previous = line["line"]
        lead, mark = (hit, ":") if line["hit"] else (context, "-")
        yield f"{lead}{style.paint('number', str(previous))}{mark}{style.text(line)}\n"


def _cited(file: File, lines: Iterable[Line], around: Around, style: Style) -> Iterator[str]:
    for line, context in records.with_context(lines, around):
        quoted = records.quote(line, style.text(line, *records.quoted_range(line)))
        yield f"{style.paint('path', records.source(file, line['line']))}: {quoted}\n"
        for other in context:
            shown = other["text"][: records.MAX_QUOTE] + "…" * (
                len(other["text"]) > records.MAX_QUOTE
            )
            yield style.paint("dim", f"    {other['line']:>4}  {shown}".rstrip()) + "\n"


def only_matching(events: Iterable[Event], style: Style, path_of: PathOf) -> Iterator[str]:
    for file, lines in by_file(events):
        path = style.path(path_of(file), ":")
        for line in lines:
            spans = line["spans"] or ([(0, len(line["text"]))] if line["hit"] else [])
            number = style.paint("number", str(line["line"]))
            yield from (f"{path}{number}:{style.text(line, *span)}\n" for span in spans)


def vimgrep(events: Iterable[Event], style: Style, path_of: PathOf) -> Iterator[str]:
    """One line for each match. Vim counts columns in bytes."""
    from beadgrep_pg.beads.streams import byte_spans

    for file, lines in by_file(events):
        path = style.path(path_of(file), ":")
        for line in lines:
            for start, _ in byte_spans(line) or [(0, 0)] * line["hit"]:
                yield f"{path}{line['line']}:{start + 1}:{style.text(line)}\n"


def ranked(
    found: dict[str, Any], style: Style, path_of: Callable[[dict[str, Any]], str]
) -> Iterator[str]:
    """Every line says what it is, so that none can pass for an exact hit."""
    mended = "".join(
        f", reading {typed} as {word}" for typed, word in found.get("corrections", {}).items()
    )
    what = "Ranked results" if found["results"] else "No ranked result either"
    yield (
        style.paint("bead", f"No exact match. {what}{mended}{':' if found['results'] else '.'}")
        + "\n"
    )
    for result in found["results"]:
        where = records.source(
            {"bead": result.get("bead"), "path": path_of(result)}, result["line"]
        )
        yield (
            f"[ranked {result['score']:.1f}] {style.paint('path', where)}: "
            + harmless(f'"{result["text"].strip()}"')
            + "\n"
        )


def diff(entry: dict[str, Any], style: Style) -> Iterator[str]:
    for number, line in enumerate(entry["diff"].split("\n")[:-1]):
        kind = "path" if number < 2 else {"+": "added", "-": "removed", "@": "bead"}.get(line[:1])
        line = re.sub("\r$", "", line) if style.terminal else line
        yield (
            style.paint(kind, line) if kind else harmless(line) if style.terminal else line
        ) + "\n"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('h') else 's'}"
