"""Stopping the private server when nothing has used it for `BEAD_GREP_IDLE`.

A watchdog process runs beside the server. Our own programs tell it of each use by touching a file,
because the daemon keeps a connection open whether or not it is used. Other clients, such as psql,
are seen in the server's statistics.
"""

import fcntl
import os
import select
import sys
import time
from contextlib import suppress
from pathlib import Path

import psycopg

from beadgrep_pg import detached
from beadgrep_pg.store.private import PrivateServer
from beadgrep_pg.store.queries import queries

_TOUCH_SECONDS = 0.5
_MAX_POLL_SECONDS = 30


class IdleTimer:
    """A file whose time is that of the last use, and whose text is how long to wait after it."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._path = home / "server.idle"
        self._touched_at = 0.0

    def start(self, seconds: float) -> None:
        """Set the time to wait, and start the watchdog unless one is running."""
        self.set(seconds)
        with suppress(OSError), open(self._path, "rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # The watchdog inherits the lock. It must not get the number of a standard stream.
            held = fcntl.fcntl(lock, fcntl.F_DUPFD_CLOEXEC, 3)
            try:
                home = str(self._home.absolute())
                detached.spawn(__name__, home, str(held), env=os.environ, inherit=(held,))
            finally:
                os.close(held)

    def set(self, seconds: float) -> None:
        with suppress(OSError):
            descriptor = os.open(self._path, os.O_WRONLY | os.O_CREAT, 0o600)
            with open(descriptor, "w") as file:
                # A fixed width, and no truncation, so that the file is never seen empty.
                file.write(f"{seconds:20.3f}\n")

    def touch(self) -> None:
        if (now := time.monotonic()) > self._touched_at + _TOUCH_SECONDS:
            self._touched_at = now
            with suppress(OSError):
                os.utime(self._path)

    def read(self) -> tuple[float, float]:
        """When the server was last used, and for how long it may be idle."""
        return self._path.stat().st_mtime, float(self._path.read_text())


def main() -> None:
    home, lock = Path(sys.argv[1]), int(sys.argv[2])
    server = PrivateServer(home)
    while url := server.url_if_up():
        try:
            with psycopg.connect(url, autocommit=True, application_name="bead-grep idle") as conn:
                _wait_until_idle(conn, timer := IdleTimer(home))
                with suppress(psycopg.ProgrammingError):  # There may be no schema yet.
                    conn.execute(queries("doctor")["drop_retired_when_idle"])
        except psycopg.OperationalError:  # It has stopped, or is recovering from a crash.
            time.sleep(0.05)
            continue
        with server.locked():
            used_at, seconds = timer.read()
            if time.time() >= used_at + seconds:
                os.close(lock)  # Whoever starts the server next must start a watchdog too.
                return server.shut_down()


def _wait_until_idle(conn: psycopg.Connection[tuple[int, ...]], timer: IdleTimer) -> None:
    sessions_before, used_before = None, None
    while True:
        [(sessions, clients, other_clients)] = conn.execute(queries("doctor")["clients"])
        used_at, seconds = timer.read()
        has_come_and_gone = sessions_before not in (None, sessions) and used_at == used_before
        if other_clients or has_come_and_gone:
            timer.touch()
        elif not clients and time.time() >= used_at + seconds:
            return
        sessions_before, used_before = sessions, timer.read()[0]
        # The connection becomes readable if the server stops.
        select.select([conn.fileno()], [], [], min(seconds / 4, _MAX_POLL_SECONDS))
