"""`bead-vault serve`, `mcp` and `db`."""

import os
import shutil
import sys
from contextlib import suppress

import click

from beadgrep_pg.errors import invalid
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.shared import service
from beadgrep_pg.faces.cli.vault.psql import psql
from beadgrep_pg.faces.daemon.control import stop_all
from beadgrep_pg.home import CONTENTS
from beadgrep_pg.settings import Settings


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on (default 127.0.0.1).")
@click.option("--port", type=click.IntRange(0, 65535), default=8750, help="Default 8750.")
@click.option("--workers", type=click.IntRange(1, 64), default=1, help="Processes (default 1).")
@click.option(
    "--cors-origin",
    multiple=True,
    metavar="ORIGIN",
    help="Let pages from this origin call the API; repeatable.",
)
def serve(host: str, port: int, workers: int, cors_origin: tuple[str, ...]) -> None:
    """Serve HTTP, MCP and the web page."""
    from beadgrep_pg.faces.http import server

    if cors_origin:
        os.environ["BEAD_GREP_CORS_ORIGINS"] = " ".join(cors_origin)
    with server.listening(host, port) as (listener, address):
        backend = service()
        invitation = backend.invite_first_user()
        backend.close()
        console.note(f"Serving on {address}")
        if invitation:
            console.note(
                f"Sign in as the owner, once, within a day: {address}/#invitation={invitation}"
            )
        server.run(listener, workers)


@click.command()
@click.option("--read-only", is_flag=True, help="Offer no tool that writes, and refuse any write.")
def mcp(read_only: bool) -> None:
    """Serve MCP on stdin and stdout, as the operator."""
    from beadgrep_pg.faces.mcp.server import serve_stdio

    serve_stdio(read_only=read_only)


@click.group()
def db() -> None:
    """The database."""


@db.command()
def url() -> None:
    """Print the database's URL, starting the private server if need be."""
    database = service().database
    with database.connection():
        console.echo(database.url())


db.add_command(psql)


@db.command()
def migrate() -> None:
    """Create or upgrade the schema. Any command does this when it must."""
    service().database.migrate()
    console.echo("The schema is current.")


@db.command()
@click.option(
    "--isolate",
    multiple=True,
    metavar="VAULT",
    help="Then give this vault a shard of its own; repeatable.",
)
def distribute(isolate: tuple[str, ...]) -> None:
    """Spread the vaults over the workers of a Citus cluster."""
    for host, port, shards in service().distribute(*isolate):
        console.echo(f"{host}:{port} holds {shards} of the shards.")


@db.command()
def stop() -> None:
    """Stop the daemon and the private server. The next command starts them again."""
    from beadgrep_pg.store.private import PrivateServer

    if stop_all():
        console.echo("Stopped the daemon.")
    stopped = PrivateServer(Settings().home).stop()
    console.echo("Stopped the private server." if stopped else "The private server is not running.")


@db.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def destroy(yes: bool) -> int:
    """Delete the private server and all else in BEAD_GREP_HOME. No vault's source is touched."""
    from beadgrep_pg.store.private import PrivateServer

    home = (settings := Settings()).home
    if settings.database_url:
        raise invalid(
            "The database at BEAD_GREP_DATABASE_URL is not bead-grep's to destroy.",
            "Remove its users with `bead-vault user remove`, and then run "
            "`DROP SCHEMA beadgrep, beadgrep_store CASCADE` there.",
        )
    if not (home / "server.lock").exists():  # A folder named by mistake may have a `server` too.
        console.echo(f"There is no private server in {home}, so nothing was removed.")
        return 0
    if not yes:
        console.note(
            f"This deletes every index, user and token in {home}, and the journal that undo needs. "
            "Go on? [y/N]"
        )
        if not (sys.stdin and sys.stdin.readline().strip().lower() in ("y", "yes")):
            console.note("Nothing was removed. To answer in advance, add --yes.")
            return 1
    stop_all()
    PrivateServer(home).stop()
    for name in CONTENTS:
        if (path := home / name).is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    with suppress(OSError):  # It may hold files of the user's.
        home.rmdir()
    console.echo(f"Removed everything of bead-grep's in {home}.")
    return 0


@db.command()
@click.argument("user")
def login(user: str) -> None:
    """Print a URL for a database role that sees only USER's vaults."""
    console.echo(service().database_login(user))


COMMANDS = (serve, mcp, db)
