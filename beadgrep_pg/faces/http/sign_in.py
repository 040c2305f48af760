"""Signing in through an OpenID Connect issuer: the page's code flow, and what MCP clients read."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import wraps
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from beadgrep_pg.errors import BeadGrepError, invalid, not_found
from beadgrep_pg.faces.http.authentication import METADATA_PATH
from beadgrep_pg.faces.http.cookies import ATTEMPT, FAILURE, SESSION, public_url
from beadgrep_pg.faces.http.responses import as_json

if TYPE_CHECKING:
    from beadgrep_pg.access.issuer import Issuer

_Endpoint = Callable[[Request], Awaitable[Response]]
_ATTEMPT_SECONDS = 900
_MAX_QUERY_CHARS = 2000  # A cookie may have 4,096 bytes.


async def _methods(request: Request) -> Response:
    """Tells the page whether to offer the issuer, and whether this browser has a session."""
    oidc = request.app.state.runner.service.settings.oidc
    issuer = urlsplit(oidc.issuer).hostname if oidc and oidc.client_id else None
    has_session = bool(issuer and SESSION.read(request))
    failure = unquote(FAILURE.read(request) or "") or None
    response = as_json({"issuer": issuer, "has_session": has_session, "failure": failure})
    FAILURE.delete(request, response)
    return response


def _failing_to_the_page(endpoint: _Endpoint) -> _Endpoint:
    """A person reads this route's errors, so they end at the page's form, and not in JSON."""

    @wraps(endpoint)
    async def respond(request: Request) -> Response:
        try:
            return await endpoint(request)
        except BeadGrepError as error:
            response = RedirectResponse(f"{public_url(request)}/", 303)
            FAILURE.write(request, response, quote(f"{error.message} {error.hint or ''}"[:400]), 60)
            return response

    return respond


@_failing_to_the_page
async def _login(request: Request) -> Response:
    """Send the browser to the issuer. The query string is the view to come back to."""
    issuer = _page_issuer(request)
    from beadgrep_pg.access.issuer import Attempt

    attempt, view = Attempt.new(), quote(request.url.query, safe="")
    url = await issuer.authorization_url(attempt, _redirect_uri(request))
    response = RedirectResponse(url, 303)
    kept = "|".join([*attempt, view if len(view) < _MAX_QUERY_CHARS else ""])
    ATTEMPT.write(request, response, kept, _ATTEMPT_SECONDS)
    return response


@_failing_to_the_page
async def _callback(request: Request) -> Response:
    issuer, runner = _page_issuer(request), request.app.state.runner
    from beadgrep_pg.access.issuer import Attempt

    *kept, view = (ATTEMPT.read(request) or "").split("|")
    given = request.query_params
    # The state ties this reply to the browser that began the sign-in. Without it, someone could
    # sign a victim in to an account of their own by sending a link.
    is_ours = len(kept) == len(Attempt._fields) and secrets.compare_digest(
        kept[0].encode(), given.get("state", "").encode()
    )
    if not is_ours:
        raise invalid("This sign-in has expired, or began in another browser.", "Sign in again.")
    if "code" not in given:
        said = given.get("error_description") or given.get("error", "")
        raise BeadGrepError("permission_denied", f"The issuer did not sign you in: {said[:300]}")
    identity = await issuer.signed_in(Attempt(*kept), _redirect_uri(request), given["code"])
    token = await runner.in_thread(lambda: runner.service.open_session(identity))
    request.state.caller = await runner.in_thread(lambda: runner.service.authenticate(token))
    response = RedirectResponse(f"{public_url(request)}/{view and '?'}{unquote(view)}", 303)
    SESSION.write(request, response, token, int(issuer.settings.session.total_seconds()))
    ATTEMPT.delete(request, response)
    return response


async def _resource_metadata(request: Request) -> Response:
    """The protected resource's metadata of RFC 9728, which leads an MCP client to the issuer."""
    issuer: Issuer | None = request.app.state.issuer
    if not (issuer and (audience := issuer.settings.audience)):
        raise not_found("This server takes no issuer's tokens.", "Ask the operator for a token.")
    # A client asks the issuer for a token for `resource`, which many make the token's audience.
    site = public_url(request)
    metadata = {
        "resource": audience if audience.rstrip("/") in (site, f"{site}/mcp") else f"{site}/mcp",
        "resource_name": "bead-grep",
        "authorization_servers": [issuer.settings.issuer],
        "bearer_methods_supported": ["header"],
    }
    with suppress(BeadGrepError):
        metadata["scopes_supported"] = await issuer.scopes()
    return as_json(metadata)


def _page_issuer(request: Request) -> "Issuer":
    issuer: Issuer | None = request.app.state.issuer
    if not (issuer and issuer.settings.client_id):
        raise not_found("This server has no issuer to sign in with.", "Sign in with a token.")
    return issuer


def _redirect_uri(request: Request) -> str:
    return f"{public_url(request)}/auth/callback"


ROUTES = [
    Route("/auth/methods", _methods),
    Route("/auth/login", _login),
    Route("/auth/callback", _callback),
    Route(METADATA_PATH, _resource_metadata),
    Route(f"{METADATA_PATH}/mcp", _resource_metadata),
]
"""These need no token."""
