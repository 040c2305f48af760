"""Changed lines and blamed hits, as text and as records."""

from collections.abc import Iterable, Iterator
from typing import cast

from beadgrep_pg.events import Event, Line, by_file
from beadgrep_pg.faces.output.lines import unfolded
from beadgrep_pg.faces.output.streams import dumps
from beadgrep_pg.faces.output.style import View, escape_controls

_RECORD = ("commit", "author", "date", "subject", "path", "line", "change", "text")


def jsonl(events: Iterable[Event], view: View) -> Iterator[str]:
    for change in (dict(event) for event in events if event["type"] == "change"):
        yield dumps({key: change[key] for key in _RECORD}) + "\n"


def changes(events: Iterable[Event], view: View) -> Iterator[str]:
    style, last = view.style, None
    for change in (event for event in events if event["type"] == "change"):
        if change["commit"] != last:
            about = escape_controls(
                f"{change['date'][:10]} {change['author']}: {change['subject']}"
            )
            yield "\n" * bool(last) + f"{style.paint('bead', change['commit'][:12])} {about}\n"
            last = change["commit"]
        sign = style.paint(change["change"], "+" if change["change"] == "added" else "-")
        path = change["path"] if change["named"] is None else view.path_of(change)
        number = style.paint("number", str(change["line"]))
        yield f"{sign} {style.path(path, ':')}{number}:{style.text(cast(Line, change))}\n"


def blamed(events: Iterable[Event], view: View) -> Iterator[str]:
    style = view.style
    for file, lines in by_file(events):
        for line in unfolded(lines, first_only=False):
            mark, about = "-", ""
            if blame := line.get("blame"):
                who = f"{blame['commit']!s:.12} {blame['date']!s:.10} {blame['author']}"
                about = (
                    style.paint("dim", escape_controls(who) if blame["commit"] else "uncommitted")
                    + ":"
                )
                mark = ":"
            path = style.path(view.path_of(file), mark) * view.paths
            number = (style.paint("number", str(line["line"])) + mark) * view.numbers
            yield f"{path}{number}{about}{style.text(line)}\n"
