"""Running the command's search wherever it is quickest, and printing it."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from beadgrep_pg.beads.records import by_file
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces import rendezvous
from beadgrep_pg.faces.cli import console, hits
from beadgrep_pg.search.events import Event, File
from beadgrep_pg.search.query import Query
from beadgrep_pg.settings import Settings

if TYPE_CHECKING:
    from beadgrep_pg.faces.client import Client
    from beadgrep_pg.service import Service


def local_service() -> "Service":
    from beadgrep_pg.faces.cli.progress import ConsoleProgress
    from beadgrep_pg.service import Service

    return Service(progress=ConsoleProgress())


def style_for(flags: SimpleNamespace) -> hits.Style:
    return hits.Style(console.wants_colour(flags.color), console.is_terminal(), flags.null)


def run_search(query: Query, flags: SimpleNamespace) -> int:
    nearby = None if flags.url else rendezvous.connect(Settings())
    if flags.url or nearby:
        from beadgrep_pg.faces.client import Client

        try:
            return _search(Client.on(nearby) if nearby else Client.at(flags.url), query, flags)
        except BeadGrepError as error:
            # A first sync runs here, where its progress can be seen.
            if not (nearby and error.details == {"unindexed": True}):
                raise
    with local_service() as service:
        return _search(service, query, flags)


def _search(backend: "Client | Service", query: Query, flags: SimpleNamespace) -> int:
    if flags.output == "api":
        reply = backend.grep(query)
        if not flags.quiet:
            console.print_json(reply)
        return 0 if reply.get("total_docs") or reply.get("n_files") else 1
    end: dict[str, Any] = {}

    def watched(events: Iterable[Event]) -> Iterator[Event]:
        for event in events:
            if event["type"] == "end":
                end.update(event)
            yield event

    limit = 1 if flags.quiet else flags.limit
    with closing(
        backend.stream(query, offsets=flags.output == "rg-json", max_files=limit)
    ) as events:
        if flags.quiet:
            list(watched(events))
        else:
            _print(watched(events), query, flags)
    if not flags.quiet:
        _print_ranked(end, query, flags)
        if limit and end["total_docs"] > limit:
            console.note(
                f"Showing {limit} of {end['total_docs']} files, which hold "
                f"{end['total_matches']} matching lines."
            )
    print_remarks(end)
    return 0 if end["total_docs"] else 1


def _path_of(file: File | dict[str, Any], flags: SimpleNamespace) -> str:
    """A path that opens from the working folder; where the file is not on this machine, its URI."""
    named, on_disk = file.get("named"), file.get("local_path")
    if isinstance(named, int):
        typed: str = flags.paths[named]
        return os.path.join(typed, file["path"]) if typed in flags.folders else typed
    return on_disk.removeprefix(flags.here) if isinstance(on_disk, str) else file["uri"]


def _print(events: Iterable[Event], query: Query, flags: SimpleNamespace) -> None:
    style = style_for(flags)
    flags.folders, flags.here = (
        set(filter(os.path.isdir, flags.paths)),
        os.path.join(os.getcwd(), ""),
    )

    def path_of(file: File) -> str:
        return _path_of(file, flags)

    if flags.count or flags.files_with_matches:
        _print_list(events, query, flags, style)
    elif flags.output in ("jsonl", "rg-json"):
        from beadgrep_pg.beads import streams

        is_rg = flags.output == "rg-json"
        console.write_json_lines(
            streams.rg_json(events, path_of) if is_rg else streams.jsonl(events, query.around)
        )
    elif flags.output == "vimgrep":
        console.write(hits.vimgrep(events, style, path_of))
    elif flags.only_matching:
        console.write(hits.only_matching(events, style, path_of))
    else:
        separate = any(query.around) and not query.context_only_in_beads
        console.write(
            hits.TextPrinter(style, path_of).text(events, query.around, separate=separate)
        )


def _print_list(
    events: Iterable[Event], query: Query, flags: SimpleNamespace, style: hits.Style
) -> None:
    counts: Iterable[tuple[File, int]] = ((e, e["matches"]) for e in events if e["type"] == "file")
    if not (query.count_only or query.files_with_matches):  # As in ripgrep, -c -o counts matches.
        counts = (
            (file, sum(len(line["spans"]) or 1 for line in lines))
            for file, lines in by_file(events)
        )
    if flags.output == "jsonl":
        from beadgrep_pg.beads.streams import dumps

        console.write_json_lines(
            dumps({"path": f["path"], "count": n, "uri": f["uri"]}) + "\n" for f, n in counts
        )
    elif flags.files_with_matches:
        console.write(style.path(_path_of(file, flags), "\n") for file, _ in counts)
    elif len(flags.paths) == 1 and not flags.folders:
        console.write(f"{count}\n" for _, count in counts)
    else:
        console.write(
            f"{style.path(_path_of(file, flags), ':')}{count}\n" for file, count in counts
        )


def _print_ranked(end: dict[str, Any], query: Query, flags: SimpleNamespace) -> None:
    if "ranked" not in end:
        return
    is_list = flags.count or flags.files_with_matches or flags.only_matching
    if flags.output == "jsonl" and not is_list:
        from beadgrep_pg.beads.records import ranked_record
        from beadgrep_pg.beads.streams import dumps

        console.write_json_lines(
            dumps(ranked_record(result)) + "\n" for result in end["ranked"]["results"]
        )
    elif flags.output == "text" and not is_list:
        console.write(
            hits.ranked(end["ranked"], style_for(flags), lambda result: _path_of(result, flags))
        )
    else:  # These formats have no way to label a result.
        sys.stderr.writelines(
            hits.ranked(
                end["ranked"], hits.Style(terminal=True), lambda result: _path_of(result, flags)
            )
        )


def print_remarks(reply: dict[str, Any]) -> None:
    for warning in reply.get("warnings", ()):
        console.note(f"warning: {warning}")
    if reply.get("skipped_matches"):
        console.note(f"--skip left out {hits.counted(reply['skipped_matches'], 'match')}.")
    if "hint" in reply:
        console.note(f"hint: {reply['hint']}")
    if stats := reply.get("stats"):
        console.note(
            f"{hits.counted(reply['total_matches'], 'matching line')} in "
            f"{hits.counted(reply['total_docs'], 'file')}; "
            f"freshness {stats['freshness_ms']} ms, search {stats['search_ms']} ms; "
            f"index {'used' if stats['index'] else 'not used'} ({', '.join(stats['methods'])})"
        )
