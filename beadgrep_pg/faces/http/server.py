"""The server's sockets and processes."""

import os
import signal
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import uvicorn
from uvicorn.supervisors import Multiprocess

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces import rendezvous
from beadgrep_pg.faces.daemon.wire import attach
from beadgrep_pg.faces.http import logs
from beadgrep_pg.settings import Settings


@contextmanager
def listening(
    settings: Settings, host: str, port: int
) -> Iterator[tuple[list[socket.socket], str]]:
    """The public socket, the private one unless another server has it, and the public address."""
    with ExitStack() as stack:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            public = stack.enter_context(socket.create_server((host, port), family=family))
        except OSError as error:
            raise BeadGrepError(
                "unavailable",
                f"Cannot listen on {host}:{port}: {error.strerror}.",
                "Choose another --host or --port.",
            ) from None
        public.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sockets, path = [public], rendezvous.socket_path(settings)
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        path.parent.chmod(0o700)
        if other := rendezvous.connect(settings):
            other.close()
        else:
            path.unlink(missing_ok=True)
            private = stack.enter_context(socket.socket(socket.AF_UNIX))
            # Without it, the commands only take longer.
            with suppress(OSError):
                attach(private, "bind", str(path))
                private.listen()
                sockets.append(private)
                stack.callback(path.unlink, missing_ok=True)
        shown = f"[{host}]" if ":" in host else host
        yield sockets, f"http://{shown}:{public.getsockname()[1]}"


def run(sockets: list[socket.socket], workers: int) -> None:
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
            Multiprocess(config, sockets).run()
        else:
            # Uvicorn raises the signal again when it has stopped, which would skip our clean-up.
            signal.signal(signal.SIGTERM, lambda *_: None)
            uvicorn.Server(config).run(sockets)
