"""Printing the command's search."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

from beadgrep_pg.events import Batch, End, Event
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.grep.backend import Backend
from beadgrep_pg.faces.cli.grep.invocation import Invocation
from beadgrep_pg.faces.cli.shell import shell
from beadgrep_pg.faces.cli.wording import without, worded
from beadgrep_pg.faces.notice_json import sentences
from beadgrep_pg.faces.output import streams, text
from beadgrep_pg.faces.output.printers import PRINTERS
from beadgrep_pg.faces.output.style import Style, View, counted
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.replies import Hits, Ranked


def run_search(backend: Backend, asked: Invocation) -> int:
    query, flags = asked.query, asked.flags
    if flags.output == "api":
        reply = backend.grep(query)
        if not flags.quiet:
            console.print_json(reply)
        return 0 if any(map(reply.get, ("total_docs", "n_files", "total_commits"))) else 1
    name, ends = _printer_name(asked), list[End]()
    printer, limit = PRINTERS[name], 1 if flags.quiet else flags.max_files
    view = asked.view

    def keeping_the_end(events: Iterable[Event | Batch]) -> Iterator[Event | Batch]:
        for event in events:
            if event["type"] == "end":
                ends.append(event)
            yield event

    events: Generator[Event | Batch]
    if printer.takes_batches and (query.is_list or view.is_plain):
        events = backend.batches(query, separator=":" if view.numbers else None, max_files=limit)
    else:
        offsets = printer.offsets or bool(view.max_columns)  # They bring each line's ending.
        events = backend.stream(query, offsets=offsets, max_files=limit)
    with closing(events):
        write = console.write_json_lines if printer.is_json else console.write
        write(printer.lines(keeping_the_end(events), view))
    [end] = ends
    if "ranked" in end and not flags.quiet:
        _print_ranked(end["ranked"], name, view)
    if limit and end["total_docs"] > limit and not flags.quiet:
        files, lines = end["total_docs"], end["total_matches"]
        kind = "commits" if query.history else "files"
        console.note(f"Showing {limit} of {files} {kind}, which hold {lines} matching lines.")
    if "text_files_left_out" in end and end["total_docs"] and not flags.quiet:
        more = counted(end["text_files_left_out"], "text file")
        console.note(f"hint: Hits in {more} were left out: add --all.")
    # A search of several words may always have wrapped hits. Saying so each time would be noise.
    # A search of history says so only when it finds nothing.
    unwanted = [] if query.history else [NoticeCode.WRAPPED_HITS_UNCOUNTED]
    if flags.no_messages:
        unwanted.append(NoticeCode.NOT_SEARCHED)
    print_remarks(end, *unwanted)
    return 0 if end["total_docs"] else 1


def _printer_name(asked: Invocation) -> str:
    query, flags = asked.query, asked.flags
    # The first that applies is used.
    applies = {
        "nothing": flags.quiet,
        "jsonl-history": query.history and flags.output == "jsonl",
        "history": query.history,
        "blame": query.blame and flags.output == "text",
        "jsonl-counts": query.is_list and flags.output == "jsonl",
        "counts": query.is_count,
        "paths": query.is_list,
    }
    return next((name for name, is_so in applies.items() if is_so), flags.output)


def _print_ranked(found: Ranked, printer: str, view: View) -> None:
    if printer == "jsonl":
        console.write_json_lines(streams.ranked(found))
    elif printer == "text" and not view.only:
        console.write(text.ranked(found, view))
    else:  # The other formats have no way to label a result.
        shell().err.writelines(text.ranked(found, view._replace(style=Style(terminal=True))))


def print_remarks(reply: End | Hits, *unwanted: NoticeCode) -> None:
    """Print a reply's warnings, hint and stats on stderr, except the notices with these codes."""
    for warning in without(reply.get("warnings", ()), *unwanted):
        console.warn(warning)
    if reply.get("skipped_matches") and "left" not in reply:  # A rename says more exactly.
        console.note(f"--only or --skip left out {counted(reply['skipped_matches'], 'match')}.")
    if "hint" in reply and (hints := without(sentences(reply["hint"]), *unwanted)):
        console.note(f"hint: {' '.join(map(worded, hints))}")
    if stats := reply.get("stats"):
        console.note(
            f"{counted(reply['total_matches'], 'matching line')} in "
            f"{counted(reply['total_docs'], 'file')}; "
            f"freshness {stats['freshness_ms']} ms, search {stats['search_ms']} ms; "
            f"index {'used' if stats['index'] else 'not used'} ({', '.join(stats['methods'])})"
        )
