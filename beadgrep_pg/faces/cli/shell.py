"""The shell that a command runs for: its streams, working folder and environment.

In the daemon these are the client's, so commands use `shell()` in place of `sys` and `os`.
"""

import os
import sys
from collections.abc import Mapping
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple, TextIO

from beadgrep_pg.standard_input import has_piped_input

if TYPE_CHECKING:
    from beadgrep_pg.service import Service


class MustRunLocally(Exception):
    """Raised in the daemon, to make the client run the command in its own process.

    If output has been sent by then, the client reports an incomplete search instead.
    """


class Shell(NamedTuple):
    out: TextIO
    err: TextIO
    env: Mapping[str, str]
    folder: str | None = None
    service: "Service | None" = None
    """The daemon's service. None if the command runs in its own process."""
    has_piped_input: bool = False

    @property
    def cwd(self) -> str:
        return self.folder or os.getcwd()

    def require_own_process(self) -> None:
        if self.service:
            raise MustRunLocally


current = ContextVar[Shell | None]("shell", default=None)


def shell() -> Shell:
    return current.get() or Shell(
        sys.stdout, sys.stderr, os.environ, has_piped_input=has_piped_input()
    )
