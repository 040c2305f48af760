"""`bead-vault links`."""

import os
from typing import TYPE_CHECKING

import click

from beadgrep_pg.errors import invalid
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.shared import as_json, server_url, with_service
from beadgrep_pg.faces.cli.shell import shell
from beadgrep_pg.faces.output.style import counted, escape_controls
from beadgrep_pg.replies import Links

if TYPE_CHECKING:
    from beadgrep_pg.service import Service


@click.command()
@click.argument("place", required=False, metavar="[VAULT|PATH]")
@click.option("--to", metavar="NAME", help="Only links to this file, folder or wiki name.")
@click.option(
    "--broken", is_flag=True, help="Only links whose file or heading is missing. Exit 1 if any."
)
@click.option("--orphans", is_flag=True, help="List the documents that nothing links to.")
@click.option("--url", help="Ask this server, with BEAD_GREP_TOKEN.")
@as_json
def links(
    place: str | None, to: str | None, broken: bool, orphans: bool, url: str | None, as_json: bool
) -> int:
    """List the links between documents: a vault's, a path's, or the working folder's."""
    found = _found(place, url or server_url(), to, broken, orphans)
    for warning in found.get("warnings", ()):
        console.warn(warning)
    if as_json:
        console.print_json(found["orphans"] if orphans else found["links"])
    elif orphans:
        console.write(f"{escape_controls(_shown(found, path))}\n" for path in found["orphans"])
    elif found["links"]:
        _print_links(found)
    if not (broken and found["total"]):
        return 0
    if not as_json:
        console.note(
            f"{counted(found['total'], 'broken link')}. To exempt those that only a build can "
            "resolve, list their paths in .linkignore."
        )
    return 1


def _found(
    place: str | None, url: str | None, to: str | None, broken: bool, orphans: bool
) -> Links:
    if url:
        from beadgrep_pg.faces.client import Client

        if not place:
            raise invalid("A server cannot read this machine's paths.", "Name a vault.")
        return Client(url).links(place, to=to, broken=broken, orphans=orphans)
    cwd = shell().cwd

    def local(backend: "Service") -> Links:
        if place and place in backend.vault_names(automatic=True):
            return backend.links(place, to=to, broken=broken, orphans=orphans)
        on_disk = os.path.realpath(os.path.join(cwd, to or ""))
        wanted = on_disk if to and os.path.exists(on_disk) else to
        path = os.path.join(cwd, place or "")
        return backend.links(path=path, to=wanted, broken=broken, orphans=orphans)

    return with_service(local)


def _print_links(found: Links) -> None:
    rows = [
        {
            **link,
            "path": _shown(found, link["path"]),
            "to_path": link["to_path"] and _shown(found, link["to_path"]),
            "broken": "broken" if link["broken"] else None,
        }
        for link in found["links"]
    ]
    console.print_rows(rows, ("path", "line", "target", "to_path", "anchor", "broken"))


def _shown(found: Links, path: str) -> str:
    """The path to print. If a PATH was given, it opens from the working folder."""
    return os.path.relpath(f"{found['folder']}/{path}", shell().cwd) if "folder" in found else path


COMMANDS = (links,)
