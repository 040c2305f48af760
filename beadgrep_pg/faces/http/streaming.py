"""A streamed search, which holds the database for as long as the search takes and no longer."""

import asyncio
import os
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from beadgrep_pg.events import Event
from beadgrep_pg.faces.call_runner import CallRunner
from beadgrep_pg.service import Service

_CHUNK = 2**17
_HEADERS = [(b"content-type", b"application/x-ndjson")]


class Stream(Response):
    """Lines of JSON. An error before the first is an ordinary one; a later one aborts the reply.

    What the client has not yet read waits in a file, so a slow reader keeps no connection.
    """

    def __init__(
        self,
        request: Request,
        events: Callable[[Service], Generator[Event]],
        lines: Callable[[Iterable[Event]], Iterator[str]],
    ) -> None:
        super().__init__()
        self._runner: CallRunner = request.app.state.runner
        self._caller = request.state.caller
        self._dropped = request.state.dropped
        self._events = events
        self._lines = lines
        self._written = 0
        self._progressed = asyncio.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._runner.slot(self._caller):
            with tempfile.TemporaryFile() as spool:
                searching = asyncio.ensure_future(self._search(spool.fileno()))
                searching.add_done_callback(lambda _: self._progressed.set())
                try:
                    await self._send(spool.fileno(), searching, send)
                finally:
                    searching.cancel()
                    await asyncio.gather(searching, return_exceptions=True)

    async def _send(self, spool: int, searching: asyncio.Future[None], send: Send) -> None:
        sent, send_timeout = 0, self._runner.service.settings.timeout
        await self._progressed.wait()
        if not self._written:
            await searching
        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        while sent < self._written or not searching.done():
            self._progressed.clear()
            if chunk := os.pread(spool, min(self._written - sent, _CHUNK), sent):
                sent += len(chunk)
                async with asyncio.timeout(send_timeout):
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
            else:
                await self._progressed.wait()
        await searching
        await send({"type": "http.response.body", "body": b""})

    async def _search(self, spool: int) -> None:
        loop = asyncio.get_running_loop()

        # One thread does all of it. A search that gave up its turn between chunks would keep its
        # connection while it queued for the next, and a few users' streams would take the pool.
        def write_all(service: Service) -> None:
            with closing(self._events(service)) as events, open(spool, "wb", closefd=False) as file:
                unannounced = 0
                for line in self._lines(events):
                    unannounced += file.write(line.encode())
                    if unannounced > _CHUNK:
                        file.flush()
                        loop.call_soon_threadsafe(self._announce, unannounced)
                        unannounced = 0
            loop.call_soon_threadsafe(self._announce, unannounced)

        await self._runner.run(self._caller, write_all, self._dropped)

    def _announce(self, size: int) -> None:
        self._written += size
        self._progressed.set()
