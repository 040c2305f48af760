"""Results and errors as HTTP responses."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.call_runner import CallRunner
from beadgrep_pg.faces.notice_json import with_notices
from beadgrep_pg.service import Service

STATUS = {
    "invalid_argument": 422,
    "invalid_regex": 422,
    "edit_failed": 422,
    "unauthenticated": 401,
    "permission_denied": 403,
    "not_found": 404,
    "conflict": 409,
    "would_break": 409,
    "bulk_too_large": 409,
    "too_large": 413,
    "timeout": 408,
    "busy": 429,
    "internal": 500,
    "unavailable": 503,
}
_HEADERS = {429: {"Retry-After": "1"}}


def as_json(value: Any, status: int = 200) -> Response:
    body = json.dumps(
        value,
        ensure_ascii=False,
        check_circular=False,
        separators=(",", ":"),
        default=datetime.isoformat,
    ).encode(errors="backslashreplace")
    return Response(body, status, _HEADERS.get(status), "application/json")


def failure(error: BeadGrepError) -> Response:
    response = as_json(with_notices(error.body()), STATUS[error.code])
    if seconds := (error.details or {}).get("retry_after"):
        response.headers["Retry-After"] = str(seconds)
    return response


async def hung_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def answer(request: Request, work: Callable[[Service], Any]) -> Response:
    """Run `work` in a thread as the request's caller, and send its reply as JSON."""
    runner: CallRunner = request.app.state.runner
    return await runner.call(
        request.state.caller,
        lambda service: as_json(with_notices(work(service))),
        request.state.dropped,
    )
