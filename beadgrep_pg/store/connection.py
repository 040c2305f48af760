"""A connection that has our session settings, and obeys the call's deadline.

A direct connection is ours alone, so its settings are made once. Behind a pooler the next
transaction may run in a session that another application uses, and on Citus the workers need the
settings too. There every statement runs in a transaction that begins with `SET LOCAL`, so that
nothing of ours outlasts it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import psycopg
from psycopg import pq

from beadgrep_pg import deadline
from beadgrep_pg.store.queries import queries

_SETTINGS = {
    # A role's or a database's own limits would end a long sync. A call has its own deadline.
    "statement_timeout": "0",
    "lock_timeout": "0",
    "idle_in_transaction_session_timeout": "0",
    "standard_conforming_strings": "on",
    "DateStyle": "ISO",
    # JIT costs a search more than it saves, and the index is read from memory or an SSD.
    "jit": "off",
    "work_mem": "'64MB'",
    "random_page_cost": "1.1",
    # The query of a client that has died should stop.
    "client_connection_check_interval": "'200ms'",
}
_SESSION_ONLY_SETTINGS = {
    "idle_session_timeout": "0",
    "default_transaction_isolation": "'read committed'",
}


class Connection(psycopg.Connection[Any]):
    local_settings = ""
    """The `SET LOCAL` statements that begin each transaction. Empty on a direct connection."""
    _postponed: Callable[[], object] | None = None

    def configure(self) -> None:
        """Choose how this connection gets its settings. Call it again after a migration, which
        may have installed the extensions in a new schema."""
        self.local_settings, self.cursor_factory = "", _Cursor
        # A writer that has waited for a vault's row must see what its holder wrote.
        self.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
        [(pid, has_citus, search_path)] = self.execute(queries("session")["identify"])
        settings = _SETTINGS | {"search_path": search_path}
        if self.info.server_version >= 170000:
            settings["transaction_timeout"] = "0"

        # A pooler makes up the process id that it gives its client.
        is_pooled = pid != self.info.backend_pid
        if is_pooled:
            self.prepare_threshold = None
        if has_citus:
            # A snapshot on a worker is that of one connection to it.
            settings["citus.max_adaptive_executor_pool_size"] = "1"
            self.local_settings = _on_workers_too(_statements("SET LOCAL", settings))
        elif is_pooled:
            self.local_settings = _statements("SET LOCAL", settings)
        else:
            self.execute(_statements("SET", settings | _SESSION_ONLY_SETTINGS))

    @property
    def is_direct(self) -> bool:
        """Whether it reaches one server, with no pooler between."""
        return not self.local_settings

    def is_idle(self) -> bool:
        """Whether no transaction is open."""
        return bool(self.pgconn.transaction_status == pq.TransactionStatus.IDLE)

    def begin(self, modes: str = "ISOLATION LEVEL READ COMMITTED", settings: str = "") -> None:
        """Open a transaction that the caller ends. `settings` are more `SET LOCAL` statements."""
        if self.local_settings:
            self.execute_alone(f"BEGIN {modes}")
            self.execute(self.local_settings)
            if settings:
                self.execute(settings)
        else:
            self.execute(f"BEGIN {modes}; {settings}")

    def begin_snapshot(self, timeout_ms: int, *, scratch: bool = False) -> None:
        """Open a transaction that sees one moment.

        It is read-only, unless it needs `scratch` tables. The call's deadline cancels its
        statements, and `timeout_ms` ends one that the cancel request fails to reach.
        """
        settings = f"SET LOCAL statement_timeout = {timeout_ms}"
        if deadline.wants_one_core():
            settings += "; SET LOCAL max_parallel_workers_per_gather = 0"
        access = "READ WRITE" if scratch else "READ ONLY"
        self.begin(f"ISOLATION LEVEL REPEATABLE READ, {access}", settings)

    @contextmanager
    def transaction(
        self, savepoint_name: str | None = None, force_rollback: bool = False
    ) -> Iterator[psycopg.Transaction]:
        is_outermost = self.is_idle()
        with super().transaction(savepoint_name, force_rollback) as transaction:
            if is_outermost and self.local_settings:
                self.execute(self.local_settings)
            yield transaction

    @contextmanager
    def before_next_statement(self, prepare: Callable[[], object] | None) -> Iterator[None]:
        """Call `prepare` before this block's first statement, if it has any."""
        self._postponed = prepare
        try:
            yield
        finally:
            self._postponed = None

    def execute_alone(self, statement: str) -> None:
        """Run a statement that cannot be inside a transaction, such as `VACUUM`. It may lack our
        settings, so it must name the schema of each table."""
        psycopg.Cursor(self).execute(statement, prepare=False)


def set_everywhere(conn: Connection, settings: str) -> None:
    """Run `SET LOCAL` statements, for the Citus workers that the transaction reaches too."""
    conn.execute(_on_workers_too(settings))


class _Cursor(psycopg.Cursor[Any]):
    connection: Connection

    def execute(self, *args: Any, **kwargs: Any) -> Self:
        deadline.check()
        conn = self.connection
        if prepare := conn._postponed:
            conn._postponed = None
            prepare()
        if not (conn.local_settings and conn.is_idle()):
            return super().execute(*args, **kwargs)
        if not conn.autocommit:
            super().execute(conn.local_settings)
            return super().execute(*args, **kwargs)
        with conn.transaction():
            return super().execute(*args, **kwargs)


def _statements(command: str, settings: dict[str, str]) -> str:
    return "; ".join(f"{command} {name} = {value}" for name, value in settings.items())


def _on_workers_too(settings: str) -> str:
    # For each SET LOCAL that runs while propagation is on, Citus sends the workers the whole string
    # that holds it. So one is enough, and `settings` may hold no other kind of statement.
    propagate = "SET LOCAL citus.propagate_set_commands"
    return f"{settings}; {propagate} = local; SET LOCAL jit = off; {propagate} = none"
