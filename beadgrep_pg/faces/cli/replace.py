"""`bead-grep -r`: the preview, and `--write`."""

import shlex
import sys
from contextlib import nullcontext
from itertools import count
from types import SimpleNamespace
from typing import Any

from beadgrep_pg.faces.cli import console, hits
from beadgrep_pg.faces.cli.hits import counted
from beadgrep_pg.faces.cli.search import local_service, print_remarks, style_for
from beadgrep_pg.faces.client import Client
from beadgrep_pg.search.query import Query


def run_replace(query: Query, flags: SimpleNamespace) -> int:
    as_json, style, shown = flags.output in ("api", "jsonl"), style_for(flags), count()

    def show(entry: dict[str, Any]) -> None:
        if not flags.quiet and next(shown) < (flags.limit or sys.maxsize):
            console.write(hits.diff(entry, style))

    with nullcontext(Client.at(flags.url)) if flags.url else local_service() as backend:
        reply = backend.replace(
            query,
            flags.replace,
            dry_run=not flags.write,
            max_replacements=flags.max_replacements,
            plan_id=flags.plan,
            single_commit=flags.single_commit,
            message=flags.message,
            preserve_case=flags.preserve_case,
            on_diff=None if as_json else show,
        )
    if as_json:
        console.print_json(reply)
    else:
        # A cut list of hits is no news here, where none are printed.
        is_news = not reply["total_docs"] or reply.get("diffs_truncated")
        print_remarks({key: value for key, value in reply.items() if key != "hint" or is_news})
        if flags.write:
            print_outcome(reply, flags.url)
        elif reply["total_docs"]:
            _print_plan(reply, flags)
    return 0 if reply["total_docs"] else 1


def _print_plan(reply: dict[str, Any], flags: SimpleNamespace) -> None:
    spellings = ", ".join(f"{text[:60]!r} ×{n}" for text, n in list(reply["spellings"].items())[:8])
    console.note(
        f"{counted(reply['total_matches'], 'line')} in "
        f"{counted(reply['total_docs'], 'document')} matched "
        f"({spellings}); {reply['changed_docs']:,} would change. Nothing was written."
    )
    if reply["changed_docs"]:
        more = ["--write", "--plan", reply["plan_id"]]
        if reply["total_docs"] > flags.max_replacements:
            more += ["--max-replacements", str(reply["total_docs"])]
        typed = console.arguments()
        end = typed.index("--") if "--" in typed else len(typed)
        console.note(f"To apply it: {shlex.join(['bead-grep', *typed[:end], *more, *typed[end:]])}")


def print_outcome(reply: dict[str, Any], url: str | None = None) -> None:
    if not reply["campaign_id"]:
        console.echo("No document changed.")
        return
    console.echo(
        f"Changed {counted(reply['replaced_docs'], 'document')}, as campaign "
        f"{reply['campaign_id']}."
    )
    for path in reply.get("left_alone", ()):
        console.note(f"warning: {path} was edited at that instant, and is left as it was edited.")
    undo = (
        f"POST /api/v1/campaigns/{reply['campaign_id']}/undo"
        if url
        else f"bead-vault undo {reply['campaign_id']}"
    )
    console.echo(f"To undo it: {undo}")
