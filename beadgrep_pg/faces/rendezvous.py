"""The private socket on which the commands find a server that shares their home and database."""

import os
import socket
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from beadgrep_pg.settings import Settings

RELEASE = "bead-grep-release"
TIMEOUT = "bead-grep-timeout"
"""Two headers: a server's `release()`, and on the private socket a command's own time limit."""


@cache
def release() -> str:
    """A digest of the installed code."""
    files = (
        file for file in Path(__file__).parents[1].rglob("*") if file.suffix in (".py", ".sql")
    )
    return f"{zlib.crc32(b''.join(file.read_bytes() for file in sorted(files))):08x}"


def socket_path(settings: Settings) -> Path:
    """Commands and servers of different releases never meet there."""
    database = zlib.crc32((settings.database_url or "").encode())
    return settings.home / "run" / f"{database:08x}-{release()}.sock"


@contextmanager
def short_name(path: Path) -> Iterator[str]:
    """A name for `path` that fits a socket's address, however deep the home folder lies."""
    folder = os.open(path.parent, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield str(path) if len(os.fsencode(path)) < 100 else f"/proc/self/fd/{folder}/{path.name}"
    finally:
        os.close(folder)


def connect(settings: Settings) -> socket.socket | None:
    if not any(settings.home.glob("run/*.sock")):
        return None
    connection = socket.socket(socket.AF_UNIX)
    try:
        with short_name(socket_path(settings)) as name:
            connection.connect(name)
    except OSError:
        connection.close()
        return None
    return connection
