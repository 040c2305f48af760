"""The private socket on which the commands find a server that shares their home and database."""

import os
import socket
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from beadgrep_pg.settings import Settings


def socket_path(settings: Settings) -> Path:
    return settings.home / "run" / f"{zlib.crc32((settings.database_url or '').encode()):08x}.sock"


@contextmanager
def short_name(path: Path) -> Iterator[str]:
    """A name for `path` that fits a socket's address, however deep the home folder lies."""
    folder = os.open(path.parent, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield str(path) if len(os.fsencode(path)) < 100 else f"/proc/self/fd/{folder}/{path.name}"
    finally:
        os.close(folder)


def connect(settings: Settings) -> socket.socket | None:
    connection = socket.socket(socket.AF_UNIX)
    try:
        with short_name(socket_path(settings)) as name:
            connection.connect(name)
    except OSError:
        connection.close()
        return None
    return connection
