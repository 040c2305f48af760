"""Middleware for every request: authentication, the body's size, security headers and logging."""

import re
import time
from functools import partial

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.call_runner import CallRunner
from beadgrep_pg.faces.http import metrics, sign_in
from beadgrep_pg.faces.http.authentication import caller_of, challenge
from beadgrep_pg.faces.http.logs import log, log_fault
from beadgrep_pg.faces.http.rate import Rate
from beadgrep_pg.faces.http.responses import STATUS, failure, hung_up

MAX_BODY_BYTES = 2**20
_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    b"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for "
    b"'script'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]
# The page asks for this, since a browser sends a request again by itself after a 408.
_NO_408 = "timeout-status=504"
_LOOPBACK = re.compile(r"http://(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?")
_SIGN_IN = {route.path for route in sign_in.ROUTES}
_PLAIN_ROUTES = {"/", "/healthz", "/metrics", "/mcp", "/mcp/", "/openapi.json", *_SIGN_IN}
_POLLED = ("GET /api/v1/admin/vaults", "GET /api/v1/admin/vaults/{name}")
"""The page and the command repeat these calls for as long as a vault is syncing."""
_POLL_AUDIT_SECONDS = 600
_HOOKS = "/api/v1/hooks/"
_OUTCOMES = {0: "dropped", 200: "ok", 303: "ok"} | {
    status: code for code, status in reversed(STATUS.items())
}


class Guard:
    def __init__(self, app: ASGIApp, runner: CallRunner) -> None:
        self._app = app
        self._runner = runner
        self._rate = Rate(runner.service.settings.rate)
        self._audited_polls: set[tuple[str | None, str]] = set()
        self._polls_since = time.monotonic()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, status, state = time.perf_counter(), 0, scope.setdefault("state", {})

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                if status == 408 and _NO_408 in Headers(scope=scope).get("prefer", ""):
                    message["status"] = 504
                cache = b"cache-control", b"no-cache" if _is_public(scope["path"]) else b"no-store"
                message["headers"] = [*message.get("headers", ()), *_HEADERS, cache]
                if status == 401:
                    header = b"www-authenticate", challenge(Request(scope)).encode()
                    message["headers"].append(header)
            await send(message)

        try:
            if scope["path"].startswith("/mcp"):
                self._check_origin(Headers(scope=scope))
            if scope["path"].startswith(_HOOKS):
                state["caller"] = Caller()
            elif not (_is_public(scope["path"]) or scope["path"] in _SIGN_IN):
                caller = state["caller"] = await caller_of(Request(scope))
                if caller and caller.user and not caller.administers:
                    self._rate.spend(caller.user)
            # In HTTP a missing Accept header accepts anything, but the MCP SDK refuses it.
            if "accept" not in Headers(scope=scope):
                scope["headers"] = [*scope["headers"], (b"accept", b"application/json")]
            receive = await _read_body(scope, receive)
            state["dropped"] = partial(hung_up, receive)
            await self._app(scope, receive, sending)
        except Exception as error:
            if (
                status
                or getattr(error, "code", None) == "internal"
                or not isinstance(error, BeadGrepError)
            ):
                log_fault(error)
            # Once the reply has begun, leaving it unfinished makes the server drop the connection.
            if not status:
                if not isinstance(error, BeadGrepError):
                    error = BeadGrepError("internal", "The server failed. Its log says where.")
                await failure(error)(scope, receive, sending)
        finally:
            plain_route = scope["path"] if scope["path"] in _PLAIN_ROUTES else "other"
            route = getattr(scope.get("route"), "path_format", None) or plain_route
            seconds, user = time.perf_counter() - began, getattr(state.get("caller"), "user", None)
            metrics.REQUESTS.labels(route, status).inc()
            metrics.SECONDS.labels(route).observe(seconds)
            self._audit(scope, route, status, seconds)
            fields = {"method": scope["method"], "route": route, "status": status}
            log.info(
                "request", extra={"fields": fields | {"ms": round(seconds * 1000, 1), "user": user}}
            )

    def _audit(self, scope: Scope, route: str, status: int, seconds: float) -> None:
        """Record the call in the audit log. Unauthenticated ones are left out, since anyone could
        fill the log with them."""
        state = scope["state"]
        caller = state.get("caller")
        if not caller or not (caller.user or (caller.trail.vaults and not caller.owns_all)):
            return
        outcome = state.get("outcome") or _OUTCOMES.get(status, str(status))
        action = state.get("tool") or f"{scope['method']} {route}"
        if action in _POLLED and outcome == "ok" and self._is_repeated(caller, scope["path"]):
            return
        if "tool" in state or scope["path"].startswith(("/api/", "/auth/")):
            self._runner.service.audit_log.add(caller, action, outcome, seconds)

    def _is_repeated(self, caller: Caller, path: str) -> bool:
        if time.monotonic() > self._polls_since + _POLL_AUDIT_SECONDS:
            self._audited_polls, self._polls_since = set(), time.monotonic()
        is_repeated = (caller.token_id, path) in self._audited_polls
        self._audited_polls.add((caller.token_id, path))
        return is_repeated

    def _check_origin(self, headers: Headers) -> None:
        """Check the Origin header, as MCP requires. Matching the Host header is not enough, since a
        DNS rebinding attack does that too, so only a loopback address counts as our own."""
        origin, allowed = headers.get("origin"), self._runner.service.settings.cors_origins
        is_own = _LOOPBACK.fullmatch(origin or "") and origin == f"http://{headers.get('host')}"
        if origin is not None and not (is_own or origin in allowed or "*" in allowed):
            remedy = "The operator can allow it with --cors-origin."
            raise BeadGrepError(
                "permission_denied", "Pages of that origin may not call MCP.", remedy
            )


def _is_public(path: str) -> bool:
    return path in ("/", "/healthz") or path.startswith("/static/")


async def _read_body(scope: Scope, receive: Receive) -> Receive:
    """Read the body, refusing a large one before it is all here."""
    body, more = b"", True
    declared = Headers(scope=scope).get("content-length", "0")
    while more:
        message = await receive() if int(declared) <= MAX_BODY_BYTES else {}
        body, more = body + message.get("body", b""), message.get("more_body", False)
        if max(len(body), int(declared)) > MAX_BODY_BYTES:
            raise BeadGrepError(
                "too_large", "The request's body is over 1 MiB.", "Send less at a time."
            )
    pending = [
        message if message["type"] == "http.disconnect" else {"type": "http.request", "body": body}
    ]

    async def replay() -> Message:
        return pending.pop() if pending else await receive()

    return replay
