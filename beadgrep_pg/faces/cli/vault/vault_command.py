"""The `bead-vault` command: vaults, and the groups of commands beside them."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

import click

from beadgrep_pg.errors import BeadGrepError, DatabaseError, invalid, not_found
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.help import GroupedCommands
from beadgrep_pg.faces.cli.shared import (
    Duration,
    as_json,
    local_only,
    server_url,
    service,
    service_or_client,
)
from beadgrep_pg.faces.cli.vault import accounts, campaigns, links, maintenance, move, servers
from beadgrep_pg.faces.cli.wording import worded_error
from beadgrep_pg.faces.output.style import counted
from beadgrep_pg.prose.dialects import DIALECTS
from beadgrep_pg.replies import Status, Synced, VaultState


@click.group("bead-vault", GroupedCommands, context_settings=console.HELP)
@click.version_option(package_name="bead-grep")
@click.option("--url", help="Manage the server at this URL, with BEAD_GREP_TOKEN.")
@click.pass_context
def command(context: click.Context, url: str | None) -> None:
    """Manage vaults, campaigns, users and the server."""
    if url == "":  # Probably an unset variable, which must not mean this machine's vaults.
        raise invalid("--url is empty.", "Give it a value.")
    if url and context.invoked_subcommand in (each.name for each in servers.COMMANDS):
        raise local_only()


def _vault_options(function: Any) -> Any:
    for option in (
        click.option(
            "--poll", type=Duration(), help="How often a server fetches a git URL (default 60s)."
        ),
        click.option(
            "--documents",
            multiple=True,
            metavar="GLOB",
            help="Which files are documents; repeatable. An empty one restores the default.",
        ),
        click.option("--max-bytes", type=int, help="A sync of more than this fails. 0 is no cap."),
        click.option(
            "--branch", help="The branch of a bare repository or git URL. HEAD follows its default."
        ),
        click.option(
            "--dialect",
            type=click.Choice(("auto", *DIALECTS)),
            help="How its links resolve. With auto, the default, its files say.",
        ),
    ):
        function = option(function)
    return function


def _report(synced: Synced | VaultState) -> None:
    at = f" at {synced['commit'][:10]}" if synced["commit"] else ""
    if "written" not in synced:  # A server reports only the vault's state.
        return console.echo(f"{synced['name']}: synced{at}.")
    synced = cast(Synced, synced)
    console.echo(
        f"{synced['name']}: synced{at}; {counted(synced['written'], 'file')} read, "
        f"{synced['removed']:,} removed."
    )


@command.command()
@click.argument("name")
@click.argument("source")
@_vault_options
def add(documents: tuple[str, ...], **given: Any) -> None:
    """Register a folder, a bare repository or a git URL, and sync it."""
    _report(service_or_client().add_vault(documents=list(filter(None, documents)), **given))


@command.command("set")
@click.argument("name")
@click.option("--source", help="Where the vault's files are now.")
@_vault_options
def set_vault(documents: tuple[str, ...], **given: Any) -> None:
    """Change a vault. Its grants and index are kept."""
    globs = list(filter(None, documents)) if documents else None
    _report(service_or_client().set_vault(documents=globs, **given))


@command.command()
@click.argument("names", nargs=-1)
@click.option("--watch", is_flag=True, help="Go on syncing as sources change.")
@click.option("--rebuild", is_flag=True, help="Read every file again, into new tables.")
def sync(names: tuple[str, ...], watch: bool, rebuild: bool) -> int:
    """Sync the named vaults, or all. One that fails does not stop the rest."""
    if server_url() and not (watch or rebuild):
        client = service_or_client()
        return _sync_each(client.sync_vault, names or client.vault_names())
    backend = service(watch=watch)
    if watch and (unknown := set(names) - set(backend.vault_names())):
        raise not_found(f"There is no vault {min(unknown)!r} to watch.", "See `bead-vault list`.")
    code = _sync_each(partial(backend.sync_vault, rebuild=rebuild), names or backend.vault_names())
    while watch:
        try:
            for news in backend.sync_due(local=True, names=names):
                console.note(f"{news['name']}: {news.get('error', 'synced.')}")
        except BeadGrepError as error:
            console.note(worded_error(error))
            time.sleep(5)
        time.sleep(0.5)
    return code


def _sync_each(sync_vault: Callable[[str], Synced | VaultState], names: Sequence[str]) -> int:
    """Returns the exit code: 1 if any sync failed."""
    code = 0
    for name in names:
        try:
            _report(sync_vault(name))
        except BeadGrepError as error:
            code = 1
            console.note(f"{name}: {worded_error(error)}")
    return code


@command.command("list")
@as_json
def list_vaults(as_json: bool) -> None:
    """List the vaults, with each one's last success and last error."""
    if server_url():
        return _print_states(service_or_client().vault_states(), as_json)
    listed = service().list_vaults(automatic=True)
    if as_json:
        return console.print_json(listed)
    rows = [v | {"kind": "automatic"} if v["automatic"] else v for v in listed]
    keys = ("name", "kind", "documents", "text_files", "synced_at", "source", "last_error")
    console.print_rows(rows, keys, synced_at="synced")


