"""`bead-grep -r`: the preview, `--write`, and `-p`."""

import os
import sys
from itertools import count
from typing import Any

from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.grep import interactive
from beadgrep_pg.faces.cli.grep.backend import Backend
from beadgrep_pg.faces.cli.grep.invocation import Invocation
from beadgrep_pg.faces.cli.grep.search import print_remarks
from beadgrep_pg.faces.cli.outcomes import (
    as_one_page,
    exit_code,
    left_by_rename,
    print_write_notes,
    undo_command,
    written,
)
from beadgrep_pg.faces.cli.shell import shell
from beadgrep_pg.faces.cli.wording import without
from beadgrep_pg.faces.output import patches
from beadgrep_pg.faces.output.style import counted
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.options.writing import MAX_DOCUMENTS
from beadgrep_pg.replies import Diff, Replaced


def run_replace(backend: Backend, asked: Invocation) -> int:
    flags, shown, style = asked.flags, count(), asked.view.style
    as_json, folder = flags.output in ("api", "jsonl"), os.path.realpath(shell().cwd)
    writing = asked.writing.chosen()
    entries: list[Diff] = []

    def show(entry: Diff) -> None:
        if not flags.quiet and next(shown) < (flags.max_files or sys.maxsize):
            path = patches.path_from(folder, entry)
            hits = (patches.hit(hit, path, style) for hit in entry["hits"])
            console.write(hits if flags.hits else patches.patch(entry, path, style))

    if flags.interactive:
        if (chosen := _ask_about_each_match(backend, asked, folder)) is None:
            console.echo("No document changed.")
            return 0
        writing |= chosen
    on_diff = entries.append if as_json else show
    reply = backend.replace(asked.query, _new_text(asked), on_diff=on_diff, **writing)
    if as_json:
        console.print_json(reply | as_one_page(entries) if reply.get("dry_run") else reply)
    else:
        # The command prints every diff and no search hits, so nothing that it shows is cut.
        print_remarks(
            reply,
            NoticeCode.REPLACE_HITS_CUT,
            NoticeCode.PREVIEW_CUT,
            NoticeCode.REPLACEMENTS_CUT,
            NoticeCode.MORE_PAGES,
            NoticeCode.TEXT_CUT,
        )
        if "left" in reply and (left := left_by_rename(reply["left"])):
            console.note(left)
        if not asked.writing.dry_run:
            _print_outcome(reply, asked.url)
        elif reply["total_docs"]:
            _print_plan(reply, flags.hits)
    return exit_code(reply) if reply["total_docs"] else 1


def _new_text(asked: Invocation) -> str | None:
    return None if asked.writing.rename else asked.flags.replace


def _ask_about_each_match(
    backend: Backend, asked: Invocation, folder: str
) -> dict[str, Any] | None:
    """The options that write what the user accepts; None if they accept nothing."""
    entries: list[Diff] = []
    writing = asked.writing.chosen() | {"dry_run": True}
    plan = backend.replace(asked.query, _new_text(asked), on_diff=entries.append, **writing)
    for warning in without(plan.get("warnings", ()), NoticeCode.OVER_MAX_REPLACEMENTS):
        console.warn(warning)
    files = [(patches.path_from(folder, entry), entry) for entry in entries]
    declined = interactive.declined(files, asked.view.style)
    if declined and len(declined) == plan["total_hits"]:
        return None
    # Someone who has answered for each match needs no budget.
    budget = min(max(_documents_in_budget(plan), 1), MAX_DOCUMENTS)
    return {"max_replacements": budget, "plan_id": plan["plan_id"], "exclude_hits": declined}


def _documents_in_budget(plan: Replaced) -> int:
    """What counts against `max_replacements`. Fixing a link may change an unmatched document."""
    return max(plan["total_docs"], plan["changed_docs"] + plan["unchanged_docs"])


def _print_plan(reply: Replaced, has_ids: bool) -> None:
    spellings = ", ".join(f"{old[:60]!r} ×{n}" for old, n in list(reply["spellings"].items())[:8])
    excluded = len(reply.get("excluded_hits", ()))
    console.note(
        f"{counted(reply['total_matches'], 'line')} in "
        f"{counted(reply['total_docs'], 'document')} matched "
        f"({spellings}); {reply['changed_docs']:,} would change"
        f"{f', with {excluded:,} of the matches left out' if excluded else ''}. "
        f"Nothing was written."
    )
    if reply["changed_docs"]:
        if reply.get("total_hits", 0) > 1:
            how = "--exclude-hit ID" if has_ids else "-p, or list their ids with --hits"
            console.note(f"To leave matches out, add {how}.")
        more = ["--write", "--plan", reply["plan_id"]]
        if _documents_in_budget(reply) > reply["max_replacements"]:
            more += ["--max-replacements", str(_documents_in_budget(reply))]
        command = console.with_flags(["bead-grep", *console.arguments()], more)
        console.note(f"To apply it: {command}")


def _print_outcome(reply: Replaced, url: str | None) -> None:
    if not (name := reply["campaign_id"]):
        console.echo("No document changed.")
        return
    console.echo(written(reply))
    print_write_notes(reply)
    if "branch" not in reply:
        console.echo(f"To undo it: {undo_command(name, url)}")
