"""`bead-vault db psql`: psql, on vaults that are kept fresh while it is open."""

import os
import shutil
import signal
import subprocess
import threading
import time
from typing import TYPE_CHECKING

import click

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.shared import service

if TYPE_CHECKING:
    from beadgrep_pg.service import Service

_PAUSE_SECONDS = 0.2


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def psql(arguments: tuple[str, ...]) -> int:
    """Sync the vaults, and run psql with ARGUMENTS. They are kept fresh while it is open."""
    from psycopg.conninfo import conninfo_to_dict, make_conninfo

    from beadgrep_pg.service import Service
    from beadgrep_pg.store.private import PrivateServer

    backend = service()
    with backend.database.connection():
        given = {key: str(value) for key, value in conninfo_to_dict(backend.database.url()).items()}
    settings = backend.settings
    program = shutil.which(
        "psql" if settings.database_url else PrivateServer(settings.home).program("psql")
    )
    if not program:
        raise BeadGrepError(
            "unavailable", "psql is not installed.", "Install PostgreSQL's client programs."
        )
    list(backend.sync_due())
    for vault in backend.list_vaults(fresh=True):
        if vault["last_error"]:
            console.note(f"{vault['name']} may be behind: {vault['last_error']}")
    backend.close()
    env = {"PGOPTIONS": "-c search_path=beadgrep,public", "PGCLIENTENCODING": "UTF8", **os.environ}
    if "password" in given:  # It stays out of the process list.
        env["PGPASSWORD"] = given.pop("password")
    # Open files are passed on, for `-f <(…)` and `-o /dev/fd/3`.
    command = [program, "-d", make_conninfo(**given), *arguments]
    child = subprocess.Popen(command, env=env, close_fds=False)
    # The terminal sends Ctrl-C to psql too, for which it only cancels a query.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: child.send_signal(received))
    # This service draws no progress bar over psql's prompt. Its sync may safely be cut short.
    threading.Thread(target=_keep_fresh, args=[Service(watch=True)], daemon=True).start()
    code = child.wait()
    return code if code >= 0 else 128 - code


def _keep_fresh(backend: "Service") -> None:
    last_failure = None
    while True:
        time.sleep(_PAUSE_SECONDS)
        try:
            for news in backend.sync_due(local=True):
                if "error" in news:
                    console.note(f"{news['name']} may be behind: {dict(news)['error']}")
            last_failure = None
        except BeadGrepError as error:
            if error.code != last_failure:
                console.note(f"The vaults may be behind: {error}")
            last_failure = error.code
