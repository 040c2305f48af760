"""A server's admin routes, behind the calls that `bead-vault` makes of a service."""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any
from urllib.parse import quote, urlencode

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.cli.shared import only_there
from beadgrep_pg.faces.client import Client
from beadgrep_pg.uri import redact

# By the service's method: the verb, the route with its arguments' places, and the reply's field.
_PLAIN = {
    "remove_vault": "DELETE admin/vaults/{0}",
    "revoke": "DELETE admin/vaults/{1}/grants/{0}",
    "remove_user": "DELETE admin/users/{0}",
    "list_users": "GET admin/users users",
    "list_tokens": "GET admin/tokens tokens",
    "revoke_token": "DELETE admin/tokens/{0}",
    "new_hook_secret": "POST admin/vaults/{0}/hook secret",
    "audit": "GET admin/audit",
    "undo": "POST campaigns/{0}/undo",
}


class Remote:
    def __init__(self, url: str) -> None:
        self._client = Client.at(url)

    def __getattr__(self, method: str) -> Callable[..., Any]:
        if method not in _PLAIN:
            raise only_there()
        verb, route, *field = _PLAIN[method].split()

        def call(*names: str, **query: object) -> Any:
            reply = self._call(verb, route.format(*map(_quoted, names)), query)
            return reply[field[0]] if field else reply

        return call

    def add_vault(self, name: str, source: str, **given: object) -> Any:
        """As on the server, a name that is taken is not pointed elsewhere."""
        if any(v["name"] == name and v["source"] != redact(source) for v in self.vault_states()):
            cause = f"The vault {name} exists, with another source."
            raise BeadGrepError("conflict", cause, f"Change it with `set {name}`.")
        return self.set_vault(name, source=source, **given)

    def sync_vault(self, name: str, rebuild: bool) -> Any:
        if rebuild:
            raise only_there()
        return self.set_vault(name)

    def vault_names(self, automatic: bool = False) -> list[str]:
        return [vault["name"] for vault in self.vault_states()]

    def set_vault(self, name: str, **given: object) -> Any:
        """Unlike the route, it waits for the sync."""
        given = {key: value for key, value in given.items() if value is not None}
        state = self._client.call("PUT", f"admin/vaults/{_quoted(name)}", given)
        while state["state"] == "syncing":
            time.sleep(0.2)
            [state] = self.vault_states(name)
        if state["state"] == "failed":
            raise BeadGrepError("unavailable", state["reason"], "Mend that, and run it again.")
        return state

    def vault_states(self, name: str | None = None) -> Any:
        if name:
            return [self._call("GET", f"admin/vaults/{_quoted(name)}")]
        return self._call("GET", "admin/vaults")["vaults"]

    def grant(self, user: str, vault: str, role: str) -> None:
        route = f"admin/vaults/{_quoted(vault)}/grants/{_quoted(user)}"
        self._client.call("PUT", route, {"role": role})

    def create_token(self, expires: timedelta | None, **given: object) -> Any:
        given["expires"] = expires and expires.total_seconds()
        return self._client.call("POST", "admin/tokens", given)["token"]

    def campaign(self, campaign_id: str, start: int = 0) -> Any:
        return self._call("GET", f"campaigns/{_quoted(campaign_id)}", {"start": start})

    def campaigns(self, vault: str | None, limit: int) -> Any:
        return self._call("GET", "campaigns", {"vault": vault, "limit": limit})["campaigns"]

    def _call(self, verb: str, route: str, query: dict[str, object] | None = None) -> Any:
        asked = urlencode({key: value for key, value in (query or {}).items() if value is not None})
        return self._client.call(verb, f"{route}?{asked}" if asked else route)


def _quoted(name: str) -> str:
    return quote(name, safe="", errors="replace")
