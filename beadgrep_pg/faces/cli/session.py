"""The streams, folder and variables of the running command, in the daemon its client's."""

import os
import sys
from collections.abc import Mapping
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple, TextIO

if TYPE_CHECKING:
    from beadgrep_pg.service import Service


class MustRunLocally(Exception):
    """The daemon cannot do this for its client. If it has printed something, that is an error."""


class Session(NamedTuple):
    out: TextIO
    err: TextIO
    env: Mapping[str, str]
    folder: str | None = None
    service: "Service | None" = None
    """The daemon's."""

    @property
    def cwd(self) -> str:
        return self.folder or os.getcwd()

    def require_own_process(self) -> None:
        if self.service:
            raise MustRunLocally


current = ContextVar[Session | None]("session", default=None)


def here() -> Session:
    return current.get() or Session(sys.stdout, sys.stderr, os.environ)
