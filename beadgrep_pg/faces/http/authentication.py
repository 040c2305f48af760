"""Who sent a request: by one of our tokens, by an issuer's access token, or by a session cookie."""

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from starlette.requests import Request

from beadgrep_pg.access.accounts import TOKEN_PREFIX, unauthenticated
from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.call_runner import CallRunner
from beadgrep_pg.faces.http.cookies import SESSION, public_url

if TYPE_CHECKING:
    from beadgrep_pg.access.issuer import Issuer

METADATA_PATH = "/.well-known/oauth-protected-resource"
_CHECK_THEIR_OWN_TOKEN = ("/api/v1/session", "/metrics")


async def caller_of(request: Request) -> Caller | None:
    """None for a route that checks the token itself, which it finds in the request's state."""
    runner: CallRunner = request.app.state.runner
    issuer: Issuer | None = request.app.state.issuer
    token = request.state.token = _bearer_token(request) or _session_token(request)
    if issuer and issuer.settings.audience and not token.startswith(TOKEN_PREFIX):
        if not (identity := await issuer.bearer_of(token)):
            raise unauthenticated()
        return await runner.in_thread(lambda: runner.service.authenticate_identity(identity))
    if request.scope["path"] in _CHECK_THEIR_OWN_TOKEN:
        return None
    return await runner.in_thread(lambda: runner.service.authenticate(token))


def challenge(request: Request) -> str:
    """The WWW-Authenticate header of a 401."""
    issuer: Issuer | None = request.app.state.issuer
    if not (issuer and issuer.settings.audience):
        return "Bearer"
    refusal = 'error="invalid_token", ' if _bearer_token(request) else ""
    return f'Bearer {refusal}resource_metadata="{public_url(request)}{METADATA_PATH}"'


def _bearer_token(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def _session_token(request: Request) -> str:
    has_sessions = request.app.state.issuer and request.scope["path"].startswith("/api/")
    if not (token := has_sessions and SESSION.read(request)):
        raise unauthenticated()
    if not _is_from_our_page(request):
        raise BeadGrepError(
            "permission_denied",
            f"A session works only from the page at {public_url(request)}.",
            "If that is not this page's address, the operator must set BEAD_GREP_PUBLIC_URL.",
        )
    return str(token)


def _is_from_our_page(request: Request) -> bool:
    """A browser sends the cookie for other pages of the same site too, as on another port. It
    names the sender's origin in every request but a plain GET, which changes nothing."""
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return False
    ours = urlsplit(public_url(request))
    origin = request.headers.get("origin")
    return origin == f"{ours.scheme}://{ours.netloc}" if origin else request.method == "GET"
