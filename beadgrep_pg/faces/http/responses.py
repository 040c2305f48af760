"""Results and errors as HTTP responses."""

import json
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.events import Event
from beadgrep_pg.faces.gate import Gate
from beadgrep_pg.service import Service
from beadgrep_pg.store.database import Cancellation

STATUS = {
    "invalid_argument": 422,
    "invalid_regex": 422,
    "edit_failed": 422,
    "unauthenticated": 401,
    "permission_denied": 403,
    "not_found": 404,
    "conflict": 409,
    "bulk_too_large": 409,
    "too_large": 413,
    "timeout": 408,
    "busy": 429,
    "internal": 500,
    "unavailable": 503,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
_CHUNK = 2**17


def as_json(value: Any, status: int = 200) -> Response:
    body = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(
        errors="backslashreplace"
    )
    return Response(body, status, _HEADERS.get(status), "application/json")


def failure(error: BeadGrepError) -> Response:
    return as_json(error.body(), STATUS[error.code])


async def hung_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def answer(request: Request, work: Callable[[Service], Any]) -> Response:
    gate: Gate = request.app.state.gate
    return await gate.call(
        request.state.caller, lambda service: as_json(work(service)), request.state.dropped
    )


class Stream(Response):
    """Lines of JSON. An error before the first is an ordinary one; a later one aborts the reply."""

    def __init__(
        self,
        request: Request,
        events: Callable[[Service], Generator[Event]],
        lines: Callable[[Iterable[Event]], Iterator[str]],
    ) -> None:
        super().__init__()
        self._gate: Gate = request.app.state.gate
        self._caller = request.state.caller
        self._dropped = request.state.dropped
        self._events = events
        self._lines = lines

    def _chunks(self, service: Service) -> Generator[bytes]:
        with closing(self._events(service)) as events:
            chunk, size = [], 0
            for line in self._lines(events):
                chunk.append(line)
                size += len(line)
                if size > _CHUNK:
                    yield "".join(chunk).encode()
                    chunk, size = [], 0
        yield "".join(chunk).encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        gate, cancel = self._gate, Cancellation()
        chunks = self._chunks(gate.service.acting_as(self._caller, cancel))

        async def following() -> bytes | None:
            return await gate.step(lambda: next(chunks, None), self._caller, cancel, self._dropped)

        async with gate.slot(self._caller):
            try:
                chunk = await following()
                headers = [(b"content-type", b"application/x-ndjson")]
                await send({"type": "http.response.start", "status": 200, "headers": headers})
                while chunk is not None:
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
                    cancel.check()
                    chunk = await following()
            finally:
                await gate.in_thread(chunks.close)
        await send({"type": "http.response.body", "body": b""})
