"""The client behind `--url`: the service's calls, made over HTTP. It needs no database driver."""

import json
import os
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import timedelta
from functools import partial
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any, cast
from urllib.parse import quote, urlencode, urlsplit

from beadgrep_pg import replies
from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.events import Event
from beadgrep_pg.faces.notice_json import restore_notices
from beadgrep_pg.notice_codes import Reason
from beadgrep_pg.options.query import Query
from beadgrep_pg.replies import Counts, Diff, Files, History, Hits, Replaced
from beadgrep_pg.uri import redact

_CONNECT_SECONDS = 10
_SYNC_POLL_SECONDS = 0.2
_MAX_LINKS = 10_000
_OnDiff = Callable[[Diff], None]


class Client:
    """Each public method stands in for the `Service` method of the same name."""

    def __init__(self, url: str) -> None:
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
            self._connect = partial(kind, host, parts.port, timeout=_CONNECT_SECONDS)
        except (KeyError, ValueError):
            remedy = "Write it as http://HOST:8750."
            raise invalid("The server's URL cannot be read.", remedy) from None
        self._name = parts.netloc.rpartition("@")[2]  # Without any password, for messages.
        self._base = parts.path.rstrip("/")
        self._headers = {"Content-Type": "application/json"}
        if token:
            self._headers["Authorization"] = f"Bearer {token}"

    # Searching and replacing

    def grep(self, query: Query) -> Hits | Counts | Files | History:
        with self._post("grep", query) as response:
            return cast(Hits | Counts | Files | History, restore_notices(json.load(response)))

    def stream(self, query: Query, *, offsets: bool, max_files: int | None) -> Generator[Event]:
        with self._post("events", query, offsets=offsets, max_files=max_files) as response:
            for line in response:
                for event in json.loads(line):
                    if event["type"] == "end":
                        yield restore_notices(event)
                        return
                    yield event
            raise HTTPException("the reply ended early")

    def batches(
        self, query: Query, *, separator: str | None, max_files: int | None
    ) -> Generator[Event]:
        """Batching is only an optimisation, and a server sends each file as its own events."""
        return self.stream(query, offsets=False, max_files=max_files)

    def replace(
        self, query: Query, new: str | None, /, *, on_diff: _OnDiff | None, **writing: Any
    ) -> Replaced:
        body = query.chosen() | {"replace": new, **writing}
        return cast(Replaced, self._write("replace", body, on_diff))

    def move(self, old: str, new: str, *, on_diff: _OnDiff | None, **given: Any) -> replies.Moved:
        return cast(replies.Moved, self._write("move", {"old": old, "new": new, **given}, on_diff))

    def _write(self, route: str, body: dict[str, Any], on_diff: _OnDiff | None) -> Any:
        """Send a write or its preview. With `on_diff`, this fetches every page of a preview and
        passes on each file's diff."""
        while True:
            reply = self._call("POST", route, body)
            if not (on_diff and reply.get("dry_run")):
                return reply
            hits = defaultdict(list)
            for hit in reply.get("hits", ()):
                hits[hit["path"]].append(hit)
            for entry in reply["diffs"]:
                on_diff(cast(Diff, {**entry, "hits": hits[entry["path"]]}))
            if "next_cursor" not in reply:
                return reply
            body["cursor"] = reply["next_cursor"]

    def check_campaign_text(self, text: str, **given: object) -> replies.CampaignPlan:
        return cast(replies.CampaignPlan, self._call("POST", "check", {"text": text, **given}))

    def links(self, vault: str, **asked: object) -> replies.Links:
        """Fetches every page."""
        reply: Any = self._call("GET", _route("links", vault=vault, limit=_MAX_LINKS, **asked))
        listing = "orphans" if "orphans" in reply else "links"
        while reply["truncated"]:
            earlier = reply[listing]
            route = _route("links", vault=vault, limit=_MAX_LINKS, offset=len(earlier), **asked)
            reply = self._call("GET", route)
            reply[listing] = earlier + reply[listing]
        return cast(replies.Links, reply)

    # The journal

    def campaigns(self, vault: str | None, *, limit: int) -> list[replies.Campaign]:
        reply = self._call("GET", _route("campaigns", vault=vault, limit=limit))
        return cast(replies.Campaigns, reply)["campaigns"]

    def campaign(self, campaign_id: str, *, start: int = 0) -> replies.CampaignDetail:
        reply = self._call("GET", _route("campaigns", campaign_id, start=start))
        return cast(replies.CampaignDetail, reply)

    def undo(self, campaign_id: str) -> replies.Outcome:
        return cast(replies.Outcome, self._call("POST", _route("campaigns", campaign_id, "undo")))

    # Vaults

    def add_vault(self, name: str, source: str, **settings: object) -> replies.VaultState:
        """Refuses a name that has another source, which the route would overwrite."""
        for vault in self.vault_states():
            if vault["name"] == name and vault["source"] != redact(source):
                cause = f"The vault {name} exists, with another source."
                raise BeadGrepError("conflict", cause, f"Change it with `set {name}`.")
        return self.set_vault(name, source=source, **settings)

    def set_vault(self, name: str, **settings: object) -> replies.VaultState:
        """Waits for the sync, which the route only starts."""
        body = {key: value for key, value in settings.items() if value is not None}
        state: replies.VaultState = self._call("PUT", _route("admin", "vaults", name), body)
        while state["state"] == "syncing":
            time.sleep(_SYNC_POLL_SECONDS)
            [state] = self.vault_states(name)
        if state["state"] == "failed":
            raise BeadGrepError("unavailable", str(state["reason"]), "Mend that, and run it again.")
        return state

    def sync_vault(self, name: str) -> replies.VaultState:
        return self.set_vault(name)

    def vault_states(self, name: str | None = None) -> list[replies.VaultState]:
        if name:
            return [self._call("GET", _route("admin", "vaults", name))]
        return cast(replies.VaultStates, self._call("GET", "admin/vaults"))["vaults"]

    def vault_names(self) -> list[str]:
        return [vault["name"] for vault in self.vault_states()]

    def remove_vault(self, name: str) -> None:
        self._call("DELETE", _route("admin", "vaults", name))

    def new_hook_secret(self, name: str) -> str:
        reply = self._call("POST", _route("admin", "vaults", name, "hook"))
        return cast(replies.Hook, reply)["secret"]

    # Users and tokens

    def grant(self, user: str, vault: str, role: str) -> None:
        self._call("PUT", _route("admin", "vaults", vault, "grants", user), {"role": role})

    def revoke(self, user: str, vault: str) -> None:
        self._call("DELETE", _route("admin", "vaults", vault, "grants", user))

    def list_users(self) -> list[replies.User]:
        return cast(replies.Users, self._call("GET", "admin/users"))["users"]

    def set_user(self, user: str, *, name: str | None, email: str | None) -> None:
        self._call("PUT", _route("admin", "users", user), {"name": name, "email": email})

    def remove_user(self, user: str) -> None:
        self._call("DELETE", _route("admin", "users", user))

    def create_token(self, user: str, *, expires: timedelta | None, **narrowing: object) -> str:
        body = {"user": user, "expires": expires and expires.total_seconds(), **narrowing}
        return cast(replies.NewToken, self._call("POST", "admin/tokens", body))["token"]

    def list_tokens(self) -> list[replies.Token]:
        return cast(replies.Tokens, self._call("GET", "admin/tokens"))["tokens"]

    def revoke_token(self, token_id: str) -> None:
        self._call("DELETE", _route("admin", "tokens", token_id))

    def audit(self, **filters: str | None) -> replies.Audit:
        return cast(replies.Audit, self._call("GET", _route("admin", "audit", **filters)))

    # Transport

    def _call(self, verb: str, route: str, body: object = None) -> Any:
        with self._request(verb, route, body) as response:
            return restore_notices(json.load(response))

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
            body = restore_notices(json.load(response))
            hint = body.get("hint")
            if response.status == 401:
                hint = "Set BEAD_GREP_TOKEN to a token from the operator."
            reason = next((known for known in Reason if known == body.get("reason")), None)
            return BeadGrepError(body["code"], body["error"], hint, body.get("details"), reason)
        except (ValueError, KeyError, TypeError, AttributeError):
            return BeadGrepError(
                "unavailable",
                f"The server at {self._name} answered {response.status}.",
                "Check that the URL is bead-grep's.",
            )


def _route(*segments: str, **parameters: object) -> str:
    """A path with each segment quoted, and a query string of the parameters that are not None."""
    path = "/".join(quote(segment, safe="", errors="replace") for segment in segments)
    query = urlencode({name: value for name, value in parameters.items() if value is not None})
    return f"{path}?{query}" if query else path
