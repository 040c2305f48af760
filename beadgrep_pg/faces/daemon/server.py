"""The daemon's life: taking calls, showing that it is alive, and knowing when to end."""

import gc
import marshal
import os
import select
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from beadgrep_pg.faces.daemon import wire
from beadgrep_pg.faces.daemon.call import Call

if TYPE_CHECKING:
    from beadgrep_pg.faces.daemon.worker import CommandWorker

_TICK_SECONDS = 0.5
_FIRST_IDLE_SECONDS = 60.0


def main() -> None:
    gc.set_threshold(100_000)
    Daemon(socket.socket(fileno=int(sys.argv[1])), sys.argv[2]).serve()
    os._exit(0)


class Daemon:
    def __init__(self, listener: socket.socket, path: str) -> None:
        self._listener, self._path = listener, path
        listener.set_inheritable(False)
        files = Path(__file__).parents[2].rglob("*")
        self._code = [str(file) for file in files if file.suffix in (".py", ".sql")]
        self._installed, self._identity = self._code_stamps(), self._socket_identity()
        self._calls: dict[int, Call] = {}
        self._stoppers: list[socket.socket] = []
        self._lock = threading.Lock()
        self._worker: CommandWorker | None = None
        self._ends_at = time.monotonic() + _FIRST_IDLE_SECONDS
        self._is_draining = self._is_stopping = False

    def serve(self) -> None:
        signal.signal(signal.SIGTERM, lambda *_: setattr(self, "_is_stopping", True))
        ticked = time.monotonic()
        while not self._is_stopping and (self._calls or not self._is_draining):
            poller, calls = select.poll(), dict(self._calls)
            poller.register(self._listener, select.POLLIN)
            for descriptor in (number for number, call in calls.items() if not call.is_dropped):
                poller.register(descriptor, 0)  # A hang-up is always reported.
            wait_ms = _TICK_SECONDS * (100 if self._is_draining else 1000)
            for descriptor, _ in poller.poll(wait_ms):
                if descriptor in calls:
                    calls[descriptor].drop()
                else:
                    self._accept()
            if time.monotonic() - ticked >= _TICK_SECONDS:
                ticked = time.monotonic()
                self._tick()
        self._stop_accepting()
        if self._worker:
            self._worker.close(self._is_stopping or not os.path.isdir(wire.folder()))

    def _accept(self) -> None:
        with suppress(OSError):
            sock = self._listener.accept()[0]
            if not wire.is_own(sock):
                return sock.close()
            call = self._calls[sock.fileno()] = Call(sock)
            threading.Thread(target=self._answer, args=(call,), daemon=True).start()

    def _tick(self) -> None:
        for call in list(self._calls.values()):
            call.show_alive()
        is_busy = bool(self._calls) or bool(self._worker and self._worker.tend())
        is_socket_replaced = not self._identity or self._socket_identity() != self._identity
        if is_socket_replaced or (not is_busy and time.monotonic() > self._ends_at):
            self._stop_accepting()

    def _answer(self, call: Call) -> None:
        descriptor, ending, code = call.sock.fileno(), wire.LOCAL, 0
        try:
            kind, request = call.receive()
            if kind == wire.STOP:
                self._stoppers.append(call.sock.dup())  # Its closing tells them we have exited.
                self._is_stopping = True
            elif self._is_draining or self._code_stamps() != self._installed:
                self._stop_accepting()
                ending = wire.STALE
            else:
                worker = self._loaded()
                code, idle = worker.run(call, kind, *marshal.loads(request))
                ending, self._ends_at = wire.EXIT, time.monotonic() + idle
        except Exception:
            # The client then runs the command itself, and reports any error. If output has been
            # sent, hang up with no final frame instead: the client reports an incomplete search.
            ending = wire.ALIVE if call.has_printed else wire.LOCAL
        finally:
            with suppress(OSError):
                call.send(ending, code.to_bytes(1) if ending == wire.EXIT else b"")
            del self._calls[descriptor]
            call.close()

    def _loaded(self) -> "CommandWorker":
        with self._lock:
            if not self._worker:
                # Imported late, in a thread, so that the main loop can send heartbeats meanwhile.
                from beadgrep_pg.faces.daemon.worker import CommandWorker

                self._worker = CommandWorker()
                gc.freeze()
            return self._worker

    def _stop_accepting(self) -> None:
        """Take no new calls. Those that are running may finish."""
        self._is_draining = True
        if self._socket_identity() == self._identity:
            with suppress(OSError):
                os.unlink(self._path)

    def _socket_identity(self) -> tuple[int, int] | None:
        with suppress(OSError):
            stat = os.stat(self._path)
            return stat.st_ino, stat.st_mtime_ns
        return None

    def _code_stamps(self) -> list[int] | None:
        """The change times of our source files, to notice an upgrade or a `git pull`."""
        with suppress(OSError):
            return [os.stat(file).st_ctime_ns for file in self._code]
        return None
