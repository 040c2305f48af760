"""What the commands have in common."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.faces.cli.progress import ConsoleProgress
from beadgrep_pg.faces.cli.shell import MustRunLocally, shell
from beadgrep_pg.settings import seconds

if TYPE_CHECKING:
    from beadgrep_pg.faces.client import Client
    from beadgrep_pg.service import Service

_Result = TypeVar("_Result")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def service(*, watch: bool = False) -> "Service":
    """A service in this process, which closes when the command ends. `--url` is refused."""
    if server_url():
        raise local_only()
    from beadgrep_pg.service import Service

    return click.get_current_context().with_resource(
        Service(progress=ConsoleProgress(), watch=watch)
    )


def with_service(run: Callable[["Service"], _Result]) -> _Result:
    """Call `run` with the daemon's service, or else with a new one in this process."""
    daemon_service = shell().service
    if not daemon_service:
        return run(service())
    try:
        return run(daemon_service)
    except BrokenPipeError:
        raise
    except Exception as error:
        if isinstance(error, BeadGrepError) and error.code not in ("unavailable", "internal"):
            raise
        # The fault may be the daemon's own, such as a stale connection or an SSH agent that has
        # gone. Drop its connections, and let the command try again in its own process.
        daemon_service.database.rest(0)
        shell().out.flush()
        raise MustRunLocally from None


def service_or_client() -> "Service | Client":
    """A client of the server that `bead-vault --url` names, or else the local service."""
    if url := server_url():
        from beadgrep_pg.faces.client import Client

        return Client(url)
    return service()


def server_url() -> str | None:
    """What `bead-vault --url` was given."""
    return click.get_current_context().find_root().params.get("url")


class Duration(click.ParamType[float]):
    name = "duration"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        if not (lasting := seconds(str(value))):
            self.fail(f"{value!r} is no duration: write it as 90s, 15m, 12h or 30d.", param, ctx)
        return lasting


def local_only() -> BeadGrepError:
    return invalid("This works only on the server's machine.", "Drop --url there.")
