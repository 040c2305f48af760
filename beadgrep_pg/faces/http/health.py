"""The health check, which must answer however busy the server's callers keep it."""

import threading

from starlette.requests import Request
from starlette.responses import Response

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.http.responses import as_json, failure
from beadgrep_pg.settings import Settings
from beadgrep_pg.store.database import Database


class HealthCheck:
    """It has a connection outside the pool. Checks take turns, so that it never opens a second."""

    def __init__(self, settings: Settings) -> None:
        self._database = Database(settings)
        self._turn = threading.Lock()

    def respond(self, _: Request) -> Response:
        try:
            with self._turn, self._database.connection() as conn:
                conn.execute("SELECT")
        except BeadGrepError:
            return failure(BeadGrepError("unavailable", "The database is not available."))
        return as_json({"status": "ok"})

    def close(self) -> None:
        self._database.close()
