"""Hits as text: ripgrep's layouts, and citations for those in a bead."""

from collections.abc import Iterable, Iterator

from beadgrep_pg.events import Around, Event, File, Line, by_file, with_context
from beadgrep_pg.faces.output import records
from beadgrep_pg.faces.output.streams import byte_spans
from beadgrep_pg.faces.output.style import Style, View, harmless
from beadgrep_pg.replies import Diff, Ranked


def hits(events: Iterable[Event], view: View) -> Iterator[str]:
    return TextPrinter().text(events, view)


class TextPrinter:
    def __init__(self) -> None:
        self._bead: str | None = None
        self._gap = False

    def text(self, events: Iterable[Event], view: View) -> Iterator[str]:
        style, separate = view.style, view.separate
        for file, lines in by_file(events):
            place, path = file["bead"], view.path_of(file)
            if place:
                if place["guid"] != self._bead:
                    yield "\n" * self._gap + style.paint("bead", f"## {place['slug']}") + "\n"
                yield from _cited(file, lines, view.around, style)
            elif style.terminal:
                yield "\n" * self._gap + style.path(path, "\n")
                yield from _plain(lines, "", "", style, separate)
            else:
                yield "--\n" * (self._gap and separate)
                leads = style.path(path, ":"), style.path(path, "-")
                yield from _plain(lines, *leads, style, separate)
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
    for line, context in with_context(lines, around):
        quoted = records.quote(line, style.text(line, *records.quoted_range(line)))
        yield f"{style.paint('path', records.source(file, line['line']))}: {quoted}\n"
        for other in context:
            shown = other["text"][: records.MAX_QUOTE] + "…" * (
                len(other["text"]) > records.MAX_QUOTE
            )
            yield style.paint("dim", f"    {other['line']:>4}  {shown}".rstrip()) + "\n"


def only_matching(events: Iterable[Event], view: View) -> Iterator[str]:
    style = view.style
    for file, lines in by_file(events):
        path = style.path(view.path_of(file), ":")
        for line in lines:
            number = style.paint("number", str(line["line"]))
            for start, end in line["spans"] or [(0, len(line["text"]))] * line["hit"]:
                shown = line["text"][start:end]
                yield f"{path}{number}:{style.paint('match' * bool(line['spans']), shown)}\n"


def vimgrep(events: Iterable[Event], view: View) -> Iterator[str]:
    """One line for each match. Vim counts columns in bytes."""
    for file, lines in by_file(events):
        path = view.style.path(view.path_of(file), ":")
        for line in lines:
            text, spans = view.style.text(line), line["spans"] or [(0, len(line["text"]))]
            for (column, _), (start, end) in zip(byte_spans(line) or [(0, 0)], spans, strict=True):
                shown = view.style.paint("match", line["text"][start:end]) if view.only else text
                yield f"{path}{line['line']}:{column + 1}:{shown}\n"


def paths(events: Iterable[Event], view: View) -> Iterator[str]:
    return (view.style.path(view.path_of(e), "\n") for e in events if e["type"] == "file")


def counts(events: Iterable[Event], view: View) -> Iterator[str]:
    return (_count(e, e["matches"], view) for e in events if e["type"] == "file")


def match_counts(events: Iterable[Event], view: View) -> Iterator[str]:
    for file, lines in by_file(events):
        yield _count(file, sum(len(line["spans"]) or 1 for line in lines), view)


def _count(file: File, count: int, view: View) -> str:
    return f"{'' if view.one_file else view.style.path(view.path_of(file), ':')}{count}\n"


def ranked(found: Ranked, view: View) -> Iterator[str]:
    """Every line says what it is, so that none can pass for an exact hit."""
    mended = "".join(f", reading {a} as {b}" for a, b in found.get("corrections", {}).items())
    what = f"Ranked results{mended}:" if found["results"] else "No ranked result either."
    yield view.style.paint("bead", f"No exact match. {what}") + "\n"
    for result in found["results"]:
        where = records.source({**result, "path": view.path_of(result)}, result["line"])
        quoted = harmless(f'"{result["text"].strip()}"')
        yield f"[ranked {result['score']:.1f}] {view.style.paint('path', where)}: {quoted}\n"


def diff(entry: Diff, style: Style) -> Iterator[str]:
    for number, line in enumerate(entry["diff"].split("\n")[:-1]):
        kind = {"+": "added", "-": "removed", "@": "bead"}.get(line[:1], "")
        line = line.removesuffix("\r") if style.terminal else line
        yield style.paint("path" if number < 2 else kind, line) + "\n"
