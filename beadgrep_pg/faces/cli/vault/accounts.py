"""`bead-vault grant`, `revoke`, `user` and `token`."""

from datetime import timedelta
from typing import Any

import click

from beadgrep_pg.access.caller import ROLES
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.shared import Duration, as_json, service_or_client


@click.command()
@click.argument("user")
@click.argument("vault")
@click.argument("role", type=click.Choice(ROLES))
def grant(user: str, vault: str, role: str) -> None:
    """Give a user a role in a vault, creating the user if need be.

    USER may also be group:NAME, for the members of one of the issuer's groups.
    """
    service_or_client().grant(user, vault, role)


@click.command()
@click.argument("user")
@click.argument("vault")
def revoke(user: str, vault: str) -> None:
    """Take a user's role in a vault away."""
    service_or_client().revoke(user, vault)


@click.group("user")
def users() -> None:
    """Manage users."""


@users.command("list")
@as_json
def list_users(as_json: bool) -> None:
    """List the users, with their grants."""
    listed = service_or_client().list_users()
    if as_json:
        return console.print_json(listed)
    rows = [
        {"user": user["name"], **grant}
        for user in listed
        for grant in user["grants"] or [{"vault": "", "role": ""}]
    ]
    console.print_rows(rows, ("user", "vault", "role"))


@users.command("set")
@click.argument("user")
@click.option("--name", help="The author's name in their commits.")
@click.option("--email", help="The author's address in their commits.")
def set_user(user: str, name: str | None, email: str | None) -> None:
    """Say who a user is, for their commits. An empty value is removed."""
    if name is None and email is None:
        raise click.UsageError("Give --name, --email or both.")
    service_or_client().set_user(user, name=name, email=email)


@users.command("remove")
@click.argument("user")
def remove_user(user: str) -> None:
    """End a user's grants, tokens and database role."""
    service_or_client().remove_user(user)


@click.group("token")
def tokens() -> None:
    """Manage tokens for HTTP, MCP and the page."""


@tokens.command()
@click.argument("user")
@click.option("--vault", help="Narrow it to one vault.")
@click.option("--collection", help="Narrow it to one folder.")
@click.option("--bead", help="Narrow it to one bead.")
@click.option("--read-only", is_flag=True, help="Narrow it to reading.")
@click.option("--admin", is_flag=True, help="Let it manage vaults, users and tokens.")
@click.option("--expires", type=Duration(), help="How long it lasts, as in 30d.")
@click.option("--note", help="What it is for.")
def create(expires: float | None, **narrowing: Any) -> None:
    """Print a new token, once."""
    lifetime = timedelta(seconds=expires) if expires else None
    console.echo(service_or_client().create_token(expires=lifetime, **narrowing))


@tokens.command("list")
@as_json
def list_tokens(as_json: bool) -> None:
    """List the tokens' ids and scopes."""
    listed = service_or_client().list_tokens()
    if as_json:
        return console.print_json(listed)
    keys = ("id", "user", "vault", "collection", "bead", "read_only", "admin", "expires_at")
    console.print_rows(listed, (*keys, "note"), read_only="read_only", expires_at="expires_at")


@tokens.command("revoke")
@click.argument("token_id", metavar="ID")
def revoke_token(token_id: str) -> None:
    """End a token at once."""
    service_or_client().revoke_token(token_id)


COMMANDS = (grant, revoke, users, tokens)
