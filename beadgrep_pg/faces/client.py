"""A server, behind the same calls as the service. It needs no database driver."""

import json
import os
import socket
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any
from urllib.parse import urlsplit

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.search.events import Event
from beadgrep_pg.search.query import Query


class Client:
    def __init__(
        self, connect: Callable[[], HTTPConnection], name: str, base: str = "", token: str = ""
    ) -> None:
        self._connect = connect
        self._name = name
        self._base = base
        self._headers = {"Content-Type": "application/json"} | (
            {"Authorization": f"Bearer {token}"} if token else {}
        )

    @classmethod
    def at(cls, url: str) -> "Client":
        token = os.environ.get("BEAD_GREP_TOKEN", "").strip()
        if not (token.isascii() and token.isprintable()):
            raise BeadGrepError(
                "unauthenticated",
                "BEAD_GREP_TOKEN is not a token.",
                "Get one with `bead-vault token create`.",
            )
        try:
            parts = urlsplit(url)
            kind, host, port = (
                {"http": HTTPConnection, "https": HTTPSConnection}[parts.scheme],
                parts.hostname or "",
                parts.port,
            )
            if not host:
                raise ValueError(url)
        except (KeyError, ValueError):
            raise BeadGrepError(
                "invalid_argument",
                "The server's URL cannot be read.",
                "Write it as http://HOST:8750.",
            ) from None
        return cls(
            lambda: kind(host, port, timeout=10),
            parts.netloc.rpartition("@")[2],
            parts.path.rstrip("/"),
            token,
        )

    @classmethod
    def on(cls, connected: socket.socket) -> "Client":
        """For one call to the server at the other end of the private socket."""
        connection = HTTPConnection("localhost")
        connection.sock = connected
        return cls(lambda: connection, "the private socket")

    def grep(self, query: Query) -> dict[str, Any]:
        with self._post("grep", vars(query)) as response:
            return dict(json.load(response))

    def stream(
        self, query: Query, *, offsets: bool = False, max_files: int | None = None
    ) -> Generator[Event]:
        with self._post(
            "events", vars(query) | {"offsets": offsets, "max_files": max_files}
        ) as response:
            for line in response:
                for event in json.loads(line):
                    yield event
                    if event["type"] == "end":
                        return
            raise HTTPException("the reply ended early")

    def replace(
        self,
        query: Query,
        replace: str,
        *,
        on_diff: Callable[[dict[str, Any]], None] | None,
        **options: Any,
    ) -> dict[str, Any]:
        with self._post("replace", vars(query) | {"replace": replace} | options) as response:
            reply = dict(json.load(response))
        if on_diff:
            for entry in reply.get("diffs", ()):
                on_diff(entry)
        return reply

    @contextmanager
    def _post(self, route: str, body: dict[str, Any]) -> Iterator[HTTPResponse]:
        try:
            with closing(self._connect()) as connection:
                connection.request(
                    "POST", f"{self._base}/api/v1/{route}", json.dumps(body), self._headers
                )
                connection.sock.settimeout(
                    None
                )  # The server has its own limit, and a write has none.
                response = connection.getresponse()
                if response.status != 200:
                    raise self._error(response)
                yield response
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise BeadGrepError(
                "unavailable",
                f"No whole answer from the server at {self._name}: {cause}.",
                "Check the URL, and the server's log.",
            ) from None

    def _error(self, response: HTTPResponse) -> BeadGrepError:
        try:
            body = json.load(response)
            hint = (
                "Set BEAD_GREP_TOKEN to one from `bead-vault token create`."
                if response.status == 401
                else body.get("hint")
            )
            return BeadGrepError(body["code"], body["error"], hint, body.get("details"))
        except (ValueError, KeyError, TypeError, AttributeError):
            return BeadGrepError(
                "unavailable",
                f"The server at {self._name} answered {response.status}.",
                "Check that the URL is bead-grep's.",
            )
