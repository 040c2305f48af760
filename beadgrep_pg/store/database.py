"""Making connections, and pooling them."""

import select
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import psycopg

from beadgrep_pg import deadline
from beadgrep_pg.errors import BeadGrepError, DatabaseError
from beadgrep_pg.progress import Progress
from beadgrep_pg.settings import Settings, idle
from beadgrep_pg.store import migrate
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.failures import translated
from beadgrep_pg.store.idle_stop import IdleTimer
from beadgrep_pg.store.private import PrivateServer, lower_priority

if TYPE_CHECKING:
    from psycopg_pool import ConnectionPool

_AT_HAND = 4


class Database:
    """Connections are in autocommit mode, and the schema is current before one is handed out."""

    def __init__(
        self,
        settings: Settings,
        pool_size: int = 0,
        progress: Progress | None = None,
        standby_url: str | None = None,
    ) -> None:
        self.settings = settings
        self._progress = progress
        self._standby_url = standby_url
        # Of a URL's several hosts, the primary is the one that takes writes.
        self._options = _OPTIONS | (
            {"connect_timeout": 2} if standby_url else {"target_session_attrs": "read-write"}
        )
        self.idle_timer = None if standby_url or settings.database_url else IdleTimer(settings.home)
        """For the private server."""
        self._pool_size = pool_size
        self._pool: ConnectionPool[Connection] | None = None
        self._idle: list[Connection] = []
        """With a pool, the last few used. The pool hands out its own in turn, and a backend that
        has rested takes twice as long over a quick search, and a new one five times."""
        self._asking = 0
        self._parking = threading.Lock()
        self._ready = False
        self._lock = threading.Lock()
        self.whole: set[str] = set()
        """The keys of vaults that are known to have their lines. A new connection empties it, as
        that may be to a database that has been restored."""

    def url(self) -> str:
        named = self._standby_url or self.settings.database_url
        return named or PrivateServer(self.settings.home).url(self._progress)

    def migrate(self, *, again: bool = True) -> None:
        with translated(), self._connect() as conn:
            migrate.check_server(conn)
            migrate.migrate(conn, again=again)

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        with translated():
            conn = self._take()
            try:
                with deadline.interruptible(partial(_cancel, conn)):
                    yield conn
            finally:
                self._give_back(conn)

    @contextmanager
    def apart(self) -> Iterator[Connection]:
        """A second connection for one who holds a first, and so must not wait for the pool."""
        with translated(), self._connect() as conn:
            yield conn

    @contextmanager
    def snapshot(self, timeout_ms: int, *, scratch: bool = False) -> Iterator[Connection]:
        """A connection after `begin_snapshot`. Its transaction is rolled back."""
        with self.connection() as conn:
            conn.begin_snapshot(timeout_ms, scratch=scratch)
            yield conn

    def lower_priority(self, conn: Connection) -> None:
        """Let searches go before the work of a connection from `apart`. PostgreSQL has no setting
        for that, so it can be done only for the private server's processes."""
        if not self.settings.database_url:
            lower_priority(conn.info.backend_pid)

    def usage(self) -> tuple[int, int, int]:
        """The pool's connections at most and in use, and the calls that wait for one."""
        stats = self._pool.get_stats() if self._pool else {}
        in_use = stats.get("pool_size", 0) - stats.get("pool_available", 0)
        in_use -= len(self._idle) if self._pool else 0
        return self._pool_size, in_use, stats.get("requests_waiting", 0)

    def rest(self, keep: int = 1) -> None:
        """Close the idle connections that a burst has left."""
        with suppress(IndexError):
            while len(self._idle) > keep:
                self._idle.pop(0).close()

    def close(self) -> None:
        self.rest(0)
        if self._pool:
            self._pool.close()
        self._pool = None
        self._ready = False

    def _connect(self) -> Connection:
        try:
            conn = Connection.connect(self.url(), **self._options)
        except psycopg.OperationalError:
            if self._standby_url or self.settings.database_url:
                raise
            url = PrivateServer(self.settings.home).recovered_url()
            conn = Connection.connect(url, **self._options)
        except psycopg.ProgrammingError as error:  # Its message quotes the URL, password and all.
            hint = "Set BEAD_GREP_DATABASE_URL to postgresql://USER:PASSWORD@HOST/DATABASE."
            raise DatabaseError("unavailable", "The database URL cannot be read.", hint) from error
        self._configure(conn)
        return conn

    def _configure(self, conn: Connection) -> None:
        self.whole.clear()
        conn.configure()

    @deadline.exempt()
    def _prepare(self) -> None:
        conn = self._connect()
        try:
            if self.idle_timer:
                with suppress(BeadGrepError):  # The command reports a setting that it cannot read.
                    self.idle_timer.start(idle())
            migrate.check_server(conn)
            if not migrate.is_current(conn):
                self.migrate(again=False)
                self._configure(conn)
        except BaseException:
            conn.close()
            raise
        if self._pool_size:
            from psycopg_pool import ConnectionPool

            conn.close()
            self._pool = ConnectionPool(
                self.url,
                connection_class=Connection,
                kwargs=self._options,
                configure=self._configure,
                min_size=1,
                max_size=self._pool_size,
                timeout=10,
                reconnect_timeout=3,
                open=True,
            )
        else:
            self._idle.append(conn)
        self._ready = True

    def _take(self) -> Connection:
        if self.idle_timer:
            self.idle_timer.touch()
        with self._lock:
            if not self._ready:
                self._prepare()
        while True:
            try:
                conn = self._from_pool(self._pool) if self._pool else self._idle.pop()
            except IndexError:  # The database may have been made anew, or upgraded, since the last.
                self._prepare()
                continue
            if _is_alive(conn):
                return conn
            conn.close()
            self._give_back(conn)

    def _from_pool(self, pool: "ConnectionPool[Connection]") -> Connection:
        with self._parking:
            if self._idle:
                return self._idle.pop()
            self._asking += 1
        try:
            return pool.getconn()
        finally:
            with self._parking:
                self._asking -= 1

    def _to_pool(self, pool: "ConnectionPool[Connection]", conn: Connection) -> None:
        with self._parking:
            if not (self._asking or conn.closed):
                self._idle.append(conn)
                if len(self._idle) <= _AT_HAND:
                    return
                conn = self._idle.pop(0)
        pool.putconn(conn)

    def _give_back(self, conn: Connection) -> None:
        if self.idle_timer:
            self.idle_timer.touch()  # The idle time runs from the end of a long call.
        try:
            if not conn.closed and not conn.is_idle():
                # As a statement: `rollback()` would also drop the prepared statements.
                conn.pgconn.exec_(b"ROLLBACK")
        finally:
            if not conn.is_idle():
                conn.close()
            if self._pool:
                self._to_pool(self._pool, conn)
            elif not conn.closed:
                self._idle.append(conn)


_OPTIONS: dict[str, Any] = {
    "autocommit": True,
    "client_encoding": "UTF8",
    "connect_timeout": 5,
    "fallback_application_name": "bead-grep",
}


def _cancel(conn: Connection) -> None:
    with suppress(psycopg.Error):
        conn.cancel_safe(timeout=2)


def _is_alive(conn: Connection) -> bool:
    """An idle connection has nothing to read unless the server has hung up."""
    if conn.closed:
        return False
    poller = select.poll()
    poller.register(conn.fileno(), select.POLLIN)
    return not poller.poll(0)
