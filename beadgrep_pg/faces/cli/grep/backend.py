"""Who answers the command: a server, or a service in this process or in its daemon."""

from collections.abc import Callable, Generator
from typing import Protocol

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.events import Batch, Event
from beadgrep_pg.faces import rendezvous
from beadgrep_pg.faces.cli.background_indexing import writing_service
from beadgrep_pg.faces.cli.grep.invocation import Invocation
from beadgrep_pg.faces.cli.session import MustRunLocally, here
from beadgrep_pg.faces.cli.shared import service
from beadgrep_pg.options.query import Query
from beadgrep_pg.replies import Counts, Files, History, Hits, Replaced
from beadgrep_pg.settings import Settings


class Backend(Protocol):
    def grep(self, query: Query, /) -> Hits | Counts | Files | History: ...

    def stream(
        self, query: Query, /, *, offsets: bool, max_files: int | None
    ) -> Generator[Event]: ...

    def batches(
        self, query: Query, /, *, separator: str | None, max_files: int | None
    ) -> Generator[Event | Batch]: ...

    @property
    def replace(self) -> Callable[..., Replaced]:
        """As `Service.replace`."""


def with_backend(asked: Invocation, run: Callable[[Backend, Invocation], int]) -> int:
    """A replace, a first sync and history run here, not nearby, so that their progress shows."""
    if asked.url or asked.flags.replace is not None:
        here().require_own_process()
    if warm := here().service:
        try:
            return run(warm, asked)
        except BrokenPipeError:
            raise
        except Exception as error:
            if isinstance(error, BeadGrepError) and error.code not in ("unavailable", "internal"):
                raise
            # The cause may be the daemon's own: an old connection, or the SSH agent that it knows.
            warm.database.rest(0)
            here().out.flush()
            raise MustRunLocally from None
    settings = Settings()
    is_quick = asked.flags.replace is None and not asked.query.history
    nearby = not asked.url and is_quick and rendezvous.connect(settings)
    if asked.url or nearby:
        from beadgrep_pg.faces.client import Client  # It imports http.client.

        try:
            client = Client.on(nearby, settings.timeout) if nearby else Client.at(str(asked.url))
            return run(client, asked)
        except BeadGrepError as error:
            if not (nearby and error.details == {"unindexed": True}):
                raise
    return run(service() if asked.flags.replace is None else writing_service(), asked)
