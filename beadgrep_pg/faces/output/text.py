"""Hits as text: ripgrep's layouts, and citations for those in a bead."""

import os
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from beadgrep_pg.events import Batch, Event, File, Line, last_line, runs, with_context
from beadgrep_pg.faces.output import records
from beadgrep_pg.faces.output.lines import printed, unfolded
from beadgrep_pg.faces.output.style import Style, View, escape_controls
from beadgrep_pg.replies import Ranked

Events = Iterable[Event | Batch]


def hits(events: Events, view: View) -> Iterator[str]:
    return TextPrinter().text(events, view)


class TextPrinter:
    def __init__(self) -> None:
        self._bead: str | None = None
        self._gap = False

    def text(self, events: Events, view: View) -> Iterator[str]:
        style, cites = view.style, not (view.only or view.each_match)
        for file, lines in runs(events):
            if file["type"] == "batch":
                yield self._batch(file, view)
                self._bead, self._gap = None, True
                continue
            place, path = (cites and file["bead"]) or None, view.path_of(file)
            if place:
                if place["guid"] != self._bead:
                    yield "\n" * self._gap + style.paint("bead", f"## {place['slug']}") + "\n"
                yield style.path(path, "\n") * view.paths
                yield from _cited(file, lines, view)
            elif view.heading:
                yield "\n" * self._gap + style.path(path, "\n") * view.paths
                yield from _plain(lines, "", "", view)
            else:
                yield "--\n" * (self._gap and view.separate)
                leads = (style.path(path, mark) * view.paths for mark in ":-")
                yield from _plain(lines, next(leads), next(leads), view)
            self._bead, self._gap = place and place["guid"], True

    def _batch(self, batch: Batch, view: View) -> str:
        end = "\0" if view.style.null else "\n" if view.heading else ":"
        leads = [path + end if view.paths else "" for path in _paths(batch, view)]
        pairs = zip(leads, batch["texts"], strict=True)
        if view.heading:
            return "\n" * self._gap + "\n".join([f"{lead}{text}\n" for lead, text in pairs])
        return "".join([lead + text.replace("\n", "\n" + lead) + "\n" for lead, text in pairs])


def _paths(batch: Batch, view: View) -> Sequence[str]:
    """The batch's paths as printed. Those under one PATH share a prefix, so for speed `path_of` is
    called once, with a NUL as a placeholder. If that is not in the result, the PATH is a file."""
    named, folder, paths = batch["named"], batch["folder"], batch["paths"]
    if folder:
        return [view.path_of({"local_path": os.path.join(folder, path)}) for path in paths]
    lead = "" if named is None else view.path_of({"named": named, "path": "\0"})
    return [lead[:-1] + path for path in paths] if lead[-1:] in "\0" else [lead]


def _plain(lines: Iterable[Line], hit: str, context: str, view: View) -> Iterator[str]:
    if view.is_plain and view.numbers:
        yield from (f"{hit}{line['line']}:{line['text']}\n" for line in lines)
        return
    previous = None
    for line in unfolded(lines, view.each_match) if view.spans_lines else lines:
        if view.separate and previous not in (None, line["line"] - 1):
            yield "--\n"
        previous = line["line"]
        yield from printed(line, hit if line["hit"] else context, view)


def _cited(file: File, lines: Iterable[Line], view: View) -> Iterator[str]:
    """Each hit as a citation, among its context. Every line is printed once, and in order."""
    style, cited = view.style, list(with_context(lines, view.around, view.max_count))
    in_hits = {number for hit, _ in cited for number in range(hit["line"], last_line(hit) + 1)}
    around = {line["line"]: line for _, context in cited for line in context}
    rows = []
    for number in around.keys() - in_hits:
        text = around[number]["text"]
        shown = text[: records.MAX_QUOTE] + "…" * (len(text) > records.MAX_QUOTE)
        rows.append((number, style.paint("dim", f"    {number:>4}  {shown}".rstrip())))
    for hit, _ in cited:
        hit = hit | {"text": hit["text"].replace("\n", " ")}
        quoted = records.quote(hit, style.text(hit, *records.quoted_range(hit)))
        source = style.paint("path", records.source(file, hit["line"]))
        rows.append((hit["line"], f"{source}: {quoted}"))
    yield from (f"{row}\n" for _, row in sorted(rows, key=itemgetter(0)))


def paths(events: Events, view: View) -> Iterator[str]:
    for some, _ in _listed(events, view):
        yield "".join([view.style.path(path, "\n") for path in some])


def counts(events: Events, view: View) -> Iterator[str]:
    style = view.style
    for some, numbers in _listed(events, view):
        pairs = zip(some, numbers, strict=True)
        if view.paths and style == Style():
            yield "".join([f"{path}:{count}\n" for path, count in pairs])
        else:
            yield "".join(
                [f"{style.path(path, ':') * view.paths}{count}\n" for path, count in pairs]
            )


def _listed(events: Events, view: View) -> Iterator[tuple[Sequence[str], list[int]]]:
    for event in events:
        if event["type"] == "batch":
            yield _paths(event, view), event["matches"]
        elif event["type"] == "file":
            yield [view.path_of(event)], [event["matches"]]


def ranked(found: Ranked, view: View) -> Iterator[str]:
    """Every line says what it is, so that none can pass for an exact hit."""
    corrected = "".join(f", reading {a} as {b}" for a, b in found.get("corrections", {}).items())
    what = f"Ranked results{corrected}:" if found["results"] else "No ranked result either."
    yield view.style.paint("bead", f"No exact match. {what}") + "\n"
    for result in found["results"]:
        where = records.source({**result, "path": view.path_of(result)}, result["line"])
        quoted = escape_controls(f'"{result["text"].strip()}"')
        yield f"[ranked {result['score']:.1f}] {view.style.paint('path', where)}: {quoted}\n"
