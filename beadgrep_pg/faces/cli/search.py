"""Printing the command's search."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from beadgrep_pg.events import End, Event
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.backend import Backend
from beadgrep_pg.faces.cli.invocation import Invocation
from beadgrep_pg.faces.output import streams, text
from beadgrep_pg.faces.output.printers import PRINTERS
from beadgrep_pg.faces.output.style import Style, View, counted
from beadgrep_pg.replies import Hits, Ranked


def run_search(backend: Backend, asked: Invocation) -> int:
    query, flags = asked.query, asked.flags
    if flags.output == "api":
        reply = backend.grep(query)
        if not flags.quiet:
            console.print_json(reply)
        return 0 if reply.get("total_docs") or reply.get("n_files") else 1
    name, ends = _printer_name(asked), list[End]()
    printer, limit = PRINTERS[name], 1 if flags.quiet else flags.max_files
    if name == "match-counts":
        query = replace(query, count_only=False)
    separate = any(query.around) and not query.context_only_in_beads
    one_file = len(asked.paths) == 1 and not asked.folders
    view = View(asked.style, asked.path_of, query.around, separate, one_file, flags.only_matching)

    def watched(events: Iterable[Event]) -> Iterator[Event]:
        for event in events:
            if event["type"] == "end":
                ends.append(event)
            yield event

    with closing(backend.stream(query, offsets=printer.offsets, max_files=limit)) as events:
        write = console.write_json_lines if printer.is_json else console.write
        write(printer.lines(watched(events), view))
    [end] = ends
    if "ranked" in end and not flags.quiet:
        _print_ranked(end["ranked"], name, view)
    if limit and end["total_docs"] > limit and not flags.quiet:
        files, lines = end["total_docs"], end["total_matches"]
        console.note(f"Showing {limit} of {files} files, which hold {lines} matching lines.")
    print_remarks(end)
    return 0 if end["total_docs"] else 1


def _printer_name(asked: Invocation) -> str:
    query, flags = asked.query, asked.flags
    is_only = flags.only_matching and flags.output == "text"
    fitting = {
        "nothing": flags.quiet,
        "jsonl-counts": query.is_list and flags.output == "jsonl",
        "paths": query.files_with_matches,
        "match-counts": query.count_only and is_only,  # As in ripgrep.
        "counts": query.count_only,
        "matches": is_only,
    }
    return next((name for name, fits in fitting.items() if fits), flags.output)


def _print_ranked(found: Ranked, printer: str, view: View) -> None:
    if printer == "jsonl":
        console.write_json_lines(streams.ranked(found))
    elif printer == "text":
        console.write(text.ranked(found, view))
    else:  # The other formats have no way to label a result.
        sys.stderr.writelines(text.ranked(found, view._replace(style=Style(terminal=True))))


def print_remarks(reply: End | Hits) -> None:
    for warning in reply.get("warnings", ()):
        console.note(f"warning: {warning}")
    if reply.get("skipped_matches"):
        console.note(f"--skip left out {counted(reply['skipped_matches'], 'match')}.")
    if "hint" in reply:
        console.note(f"hint: {reply['hint']}")
    if stats := reply.get("stats"):
        console.note(
            f"{counted(reply['total_matches'], 'matching line')} in "
            f"{counted(reply['total_docs'], 'file')}; "
            f"freshness {stats['freshness_ms']} ms, search {stats['search_ms']} ms; "
            f"index {'used' if stats['index'] else 'not used'} ({', '.join(stats['methods'])})"
        )
