"""One worker's application: routes, MCP, the page, and polling."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import FileResponse
from starlette.routing import Route
from starlette.staticfiles import StaticFiles

from beadgrep_pg.errors import BeadGrepError, not_found
from beadgrep_pg.faces.arguments import bad_arguments
from beadgrep_pg.faces.call_runner import CallRunner
from beadgrep_pg.faces.http import admin, metrics, sign_in
from beadgrep_pg.faces.http.background_tasks import BackgroundTasks
from beadgrep_pg.faces.http.descriptions import DescribedApp
from beadgrep_pg.faces.http.guard import Guard
from beadgrep_pg.faces.http.health import HealthCheck
from beadgrep_pg.faces.http.responses import failure
from beadgrep_pg.faces.http.routes import router
from beadgrep_pg.faces.mcp import server as mcp
from beadgrep_pg.service import Service
from beadgrep_pg.settings import Settings

_WEB = Path(__file__).parent.parent / "web"


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or Settings()
    runner = CallRunner(
        Service(settings, pool_size=settings.pool_size, watch=True), metrics.WAITS.observe
    )
    health = HealthCheck(settings)
    sessions = StreamableHTTPSessionManager(mcp.build(runner), json_response=True, stateless=True)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        tasks = BackgroundTasks(runner.service)
        # A quick call needs the GIL back after each SQL statement, and by default would wait 5 ms
        # each time while a large reply is being built.
        sys.setswitchinterval(0.0002)
        gc.freeze()
        gc.set_threshold(20_000)  # A reply's many objects hold no cycles, and soon go.
        tasks.start()
        async with sessions.run():
            yield
        tasks.stop()
        runner.close()
        health.close()

    app = DescribedApp(
        title="bead-grep",
        version=version("bead-grep"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.runner = runner
    app.state.issuer = None
    if settings.oidc:
        from beadgrep_pg.access.issuer import Issuer

        app.state.issuer = Issuer(settings.oidc)
    # `include_router` would build every route's models again, at the first request.
    app.router.routes.extend([*router.routes, *admin.router.routes, *admin.hooks.routes])
    for path in ("/mcp", "/mcp/"):
        app.router.routes.append(Route(path, StreamableHTTPASGIApp(sessions), methods=["POST"]))
    app.router.routes.extend(sign_in.ROUTES)
    app.router.add_route("/healthz", health.respond, include_in_schema=False)
    app.router.add_route("/metrics", health.metrics, include_in_schema=False)
    app.router.add_route("/", _page, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=_WEB))
    app.add_exception_handler(RequestValidationError, _refused)
    app.add_exception_handler(HTTPException, _refused)
    app.add_middleware(Guard, runner=runner)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST", "PUT", "DELETE"],
            allow_headers=["*"],
            expose_headers=["WWW-Authenticate"],
        )
    return app


async def _page(request: Request) -> Response:
    return FileResponse(_WEB / "index.html")


async def _refused(request: Request, error: Any) -> Response:
    if isinstance(error, RequestValidationError):
        return failure(bad_arguments(error.errors()))
    if error.status_code == 404:
        return failure(not_found("There is no such route.", "See /openapi.json."))
    refusal = BeadGrepError("invalid_argument", f"{error.detail}.", "See /openapi.json.")
    response = failure(refusal)
    if error.status_code == 405:
        response.status_code = 405
    response.headers.update(error.headers or {})
    return response
