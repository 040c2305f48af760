"""`bead-grep -r`: the preview, and `--write`."""

import shlex
import sys
from itertools import count

from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.backend import Backend
from beadgrep_pg.faces.cli.invocation import Invocation
from beadgrep_pg.faces.cli.search import print_remarks
from beadgrep_pg.faces.output import text
from beadgrep_pg.faces.output.style import counted
from beadgrep_pg.replies import Diff, Replaced


def run_replace(backend: Backend, asked: Invocation) -> int:
    flags, shown = asked.flags, count()
    as_json = flags.output in ("api", "jsonl")

    def show(entry: Diff) -> None:
        if not flags.quiet and next(shown) < (flags.max_files or sys.maxsize):
            console.write(text.diff(entry, asked.view.style))

    on_diff, writing = None if as_json else show, asked.writing.chosen()
    reply = backend.replace(asked.query, str(flags.replace), on_diff=on_diff, **writing)
    if as_json:
        console.print_json(reply)
    else:
        if reply["total_docs"] and not (reply.get("diffs_truncated") or "phrase_matches" in reply):
            reply.pop("hint", None)  # A cut list of hits is no news here, where none are printed.
        print_remarks(reply)
        if flags.write:
            _print_outcome(reply, asked.url)
        elif reply["total_docs"]:
            _print_plan(reply)
    return 0 if reply["total_docs"] else 1


def _print_plan(reply: Replaced) -> None:
    spellings = ", ".join(f"{old[:60]!r} ×{n}" for old, n in list(reply["spellings"].items())[:8])
    console.note(
        f"{counted(reply['total_matches'], 'line')} in "
        f"{counted(reply['total_docs'], 'document')} matched "
        f"({spellings}); {reply['changed_docs']:,} would change. Nothing was written."
    )
    if reply["changed_docs"]:
        more = ["--write", "--plan", reply["plan_id"]]
        if reply["total_docs"] > reply["max_replacements"]:
            more += ["--max-replacements", str(reply["total_docs"])]
        typed = console.arguments()
        end = typed.index("--") if "--" in typed else len(typed)
        console.note(f"To apply it: {shlex.join(['bead-grep', *typed[:end], *more, *typed[end:]])}")


def _print_outcome(reply: Replaced, url: str | None) -> None:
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
