"""Progress on stderr: a bar on a terminal, a line for each slow stage elsewhere."""

import threading
from typing import TYPE_CHECKING

from beadgrep_pg.faces.cli.console import mark_failed, note
from beadgrep_pg.faces.cli.shell import shell
from beadgrep_pg.faces.cli.wording import worded
from beadgrep_pg.faces.output.style import escape_controls
from beadgrep_pg.progress import Progress

if TYPE_CHECKING:
    import rich.progress

# A quick stage shows nothing, and so never pays for importing the bar.
_BAR_AFTER_SECONDS = 0.25
_LINE_AFTER_SECONDS = 2.0


class ConsoleProgress(Progress):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None
        self._bar: rich.progress.Progress | None = None
        self._done = 0
        self._err = shell().err

    def start(self, label: str, total: int | None = None) -> None:
        self.finish()
        with self._lock:
            self._done = 0
            delay = _BAR_AFTER_SECONDS if self._err.isatty() else _LINE_AFTER_SECONDS
            self._timer = threading.Timer(delay, self._show, (escape_controls(label), total))
            self._timer.daemon = True
            self._timer.start()

    def advance(self, steps: int = 1) -> None:
        with self._lock:
            self._done += steps
            if self._bar:
                self._bar.update(self._bar.task_ids[0], completed=self._done)

    def finish(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if self._bar:
                self._bar.stop()
            self._timer = self._bar = None

    def note(self, message: str) -> None:
        with self._lock:
            if self._bar:
                self._bar.console.out(escape_controls(worded(message)), highlight=False)
            else:
                note(message)

    def fail(self, message: str) -> None:
        self.note(message)
        mark_failed()

    def _show(self, label: str, total: int | None) -> None:
        with self._lock:
            if threading.current_thread() is not self._timer:  # Its stage has finished.
                return
            if not self._err.isatty():
                print(f"{label}…", file=self._err, flush=True)
                return
            from rich import console, progress

            self._bar = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                *([progress.MofNCompleteColumn()] if total else []),
                progress.TimeElapsedColumn(),
                console=console.Console(file=self._err),
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bar.add_task(label, total=total, completed=self._done)
            self._bar.start()
