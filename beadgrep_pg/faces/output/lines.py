"""One line of a file, laid out as ripgrep does it."""

import re
from collections.abc import Iterable, Iterator

from beadgrep_pg.events import Line
from beadgrep_pg.faces.output.streams import byte_spans
from beadgrep_pg.faces.output.style import View

_SPACE = " \t\v\f\r"
# A character, with the accents, joiners and variation marks that belong to it.
_GRAPHEME = re.compile(
    "(?s).(?:[\u0300-\u036f\u20d0-\u20ff\ufe00-\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.)*"
)


def printed(line: Line, lead: str, view: View) -> Iterator[str]:
    """`lead` is the path and its separator, if they are to be printed."""
    style, text, mark = view.style, line["text"], ":" if line["hit"] else "-"
    if view.numbers:
        lead += style.paint("number", str(line["line"])) + mark
    if not (line["spans"] and (view.columns or view.only)):
        yield f"{lead}{_body(line, 0, len(text), view)}\n"
        return
    whole = "" if view.only else _body(line, 0, len(text), view)
    for span, (column, _) in zip(line["spans"], byte_spans(line), strict=True):
        body = _body({**line, "spans": [span]}, *span, view) if view.only else whole
        yield f"{lead}{column + 1}{mark}{body}\n" if view.columns else f"{lead}{body}\n"
        if not (view.only or view.each_match):
            return


def unfolded(lines: Iterable[Line], first_only: bool) -> Iterator[Line]:
    """Split multi-line hits into single lines. A line that two hits share is given once."""
    held: Line | None = None
    for line in lines:
        start, texts = 0, line["text"].split("\n")
        for number, text in enumerate(texts[:1] if first_only else texts, line["line"]):
            end = start + len(text)
            own = [(first, last) for first, last in line["spans"] if first <= end and last >= start]
            spans = [(max(first - start, 0), min(last, end) - start) for first, last in own]
            if held and held["line"] == number:
                spans = held["spans"] + spans
            elif held:
                yield held
            held, start = line | {"line": number, "text": text, "spans": spans}, end + 1
            if end < len(line["text"]) and held.get("ending") == "":
                held["ending"] = "\n"
    if held:
        yield held


def _body(line: Line, start: int, end: int, view: View) -> str:
    if view.trim:
        start = end - len(line["text"][start:end].lstrip(_SPACE))
    # Ripgrep counts the line's ending too.
    ending = "" if view.only else line.get("ending", "\n")
    size = view.max_columns and len(line["text"][start:end].encode()) + len(ending)
    if size <= view.max_columns:
        return view.style.text(line, start, end)
    # Ripgrep's note counts the matches only if colour, columns or -o made it locate them.
    spans = line["spans"] if view.style.colour or view.columns or view.only else []
    if not view.preview:
        if spans and not view.only:
            return f"[Omitted long line with {len(spans)} matches]"
        return f"[Omitted long {'matching' if line['hit'] else 'context'} line]"
    graphemes = zip(
        range(view.max_columns), _GRAPHEME.finditer(line["text"], start, end), strict=False
    )
    cut = max((each.end() for _, each in graphemes), default=start)
    more = sum(first >= cut for first, _ in spans)
    note = f"{more} more match{'es' * (more != 1)}" if spans else "omitted end of long line"
    return f"{view.style.text(line, start, cut)} [... {note}]"
