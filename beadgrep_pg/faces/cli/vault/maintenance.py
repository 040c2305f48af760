"""`bead-vault hook`, `audit`, `backup`, `restore` and `doctor`."""

from itertools import islice
from typing import Any

import click

from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.shared import as_json, service, service_or_client


@click.command()
@click.argument("name")
def hook(name: str) -> None:
    """Print a new secret for the push webhook at /api/v1/hooks/NAME."""
    console.echo(service_or_client().new_hook_secret(name))


@click.command()
@click.option("--user", help="Only this user's calls.")
@click.option("--vault", help="Only the calls that reached this vault.")
@click.option("--since", metavar="TIME", help="A date or a time, as in 2024-03-01.")
@click.option("--limit", type=click.IntRange(1), default=100, help="How many (default 100).")
@as_json
def audit(limit: int, as_json: bool, **filters: Any) -> None:
    """List the calls over the network, newest first."""
    backend = service_or_client()
    page = backend.audit(**filters)
    rows = page["audit"]
    while page["next_cursor"] and len(rows) < limit:
        page = backend.audit(**filters, cursor=page["next_cursor"])
        rows += page["audit"]
    if as_json:
        return console.print_json(rows[:limit])
    shown = (
        {
            **row,
            "vaults": ",".join(row["vaults"]) or None,
            "details": " ".join(f"{key}={value}" for key, value in (row["details"] or {}).items()),
        }
        for row in islice(rows, limit)
    )
    keys = ("at", "user", "token_id", "action", "vaults", "outcome", "ms", "details")
    console.print_rows(shown, keys)


@click.command()
@click.argument("file")
def backup(file: str) -> None:
    """Save what exists only in the database: vaults, users, tokens, the journal, the audit log."""
    service().backup(file)
    console.echo(f"Saved {file}. It holds secrets, so only you may read it.")


@click.command()
@click.argument("file")
def restore(file: str) -> None:
    """Load a backup into an empty database. Each vault is read again when it is first used."""
    service().restore(file)
    console.echo("Restored. `bead-vault sync` reads every vault now.")


@click.command()
@as_json
def doctor(as_json: bool) -> int:
    """Check git, the database, watches, disk space and each source. Exits 1 on a fault."""
    checks = []
    for check in service().doctor():
        checks.append(check)
        if not as_json:
            said = f"{check['name']}: {check['found']} {check['remedy'] or ''}"
            console.echo(f"{'ok  ' if check['ok'] else 'FAIL'}  {said}".rstrip())
    if as_json:
        console.print_json(checks)
    return int(not all(check["ok"] for check in checks))


COMMANDS = (hook, audit, backup, restore, doctor)