@command.command()
@click.argument("name", required=False)
@click.option("--check", is_flag=True, help="Exit 1 if a last sync failed.")
@as_json
def status(name: str | None, check: bool, as_json: bool) -> int:
    """Show a vault's commit, counts and skipped files; or every vault's state."""
    if server_url() or name is None:
        _print_states(states := service_or_client().vault_states(name), as_json)
        return int(check and any(vault["state"] == "failed" for vault in states))
    found = service().status(name)
    console.print_json(found) if as_json else _print_status(found)
    return int(check and bool(found["last_error"]))


def _print_states(states: list[VaultState], as_json: bool) -> None:
    if as_json:
        return console.print_json(states)
    console.print_rows(
        states, ("name", "state", "synced_at", "source", "reason"), synced_at="synced"
    )


def _print_status(found: Status) -> None:
    not_one_line = ("indexing", "skipped", "not_utf8", "collections", "role")
    for key, value in found.items():
        if value is not None and key not in not_one_line:
            console.echo(f"{key.replace('_', ' ') + ':':<15} {value}")
    if progress := found["indexing"]:
        steps = f", {progress['done']:,} of {progress['total']:,}" if progress["total"] else ""
        console.echo(f"{'indexing:':<15} {progress['stage']}{steps}")
    for file in found["skipped"]:
        console.echo(f"  {file['path']}: {file['reason']}")
    for other in found["not_utf8"]:
        console.echo(f"  {other['path']}: read as {other['encoding']}, not UTF-8")


@command.command()
@click.argument("names", nargs=-1, required=True)
def remove(names: tuple[str, ...]) -> None:
    """Purge vaults' text, clones, grants, tokens and journals; never their sources.

    An automatic vault's journal stays, for undo, until it is removed a second time.
    """
    backend = service_or_client()
    for name in dict.fromkeys(names):
        try:
            backend.remove_vault(name)
        except BeadGrepError as error:
            if isinstance(error, DatabaseError):
                raise
            console.note(f"bead-vault: {worded_error(error)}")
            console.mark_failed()
        else:
            console.echo(f"Removed {name}.")


@command.command()
def prune() -> None:
    """Remove automatic vaults whose folder is gone, and lines that no file uses."""
    pruned = service().prune()
    for name in pruned["removed_vaults"]:
        console.echo(f"Removed {name}.")
    console.echo(f"Removed the lines of {counted(pruned['removed_blobs'], 'old file version')}.")


@command.command()
@click.argument("names", nargs=-1)
def verify(names: tuple[str, ...]) -> int:
    """Compare the index with its source, line by line. Exits 1 on a difference."""
    backend, differs, failed = service(), False, set()
    for name in names or backend.vault_names(automatic=True):
        try:
            faults = [f"{found['path']} {found['fault']}" for found in backend.verify(name)]
        except BeadGrepError as error:
            if names or isinstance(error, DatabaseError):
                raise
            console.echo(f"{name}: {worded_error(error)}")
            failed.add(name)
            continue
        for fault in faults or ["the index equals the source."]:
            console.echo(f"{name}: {fault}")
        differs |= bool(faults)
    if differs:
        console.note("hint: `bead-vault sync --rebuild NAME` reads a vault afresh.")
    if failed and failed - set(backend.vault_names()):
        console.note("hint: `bead-vault prune` removes automatic vaults whose folders are gone.")
    return int(differs or bool(failed))


command.add_section("Vaults", [*command.commands.values(), *links.COMMANDS, *move.COMMANDS])
command.add_section("Campaigns", campaigns.COMMANDS)
command.add_section("Users and tokens", accounts.COMMANDS)
command.add_section("Servers", servers.COMMANDS)
command.add_section("Maintenance", maintenance.COMMANDS)


def main() -> None:
    console.launch(command)
