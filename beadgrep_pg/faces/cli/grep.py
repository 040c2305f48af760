"""The `bead-grep` command."""

from typing import Any

import click

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.backend import with_backend
from beadgrep_pg.faces.cli.flags import Flags, parameters
from beadgrep_pg.faces.cli.invocation import lowered
from beadgrep_pg.faces.cli.replace import run_replace
from beadgrep_pg.faces.cli.search import run_search
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.writing import Writing

_SMART = "Ignore case unless the pattern has a capital (the default)."
_URL = "Ask this server, with BEAD_GREP_TOKEN."


@click.command(
    "bead-grep", params=[*parameters(Query, Flags, Writing)], context_settings=console.HELP
)
@click.argument("operands", nargs=-1, metavar="PATTERN [PATH]...")
@click.option("-S", "--smart-case", "case", flag_value="smart", help=_SMART)
@click.option("-i", "--ignore-case", "case", flag_value="ignore", help="Ignore case.")
@click.option("-s", "--case-sensitive", "case", flag_value="exact", help="Match case exactly.")
@click.option("--url", envvar="BEAD_GREP_URL", metavar="URL", help=_URL)
@click.version_option(package_name="bead-grep")
def command(**parsed: Any) -> int:
    """Search documents exactly, or replace in them.

    PATH is a folder or a file, indexed on first use. With no PATH and no --vault, the nearest
    .agents commons is searched. Exit codes: 0 hits, 1 none, 2 error.
    """
    try:
        asked = lowered(parsed)
        return with_backend(asked, run_search if asked.flags.replace is None else run_replace)
    except BeadGrepError as error:
        if parsed["format"] == "api":
            console.print_json(error.body())
        raise


def main() -> None:
    console.launch(command)
