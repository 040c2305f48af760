"""The audit log: who called what over the network."""

import json
import threading
from datetime import UTC, datetime
from typing import Any

from psycopg.rows import dict_row

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import invalid, require_text
from beadgrep_pg.replies import Audit, AuditRow
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.store.queries import queries

PAGE = 200
# Rows pile up only while the database is down. Past this many, new ones are dropped.
_MAX_QUEUED = 100_000


class AuditLog:
    """Rows wait in memory for `flush`, so that no search pays for a write."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._queue: list[AuditRow] = []
        self._flushing = threading.Lock()

    def add(self, caller: Caller, action: str, outcome: str, seconds: float) -> None:
        pattern = caller.trail.pattern if self._runtime.settings.audit_patterns else None
        if len(self._queue) < _MAX_QUEUED:
            self._queue.append(
                {
                    "at": datetime.now(UTC).isoformat(timespec="milliseconds"),
                    "user": caller.user,
                    "token_id": caller.token_id,
                    "action": action,
                    "vaults": sorted(caller.trail.vaults),
                    "outcome": outcome,
                    "ms": round(seconds * 1000, 1),
                    "pattern": pattern and pattern[:1000],
                    "details": (outcome == "ok" and caller.trail.details) or None,
                }
            )

    def flush(self) -> None:
        with self._flushing:
            if rows := self._queue[:]:
                with self._runtime.connection() as conn:
                    conn.execute(queries("tenants")["record"], [json.dumps(rows)])
                del self._queue[: len(rows)]  # Other threads may have added more meanwhile.

    def forget_old(self) -> None:
        with self._runtime.connection() as conn:
            conn.execute(queries("tenants")["forget_audit"], [self._runtime.settings.audit_days])

    def read(
        self,
        caller: Caller,
        user: str | None,
        vault: str | None,
        since: str | None,
        cursor: str | None,
        admin_changes: bool,
    ) -> Audit:
        caller.must("administers")
        if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 18):
            raise invalid(
                "The cursor did not come from the audit log.", "Pass a reply's next_cursor."
            )
        parameters = {
            "before": int(cursor or 2**62),
            "limit": PAGE + 1,  # The extra row shows whether another page follows.
            "user": require_text("user", user) if user else None,
            "vault": require_text("vault", vault) if vault else None,
            "admin_changes": admin_changes,
            "since": _parse_time(since) if since else None,
        }
        self.flush()
        with self._runtime.connection() as conn:
            cursor_of_dicts = conn.cursor(row_factory=dict_row)
            rows: list[Any] = cursor_of_dicts.execute(
                queries("tenants")["audit"], parameters, prepare=False
            ).fetchall()
        ids = [row.pop("id") for row in rows]
        for row in rows:
            row["at"] = row["at"].astimezone(UTC).isoformat(timespec="milliseconds")
        next_cursor = str(ids[PAGE - 1]) if len(rows) > PAGE else None
        return {"audit": rows[:PAGE], "next_cursor": next_cursor}


def _parse_time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        remedy = "Write it as 2024-03-01 or 2024-03-01T09:30:00Z."
        raise invalid(f"{text[:40]!r} is not a time.", remedy) from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
