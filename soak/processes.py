"""The processes that descend from this one. The soak sees no others, and so can kill no others."""

import ctypes
import os
import signal
import time
from contextlib import suppress
from typing import NamedTuple

_PR_SET_CHILD_SUBREAPER = 36


class Process(NamedTuple):
    pid: int
    parent: int
    words: list[str]
    """Its command line. A process that has ended has none."""

    @property
    def program(self):
        return os.path.basename(self.words[0]) if self.words else ""


def adopt_orphans():
    """PostgreSQL and the daemon outlive the command that starts them: keep them as descendants."""
    if ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "Cannot adopt orphans")


def _read(path):
    try:
        with open(path, "rb", buffering=0) as file:
            return os.fsdecode(file.read(65536))
    except OSError:
        return ""


def children(parent):
    try:
        threads = os.listdir(f"/proc/{parent}/task")
    except OSError:
        return []
    return [
        Process(int(pid), parent, _read(f"/proc/{pid}/cmdline").replace("\0", " ").split())
        for thread in threads
        for pid in _read(f"/proc/{parent}/task/{thread}/children").split()
    ]


def descendants(parent=None, leave_out=lambda process: False):
    """Those that are alive. What is left out takes its own descendants with it."""
    for child in children(parent or os.getpid()):
        if child.words and not leave_out(child):
            yield child
            yield from descendants(child.pid, leave_out)


def is_alive(process):
    state, parent, *_ = _read(f"/proc/{process.pid}/stat").rpartition(")")[2].split() or "X0"
    return state not in "ZX" and int(parent) in (process.parent, os.getpid())


def has_socket(pid):
    with suppress(OSError):
        held = (os.readlink(f"/proc/{pid}/fd/{fd}") for fd in os.listdir(f"/proc/{pid}/fd"))
        return any(name.startswith("socket:") for name in held)
    return False


def kill(process, how=signal.SIGKILL):
    """Whether the signal met a live process."""
    with suppress(ProcessLookupError):
        if is_alive(process):
            os.kill(process.pid, how)
            return True
    return False


def wait_for_end(process, seconds=5):
    deadline = time.monotonic() + seconds
    while is_alive(process) and time.monotonic() < deadline:
        time.sleep(0.001)


def reap():
    """Do as init would. Call it only while nobody else waits for a child."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
