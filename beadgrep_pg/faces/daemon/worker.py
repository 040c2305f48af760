"""What the daemon keeps warm: the parsed command, connections and watches."""

import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import replace

import click

from beadgrep_pg import settings
from beadgrep_pg.access.caller import OPERATOR
from beadgrep_pg.deadline import Deadline
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.grep import grep_command
from beadgrep_pg.faces.cli.progress import ConsoleProgress
from beadgrep_pg.faces.cli.shell import Shell, current
from beadgrep_pg.faces.daemon import wire
from beadgrep_pg.faces.daemon.call import Call
from beadgrep_pg.faces.daemon.control import spawn_sync
from beadgrep_pg.progress import Progress
from beadgrep_pg.service import Service

_CLOSE_CONNECTIONS_SECONDS = 10.0
_progress = ContextVar("progress", default=Progress())  # noqa: B039


class _ProgressOfCurrentCall(Progress):
    """One service works for many commands, and each is shown the progress of its own call."""

    def start(self, label: str, total: int | None = None) -> None:
        _progress.get().start(label, total)

    def advance(self, steps: int = 1) -> None:
        _progress.get().advance(steps)

    def finish(self) -> None:
        _progress.get().finish()

    def note(self, message: str) -> None:
        _progress.get().note(message)

    def fail(self, message: str) -> None:
        _progress.get().fail(message)


def _command(kind: int) -> click.Command:
    if kind == wire.SEARCH:
        return grep_command.command
    from beadgrep_pg.faces.cli.vault import vault_command

    return vault_command.command


class CommandWorker:
    def __init__(self) -> None:
        self._service = Service(progress=_ProgressOfCurrentCall(), watch=True)
        self._indexers: dict[str, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._idle: float | None = None
        self._close_connections_at: float | None = None

    def run(
        self,
        call: Call,
        kind: int,
        arguments: Sequence[str],
        folder: str,
        env: Mapping[str, str],
        has_piped_input: bool,
        out_is_terminal: bool,
        err_is_terminal: bool,
    ) -> tuple[int, float]:
        """The command's exit code, and for how long it wants the daemon to wait for another."""
        out = call.stream(wire.OUT, out_is_terminal, "surrogateescape")
        err = call.stream(wire.ERR, err_is_terminal, "backslashreplace")
        caller, idle = replace(OPERATOR, timeout=settings.timeout(env)), settings.idle(env)
        deadline, unindexed = Deadline(settings.timeout(env)), set[str]()
        call.on_drop = deadline.cancel
        service = self._service.acting_as(replace(caller, defer=unindexed.add), deadline)
        current.set(Shell(out, err, env, folder, service, has_piped_input))
        _progress.set(progress := ConsoleProgress())
        try:
            return console.run(_command(kind), arguments), idle
        finally:
            progress.finish()
            for stream in (out, err):
                with suppress(OSError):
                    stream.close()
            if idle != self._idle and (timer := self._service.database.idle_timer):
                timer.set(idle)
                self._idle = idle
            for name in unindexed:
                self._index(name)
            self._close_connections_at = time.monotonic() + _CLOSE_CONNECTIONS_SECONDS

    def _index(self, name: str) -> None:
        """Index a vault in a separate process, so that it uses neither our memory nor our GIL."""
        with self._lock:
            if name not in self._indexers:
                self._indexers[name] = spawn_sync(name)

    def tend(self) -> bool:
        """Called between calls. Returns whether an index is being built."""
        with self._lock:
            for name, indexer in list(self._indexers.items()):
                if indexer.poll() is not None:
                    del self._indexers[name]
                    if not indexer.returncode:
                        threading.Thread(target=self._watch, args=(name,), daemon=True).start()
        if self._close_connections_at and time.monotonic() > self._close_connections_at:
            self._close_connections_at = None
            self._service.database.rest()
        return bool(self._indexers)

    def _watch(self, name: str) -> None:
        """Set the folder's watches now, so that the next search need not walk it."""
        with suppress(BeadGrepError):
            self._service.status(name)

    def close(self, abandon: bool) -> None:
        for indexer in self._indexers.values() if abandon else ():
            indexer.kill()
            indexer.wait()
