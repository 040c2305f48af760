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
_MOST_WAITING = 100_000


class AuditLog:
    """Rows wait in memory for `flush`, so that no search pays for a write."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._waiting: list[AuditRow] = []
        self._flushing = threading.Lock()

    def add(self, caller: Caller, action: str, outcome: str, seconds: float) -> None:
        pattern = caller.trail.pattern if self._runtime.settings.audit_patterns else None
        if len(self._waiting) < _MOST_WAITING:  # Only a database that is down lets them pile up.
            self._waiting.append(
                {
                    "at": datetime.now(UTC).isoformat(timespec="milliseconds"),
                    "user": caller.user,
                    "token_id": caller.token_id,
                    "action": action,
                    "vaults": sorted(caller.trail.vaults),
                    "outcome": outcome,
                    "ms": round(seconds * 1000, 1),
                    "pattern": pattern and pattern[:1000],
                }
            )

    def flush(self) -> None:
        with self._flushing:
            if some := self._waiting[:]:
                with self._runtime.connection() as conn:
                    conn.execute(queries("tenants")["record"], [json.dumps(some)])
                del self._waiting[: len(some)]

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
    ) -> Audit:
        caller.must("administers")
        if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 18):
            raise invalid("The cursor is not one of the log.", "Pass a reply's next_cursor.")
        asked: dict[str, Any] = {"before": int(cursor or 2**62), "limit": PAGE + 1}
        asked |= {"user": user and require_text("user", user), "since": since and _time(since)}
        asked["vault"] = vault and require_text("vault", vault)
        asked = {key: value if value != "" else None for key, value in asked.items()}
        self.flush()
        with self._runtime.connection() as conn:
            cursor_of_dicts = conn.cursor(row_factory=dict_row)
            rows: list[Any] = cursor_of_dicts.execute(
                queries("tenants")["audit"], asked, prepare=False
            ).fetchall()
        ids = [row.pop("id") for row in rows]
        for row in rows:
            row["at"] = row["at"].astimezone(UTC).isoformat(timespec="milliseconds")
        more = str(ids[PAGE - 1]) if len(rows) > PAGE else None
        return {"audit": rows[:PAGE], "next_cursor": more}


def _time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        remedy = "Write it as 2024-03-01 or 2024-03-01T09:30:00Z."
        raise invalid(f"{text[:40]!r} is not a time.", remedy) from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
