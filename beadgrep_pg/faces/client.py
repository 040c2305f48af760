"""A server, behind the same calls as the service. It needs no database driver."""

import json
import os
import socket
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any, cast
from urllib.parse import urlsplit

from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.events import Event
from beadgrep_pg.faces.rendezvous import RELEASE, TIMEOUT, release
from beadgrep_pg.options.query import Query
from beadgrep_pg.replies import Counts, Diff, Files, History, Hits, Replaced


class Client:
    """It sends only the options that are set, so an older server serves all that it knows."""

    def __init__(
        self, connect: Callable[[], HTTPConnection], name: str, base: str, headers: dict[str, str]
    ) -> None:
        self._connect = connect
        self._name = name
        self._base = base
        self._headers = {"Content-Type": "application/json"} | headers

    @classmethod
    def at(cls, url: str) -> "Client":
        token = os.environ.get("BEAD_GREP_TOKEN", "").strip()
        if not (token.isascii() and token.isprintable()):
            raise BeadGrepError(
                "unauthenticated",
                "BEAD_GREP_TOKEN is not a token.",
                "Ask the operator for one.",
            )
        try:
            parts = urlsplit(url)
            kind = {"http": HTTPConnection, "https": HTTPSConnection}[parts.scheme]
            if not (host := parts.hostname):
                raise ValueError(url)
            connect = partial(kind, host, parts.port, timeout=10)
        except (KeyError, ValueError):
            remedy = "Write it as http://HOST:8750."
            raise invalid("The server's URL cannot be read.", remedy) from None
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return cls(connect, parts.netloc.rpartition("@")[2], parts.path.rstrip("/"), headers)

    @classmethod
    def on(cls, connected: socket.socket, timeout: float) -> "Client":
        """For one call to the server at the other end of the private socket."""
        connection = HTTPConnection("localhost")
        connection.sock = connected
        return cls(lambda: connection, "the private socket", "", {TIMEOUT: str(timeout)})

    def grep(self, query: Query) -> Hits | Counts | Files | History:
        with self._post("grep", query) as response:
            return cast(Hits | Counts | Files | History, json.load(response))

    def stream(self, query: Query, *, offsets: bool, max_files: int | None) -> Generator[Event]:
        with self._post("events", query, offsets=offsets, max_files=max_files) as response:
            for line in response:
                for event in json.loads(line):
                    yield event
                    if event["type"] == "end":
                        return
            raise HTTPException("the reply ended early")

    def batches(
        self, query: Query, *, separator: str | None, max_files: int | None
    ) -> Generator[Event]:
        """A server sends every file by itself, which is always allowed."""
        return self.stream(query, offsets=False, max_files=max_files)

    def replace(
        self, query: Query, new: str, /, *, on_diff: Callable[[Diff], None] | None, **writing: Any
    ) -> Replaced:
        while True:
            with self._post("replace", query, replace=new, **writing) as response:
                reply: Replaced = json.load(response)
            if not (on_diff and reply.get("dry_run")):
                return reply
            hits = defaultdict(list)
            for hit in reply.get("hits", ()):
                hits[hit["path"]].append(hit)
            for entry in reply["diffs"]:
                on_diff({**entry, "hits": hits[entry["path"]]})
            if "next_cursor" not in reply:
                return reply
            writing["cursor"] = reply["next_cursor"]

    def call(self, verb: str, route: str, given: object = None) -> Any:
        with self._request(verb, route, given) as response:
            return json.load(response)

    def _post(
        self, route: str, query: Query, **more: object
    ) -> AbstractContextManager[HTTPResponse]:
        return self._request("POST", route, query.chosen() | more)

    @contextmanager
    def _request(self, verb: str, route: str, given: object) -> Iterator[HTTPResponse]:
        body = None if given is None else json.dumps(given)
        try:
            with closing(self._connect()) as connection:
                connection.request(verb, f"{self._base}/api/v1/{route}", body, self._headers)
                connection.sock.settimeout(None)  # The server has its own limit.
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
            hint = body.get("hint")
            if response.status == 401:
                hint = "Set BEAD_GREP_TOKEN to a token from the operator."
            elif "no such argument" in body["error"] and response.getheader(RELEASE) != release():
                hint = "The server runs another release: upgrade it, or leave that option out."
            return BeadGrepError(body["code"], body["error"], hint, body.get("details"))
        except (ValueError, KeyError, TypeError, AttributeError):
            return BeadGrepError(
                "unavailable",
                f"The server at {self._name} answered {response.status}.",
                "Check that the URL is bead-grep's.",
            )
