"""The private socket on which the commands find a server that shares their home and database."""

import socket
import zlib
from functools import cache
from pathlib import Path

from beadgrep_pg.faces.daemon.wire import attach
from beadgrep_pg.settings import Settings
from beadgrep_pg.sources.excludes import ignore_config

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
    """A command meets only a server of its own release, which ignores the same files as it does."""
    view = zlib.crc32(f"{settings.database_url or ''} {ignore_config()}".encode())
    return settings.home / "run" / f"{view:08x}-{release()}.sock"


def connect(settings: Settings) -> socket.socket | None:
    if not any(settings.home.glob("run/*.sock")):
        return None
    connection = socket.socket(socket.AF_UNIX)
    try:
        attach(connection, "connect", str(socket_path(settings)))
    except OSError:
        connection.close()
        return None
    return connection
