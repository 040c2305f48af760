"""Indexing a history before it is searched.

Whoever has a progress bar waits for that. So does a server's caller, if it will end within their
time limit. Otherwise they are told how far it is, and a thread goes on with it.
"""

import logging
import threading
import time

from beadgrep_pg import deadline
from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.notice_codes import Reason
from beadgrep_pg.progress import Progress
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.sources.branch import Commit
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync import history, quota

_log = logging.getLogger(__name__)
_RETRY_SECONDS = 2
# One thread for the process, so that indexing cannot take the pool of connections.
_background_lock = threading.Lock()
_background: threading.Thread | None = None


class _TooSlow(Exception):
    pass


class _Forecast(Progress):
    """Raises `_TooSlow` as soon as the pace so far says that the time limit will be passed."""

    def __init__(self) -> None:
        self._began, self._limit = time.monotonic(), deadline.seconds_left()
        self._done = self._total = 0

    def start(self, label: str, total: int | None = None) -> None:
        self._total = total or 0

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        spent = time.monotonic() - self._began
        if self._done < self._total and spent * self._total / self._done > self._limit:
            raise _TooSlow


def complete(runtime: Runtime, caller: Caller, vault: VaultRow, source: Commit) -> None:
    if caller.is_remote and (thread := _background) and thread.name == _thread_name(runtime, vault):
        with deadline.exempt():
            thread.join(_RETRY_SECONDS)
        if thread.is_alive():
            raise _in_progress(runtime, caller, vault, source)
    try:
        with runtime.connection() as conn:
            indexer = history.Indexer(conn, vault, source)
            indexer.complete(_Forecast() if caller.is_remote else runtime.progress)
            if not history.is_whole(conn, vault) and indexer.is_too_large():
                raise quota.past_too_large(f"The history of {vault.name}")
    except _TooSlow:
        _go_on_in_background(runtime, vault, source)
        raise _in_progress(runtime, caller, vault, source) from None


def _thread_name(runtime: Runtime, vault: VaultRow) -> str:
    return f"history of vault {vault.id} in database {id(runtime.database)}"


def _go_on_in_background(runtime: Runtime, vault: VaultRow, source: Commit) -> None:
    """If the thread is busy with another vault, each search of this one stores a batch."""

    def index() -> None:
        try:
            with runtime.connection() as conn:
                history.Indexer(conn, vault, source).complete(Progress())
        except BeadGrepError as error:  # The next search will meet it too, and report it.
            _log.warning("Indexing the history of %s stopped: %s", vault.name, error)

    global _background
    with _background_lock:
        if not (_background and _background.is_alive()):
            _background = threading.Thread(
                target=index, name=_thread_name(runtime, vault), daemon=True
            )
            _background.start()


@deadline.exempt()
def _in_progress(
    runtime: Runtime, caller: Caller, vault: VaultRow, source: Commit
) -> BeadGrepError:
    with runtime.connection() as conn:
        done, total = history.Indexer(conn, vault, source).counts()
    percent = min(100 * done // max(total, 1), 99)
    # The number of commits would tell of those outside a narrowed token's folder.
    counts = {} if caller.is_narrowed else {"done": done, "total": total}
    return BeadGrepError(
        "busy",
        f"The history of {vault.name} is being indexed, and is {percent}% done.",
        "Search again in a moment. This is needed only once.",
        {"vault": vault.name, "percent": percent, **counts, "retry_after": _RETRY_SECONDS},
        Reason.INDEXING_HISTORY,
    )
