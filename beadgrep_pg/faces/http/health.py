"""`/healthz` and `/metrics`, which must answer however busy the server's callers keep it."""

import threading

import prometheus_client
from starlette.requests import Request
from starlette.responses import Response

from beadgrep_pg.errors import BeadGrepError, DatabaseError
from beadgrep_pg.faces.http import metrics
from beadgrep_pg.faces.http.responses import as_json, failure
from beadgrep_pg.service import Service
from beadgrep_pg.settings import Settings


class HealthCheck:
    """Uses one connection of its own, outside the pool. A lock makes the checks share it."""

    def __init__(self, settings: Settings) -> None:
        self._service = Service(settings)
        self._turn = threading.Lock()

    def respond(self, _: Request) -> Response:
        try:
            with self._turn, self._service.database.connection() as conn:
                conn.execute("SELECT")
        except BeadGrepError:
            return failure(BeadGrepError("unavailable", "The database is not available."))
        return as_json({"status": "ok"})

    def metrics(self, request: Request) -> Response:
        """The guard leaves the token to this route, since checking it takes the database."""
        try:
            with self._turn:
                if not request.state.caller:
                    request.state.caller = self._service.authenticate(request.state.token)
                vaults = self._service.health()
        except DatabaseError:
            # The token could not be checked, so reveal no more than the public `/healthz` does.
            page = metrics.database_up(False)
        else:
            metrics.note_pool(request.app.state.runner.service)
            page = metrics.database_up(True) + metrics.page(vaults)
        return Response(page, media_type=prometheus_client.CONTENT_TYPE_LATEST)

    def close(self) -> None:
        self._service.close()
