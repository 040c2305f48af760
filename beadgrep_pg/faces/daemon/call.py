"""One command's connection, as the daemon sees it."""

import io
import select
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from beadgrep_pg.faces.daemon import wire

_FRAME_BYTES = 2**16


class Call:
    def __init__(self, sock: socket.socket) -> None:
        self.sock = sock
        self.has_printed = self.is_dropped = False
        self.on_drop: Callable[[], None] | None = None
        self._sending = threading.Lock()

    def receive(self) -> tuple[int, bytes]:
        head = self.sock.recv(wire.HEAD, socket.MSG_WAITALL)
        size = int.from_bytes(head[1:])
        return head[0], self.sock.recv(size, socket.MSG_WAITALL) if size else b""

    def send(self, kind: int, data: bytes = b"") -> None:
        """Blocks while the client is not reading, as when its output goes to a pager."""
        self.has_printed |= kind == wire.OUT
        with self._sending:
            self.sock.sendall(wire.frame(kind, data))

    def show_alive(self) -> None:
        """Send a heartbeat, unless that would block: the client then has unread frames anyway."""
        if self._sending.acquire(blocking=False):
            with suppress(OSError, ValueError):
                room = select.poll()
                room.register(self.sock, select.POLLOUT)
                if room.poll(0):
                    self.sock.sendall(wire.frame(wire.ALIVE))
            self._sending.release()

    def drop(self) -> None:
        """The command has gone, as on Ctrl-C."""
        self.is_dropped = True
        if on_drop := self.on_drop:
            on_drop()

    def close(self) -> None:
        with self._sending:
            self.on_drop = None
            self.sock.close()

    def stream(self, kind: int, is_terminal: bool, errors: str) -> io.TextIOWrapper:
        """The command's stdout or stderr."""
        buffered = io.BufferedWriter(_Frames(self, kind, is_terminal), _FRAME_BYTES)
        by_line = is_terminal or kind == wire.ERR
        return io.TextIOWrapper(buffered, "utf-8", errors, "\n", line_buffering=by_line)


class _Frames(io.RawIOBase):
    def __init__(self, call: Call, kind: int, is_terminal: bool) -> None:
        self._call, self._kind, self._is_terminal = call, kind, is_terminal

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._is_terminal

    def write(self, data: Any) -> int:
        some = bytes(data[:_FRAME_BYTES])
        self._call.send(self._kind, some)
        return len(some)
