"""A service for a command that writes, and leaves a large change's indexing to the background."""

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from beadgrep_pg.faces.cli.shared import service
from beadgrep_pg.faces.cli.shell import shell

if TYPE_CHECKING:
    from beadgrep_pg.service import Service


def writing_service() -> "Service":
    """Vaults whose indexing it defers are synced by a detached process when the command ends."""
    opened = service()
    unindexed: set[str] = set()
    if shell().env.get("BEAD_GREP_DAEMON") == "0":
        return opened

    @click.get_current_context().call_on_close
    def index() -> None:
        from beadgrep_pg.faces.daemon.control import spawn_sync

        for name in unindexed:
            spawn_sync(name)

    return opened.acting_as(replace(opened.caller, defer=unindexed.add))
