"""What the commands have in common."""

import re
from typing import TYPE_CHECKING, Any

import click

from beadgrep_pg.faces.cli.progress import ConsoleProgress

if TYPE_CHECKING:
    from beadgrep_pg.service import Service

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def service(*, watch: bool = False) -> "Service":
    """A service that closes when the command ends."""
    from beadgrep_pg.service import Service

    return click.get_current_context().with_resource(
        Service(progress=ConsoleProgress(), watch=watch)
    )


class Duration(click.ParamType[float]):
    name = "duration"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        found = re.fullmatch(r"([0-9]{1,5}(?:\.[0-9]+)?)([smhdw]?)", str(value))
        if not found or not float(found[1]):
            self.fail(f"{value!r} is no duration: write it as 90s, 15m, 12h or 30d.", param, ctx)
        return float(found[1]) * {"m": 60, "h": 3600, "d": 86400, "w": 604800}.get(found[2], 1)
