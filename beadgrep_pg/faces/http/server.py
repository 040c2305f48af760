"""The server's socket and processes."""

import os
import signal
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from uvicorn.supervisors import Multiprocess

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.http import logs


@contextmanager
def listening(host: str, port: int) -> Iterator[tuple[socket.socket, str]]:
    """A listening socket, and its URL."""
    is_ipv6 = ":" in host
    try:
        family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise BeadGrepError(
            "unavailable",
            f"Cannot listen on {host}:{port}: {error.strerror}.",
            "Choose another --host or --port.",
        ) from None
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url_host = f"[{host}]" if is_ipv6 else host
        yield listener, f"http://{url_host}:{listener.getsockname()[1]}"


def run(listener: socket.socket, workers: int) -> None:
    """Serve until SIGINT or SIGTERM."""
    with tempfile.TemporaryDirectory(prefix="bead-grep-metrics-") as shared:
        if workers > 1:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
        config = uvicorn.Config(
            "beadgrep_pg.faces.http.app:create_app",
            factory=True,
            workers=workers,
            log_config=logs.CONFIG,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            timeout_worker_healthcheck=60,
        )
        if workers > 1:
            Multiprocess(config, [listener]).run()
        else:
            # Uvicorn raises the signal again when it has stopped, which would skip our clean-up.
            signal.signal(signal.SIGTERM, lambda *_: None)
            uvicorn.Server(config).run([listener])
