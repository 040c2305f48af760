"""One call's time limit, which its SQL, its git commands and its Python all obey.

The service puts a `Deadline` in force around each call. Code below it does not pass the deadline
around, but uses this module's functions: a long Python loop calls `check`, and whatever waits for
another process says how to stop that with `interruptible`. With no deadline in force, they do
nothing.
"""

import math
import os
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from typing import TypeVar

from beadgrep_pg.errors import DatabaseError

_Item = TypeVar("_Item")
_POLL_SECONDS = 0.1
_READ_AHEAD_SECONDS = 0.02


class OutOfTime(DatabaseError):
    """Like any `DatabaseError`, it is not recorded as a failure of the vault's source."""

    def __init__(self) -> None:
        hint = "Narrow its scope, put literal text in the pattern, or raise BEAD_GREP_TIMEOUT."
        super().__init__("timeout", "The search ran out of time.", hint)

    def __reduce__(self) -> tuple[type["OutOfTime"], tuple[()]]:
        return OutOfTime, ()


class Deadline:
    """The seconds that one call may work for. Its clock runs only while it is `enforced`."""

    def __init__(self, seconds: float) -> None:
        self.one_core = False
        """The server is busy, so this call's statements are to start no parallel workers."""
        self._seconds = self._seconds_left = seconds
        self._expires_at: float | None = None
        """On the monotonic clock, or None while the clock is stopped."""
        self._is_cancelled = False
        self._is_lifted = False
        self._interrupts: list[Callable[[], object]] = []
        # Held while interrupting, so that a late interrupt cannot reach a connection's next user,
        # or work that has since been exempted.
        self._lock = threading.Lock()

    def is_running(self) -> bool:
        return self._expires_at is not None

    def cancel(self) -> None:
        """End the call from another thread, because its caller has gone."""
        self._is_cancelled = True

    @contextmanager
    def enforced(self) -> Iterator[None]:
        token = _current.set(self)
        self._start_clock()
        try:
            check()
            yield
        finally:
            self._stop_clock()
            _current.reset(token)

    def enforced_on(self, items: Generator[_Item], *, renews: bool) -> Generator[_Item]:
        """Count the time that it takes to produce `items`, and not the time to consume them. With
        `renews`, the limit is on the wait for each item and not on their sum."""
        with closing(items):
            has_more = True
            while has_more:
                # Items are read ahead, since starting the clock for each would slow a long stream.
                ready: list[_Item] = []
                try:
                    with self.enforced():
                        has_more = _read_ahead(items, ready)
                except Exception:
                    yield from ready
                    raise
                yield from ready
                if renews:
                    self._seconds_left = self._seconds

    def _is_over(self) -> bool:
        expires_at = self._expires_at
        return expires_at is not None and (self._is_cancelled or time.monotonic() > expires_at)

    def _start_clock(self) -> None:
        if not self._is_lifted:
            self._expires_at = time.monotonic() + self._seconds_left
            _watchdog.watch(self)

    def _stop_clock(self) -> None:
        with self._lock:
            if self._expires_at is not None:
                self._seconds_left = self._expires_at - time.monotonic()
                self._expires_at = None
        _watchdog.forget(self)

    def _interrupt(self) -> None:
        # The watchdog calls this at every poll until the call has ended, because PostgreSQL drops
        # a cancel that arrives between two statements.
        if self._lock.acquire(blocking=False):
            try:
                for interrupt in self._interrupts if self._is_over() else ():
                    interrupt()
            finally:
                self._lock.release()


_current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


def check() -> None:
    """Raise `OutOfTime` if the call has used up its time, or has been cancelled."""
    deadline = _current.get()
    if deadline and deadline._is_over():
        raise OutOfTime


def renew() -> None:
    """Give the call its whole time again. This is for reading a folder that has no index yet,
    which takes as long as the folder is large, but must stop when the caller goes."""
    check()
    deadline = _current.get()
    if deadline and deadline.is_running():
        deadline._expires_at = time.monotonic() + deadline._seconds


def seconds_left() -> float:
    deadline = _current.get()
    if not deadline or deadline._expires_at is None:
        return math.inf
    return deadline._expires_at - time.monotonic()


def wants_one_core() -> bool:
    deadline = _current.get()
    return bool(deadline and deadline.one_core)


@contextmanager
def interruptible(interrupt: Callable[[], object]) -> Iterator[None]:
    """Have another thread call `interrupt` if the deadline passes inside this block."""
    deadline = _current.get()
    if not deadline:
        yield
        return
    with deadline._lock:
        deadline._interrupts.append(interrupt)
    try:
        yield
    finally:
        with deadline._lock:
            deadline._interrupts.remove(interrupt)


@contextmanager
def exempt() -> Iterator[None]:
    """Stop the clock, and interrupt nothing, inside this block.

    This is for a sync. Every later call needs its result, so one that is cut short whenever a
    caller runs out of time might never finish.
    """
    deadline = _current.get()
    if not deadline or not deadline.is_running():
        yield
        return
    check()
    deadline._stop_clock()
    try:
        yield
    finally:
        deadline._start_clock()


def lift() -> None:
    """Let the rest of the call run to its end. A write does this before it changes anything, so
    that `timeout` always means that nothing was written."""
    if deadline := _current.get():
        check()
        deadline._is_lifted = True
        deadline._stop_clock()


def _read_ahead(items: Iterator[_Item], ready: list[_Item]) -> bool:
    """Move items to `ready` for a moment. Returns False once there are no more."""
    until = time.monotonic() + _READ_AHEAD_SECONDS
    for item in items:
        ready.append(item)
        if time.monotonic() > until:
            return True
    return False


class _Watchdog:
    """One thread for the whole process, since a timer for each call would slow quick ones."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._running: set[Deadline] = set()
        self._has_work = threading.Event()
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    def watch(self, deadline: Deadline) -> None:
        with self._lock:
            self._running.add(deadline)
            self._has_work.set()
            if not self._thread:
                self._thread = threading.Thread(target=self._poll, name="deadlines", daemon=True)
                self._thread.start()

    def forget(self, deadline: Deadline) -> None:
        with self._lock:
            self._running.discard(deadline)

    def _poll(self) -> None:
        while self._has_work.wait():
            time.sleep(_POLL_SECONDS)
            with self._lock:
                overdue = [deadline for deadline in self._running if deadline._is_over()]
                if not self._running:
                    self._has_work.clear()
            for deadline in overdue:
                # A cancel waits for the database, and must not hold up other calls' deadlines.
                threading.Thread(target=deadline._interrupt, daemon=True).start()


_watchdog = _Watchdog()
os.register_at_fork(after_in_child=_watchdog.reset)
