"""`bead-vault links`."""

import click

from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.shared import as_json, service


@click.command()
@click.argument("vault")
@click.option("--to", metavar="PATH", help="Only links to this file, from the vault's root.")
@click.option("--broken", is_flag=True, help="Only links whose file or heading is missing.")
@as_json
def links(vault: str, to: str | None, broken: bool, as_json: bool) -> None:
    """List the links between a vault's documents."""
    found = service().links(vault, to=to, broken=broken)
    for warning in found.get("warnings", ()):
        console.warn(warning)
    if as_json:
        return console.print_json(found["links"])
    rows = [{**link, "broken": "broken" if link["broken"] else None} for link in found["links"]]
    console.print_rows(rows, ("path", "line", "target", "to_path", "anchor", "broken"))


COMMANDS = (links,)
