"""The cookies of a sign-in, and the address at which browsers reach this server."""

from typing import Literal, NamedTuple
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response


def public_url(request: Request) -> str:
    """The server's URL as a browser sees it, with no slash at its end. Behind a proxy, only the
    operator's setting can say what it is."""
    configured: str | None = request.app.state.runner.service.settings.public_url
    return configured or f"http://{quote(request.headers.get('host', 'localhost'), safe=':[]')}"


class Cookie(NamedTuple):
    """Scripts can read none of these."""

    name: str
    same_site: Literal["lax", "strict"]

    def read(self, request: Request) -> str | None:
        return request.cookies.get(self._name(request))

    def write(self, request: Request, response: Response, value: str, seconds: int) -> None:
        response.set_cookie(
            self._name(request),
            value,
            max_age=seconds,
            secure=_is_https(request),
            httponly=True,
            samesite=self.same_site,
        )

    def delete(self, request: Request, response: Response) -> None:
        if self.read(request) is not None:
            self.write(request, response, "", 0)

    def _name(self, request: Request) -> str:
        # A browser lets no other host of the same domain set a cookie that has this prefix.
        return f"__Host-{self.name}" if _is_https(request) else self.name


SESSION = Cookie("bead-grep-session", "strict")
ATTEMPT = Cookie("bead-grep-sign-in", "lax")
"""The secrets of a sign-in under way. It is lax, since the browser comes back from another site."""
FAILURE = Cookie("bead-grep-sign-in-failure", "strict")
"""Why the last sign-in failed. In the address, anyone could make the page show their own words."""


def _is_https(request: Request) -> bool:
    return public_url(request).startswith("https:")
