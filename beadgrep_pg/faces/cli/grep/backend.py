"""Who answers the command: a server, or a service in this process or in its daemon."""

from collections.abc import Callable, Generator
from typing import Protocol

from beadgrep_pg.events import Batch, Event
from beadgrep_pg.faces.cli.background_indexing import writing_service
from beadgrep_pg.faces.cli.grep.invocation import Invocation
from beadgrep_pg.faces.cli.shared import with_service
from beadgrep_pg.faces.cli.shell import shell
from beadgrep_pg.options.query import Query
from beadgrep_pg.replies import Counts, Files, History, Hits, Replaced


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
        """A function that takes and returns what `Service.replace` does."""


def with_backend(asked: Invocation, run: Callable[[Backend, Invocation], int]) -> int:
    """Call `run` with the server at `--url`, the daemon's service, or a new one in this process."""
    if asked.url:
        from beadgrep_pg.faces.client import Client  # Importing http.client is slow.

        shell().require_own_process()
        return run(Client(asked.url), asked)
    if asked.flags.replace is not None:
        shell().require_own_process()
        return run(writing_service(), asked)
    return with_service(lambda backend: run(backend, asked))
