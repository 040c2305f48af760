"""`bead-vault move`."""

import os
from typing import Any

import click

from beadgrep_pg.errors import invalid
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.background_indexing import writing_service
from beadgrep_pg.faces.cli.flags import parameters
from beadgrep_pg.faces.cli.outcomes import as_one_page, exit_code, print_write_notes, undo_command
from beadgrep_pg.faces.cli.shared import as_json, server_url, service_or_client
from beadgrep_pg.faces.output import patches
from beadgrep_pg.faces.output.style import Style, counted
from beadgrep_pg.options.calls import OPTIONS
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.replies import Diff, Moved

_TAKEN = {each.name for each in OPTIONS["move"]}


@click.command(params=[each for each in parameters(Writing) if each.name in _TAKEN])
@click.argument("old")
@click.argument("new")
@click.option("--vault", metavar="NAME", help="The paths are from this vault's root.")
@click.option("--write", is_flag=True, help="Make the move, and commit it.")
@click.option("--hits", is_flag=True, help="Preview each link with its id, in place of the diff.")
@as_json
def move(
    old: str, new: str, vault: str | None, write: bool, hits: bool, as_json: bool, **writing: Any
) -> int:
    """Move a file or a folder, and mend the links to it and inside it. Previews unless --write."""
    for flag, value in (
        ("vault", vault),
        ("branch", writing["branch"]),
        ("plan", writing["plan_id"]),
    ):
        if value == "":  # Probably an unset variable.
            raise invalid(f"--{flag} is empty.", "Give it a value.")
    if server_url() and not vault:
        raise invalid("A server cannot move this machine's paths.", "Name a vault with --vault.")
    style, folder = Style(console.wants_colour(), console.is_terminal()), os.path.realpath(".")
    entries: list[Diff] = []

    def show(entry: Diff) -> None:
        path = patches.path_from(folder, entry)
        if as_json:
            entries.append(entry)
        elif hits:
            console.write(patches.hit(hit, path, style) for hit in entry["hits"])
        else:
            console.write(patches.patch(entry, path, style, with_git_header=True))

    backend = service_or_client() if server_url() else writing_service()
    given = {name: value for name, value in writing.items() if value}
    reply = backend.move(old, new, vault=vault, on_diff=show, dry_run=not write, **given)
    if as_json:
        console.print_json(reply if write else reply | as_one_page(entries))
        return exit_code(reply)
    for warning in reply.get("warnings", ()):
        console.warn(warning)
    (_print_outcome if write else _print_plan)(reply)
    return exit_code(reply)


def _print_plan(reply: Moved) -> None:
    files, links = counted(reply["moved_files"], "file"), counted(reply["total_hits"], "link")
    console.note(f"{files} would move, and {links} would be mended. Nothing was written.")
    typed = [word for word in console.arguments() if word != "--hits"]
    more = ["--write", "--plan", reply["plan_id"]]
    console.note(f"To apply it: {console.with_flags(['bead-vault', *typed], more)}")


def _print_outcome(reply: Moved) -> None:
    what = f"{reply['old']} to {reply['new']}, changing {counted(reply['replaced_docs'], 'file')}"
    if "branch" in reply:
        what = f"Proposed moving {what}, on the branch {reply['branch']}"
    else:
        what = f"Moved {what}"
    console.echo(f"{what}, as campaign {reply['campaign_id']}.")
    print_write_notes(reply)
    if "branch" not in reply:
        console.echo(f"To undo it: {undo_command(str(reply['campaign_id']), server_url())}")


COMMANDS = (move,)
