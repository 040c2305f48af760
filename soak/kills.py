"""Killing one process in the middle of a call."""

import os
import signal
import threading
import time
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from soak import processes
from soak.faces import PATIENCE, Command, Server
from soak.writes import Commit

VICTIMS = {
    "git": 30,
    "backend": 30,
    "command": 20,
    "backend-crash": 6,
    "postgres": 8,
    "server": 3,
    "daemon": 3,
}
"""With each one's share of the aims. Those that are slow to start again have the least."""
SERVER_CRASHES = ("postgres", "backend-crash")

_POLL_SECONDS = 0.0005


class Aim(NamedTuple):
    """A kill falls `delay` seconds after a moment has come."""

    has_come: Callable[[], object]
    delay: float
    with_children: bool
    """For PostgreSQL: its other processes too."""


def new_aim(chance: Random, seconds: float, written: Commit | None):
    """At any instant of a call that usually works for `seconds`, or at a step of its write.

    The windows around the commit point last milliseconds, and chance alone would seldom hit them.
    """
    with_children, roll = chance.random() < 0.5, chance.random()
    if not written or roll < 0.3:
        return Aim(lambda: True, chance.random() * seconds, with_children)
    delay = chance.choice((0, 0, 0.002, 0.02)) * chance.random()
    if roll < 0.55 or not written.steps:
        before = written.stamp()
        return Aim(lambda: written.stamp() != before, delay, with_children)
    step = chance.choice(written.steps)
    return Aim(lambda: any(step in git.words for git in gits()), delay, with_children)


def _is_postmaster(process):
    return process.program == "postgres"


def gits():
    """The product's. The `receive-pack` of a push stands for another machine, and is spared."""

    def is_spared(process):
        return _is_postmaster(process) or any("receive-pack" in w for w in process.words[:3])

    return [p for p in processes.descendants(None, is_spared) if p.program.startswith("git")]


def postmasters():
    found = processes.descendants(None, lambda process: process.program == "postgres:")
    return list(filter(_is_postmaster, found))


def busy_backends():
    """A backend's title ends in `idle` only while it is outside any transaction."""
    return [
        child
        for postmaster in postmasters()
        for child in processes.children(postmaster.pid)
        if any(word.startswith(("[local]", "127.0.0.1(")) for word in child.words)
        and child.words[-1] != "idle"
    ]


class Killer:
    def __init__(self, command: Command, server: Server):
        self._command, self._server = command, server

    def daemons(self):
        """What a command has left running, other than PostgreSQL and git."""
        ours = [face.process.pid for face in (self._command, self._server) if face.process]
        adopted = processes.children(os.getpid())
        return [
            p for p in adopted if p.pid not in ours and p.program.startswith(("python", "bead"))
        ]

    def _candidates(self, victim):
        if victim in ("command", "server"):
            running = (self._command if victim == "command" else self._server).process
            return [p for p in processes.children(os.getpid()) if running and p.pid == running.pid]
        return {
            "git": gits,
            "backend": busy_backends,
            "backend-crash": busy_backends,
            "postgres": postmasters,
            "daemon": self.daemons,
        }[victim]()

    def kill(self, victim, with_children):
        """Whether a live process was hit."""
        targets = self._candidates(victim)
        return bool(targets) and _strike(victim, targets[-1], with_children)

    def during(self, call, face, strike, aim: Aim):
        """Make the call, and inside it try `strike`, if there is one, until that returns True.

        Returns whether it did, and how long the call worked.
        """
        worker = threading.Thread(target=call, daemon=True)
        worker.start()
        while face is self._command and worker.is_alive() and not self._is_connected():
            time.sleep(0.002)  # A kill among its imports would prove nothing.
        began, hit = time.monotonic(), False

        def is_running():
            worker.join(_POLL_SECONDS)
            return worker.is_alive() and time.monotonic() < began + PATIENCE

        if strike:
            while not aim.has_come() and is_running():
                pass
            worker.join(aim.delay)
            while worker.is_alive() and not hit:
                hit = strike()
                if not is_running():
                    break
        worker.join(PATIENCE)
        return hit, time.monotonic() - began

    def _is_connected(self):
        running = self._command.process
        return running and processes.has_socket(running.pid)

    def wait_for_quiet(self, lasting=0):
        """Until what a killed process had set going has ended, and nothing has been at work for
        `lasting` seconds. False if that never comes."""
        began = last_busy = time.monotonic()
        while time.monotonic() < began + PATIENCE:
            if busy_backends() or any(p.program.startswith("git") for p in processes.descendants()):
                last_busy = time.monotonic()
            elif time.monotonic() - last_busy >= lasting:
                return True
            time.sleep(0.002)
        return False


def _strike(victim, process, with_children):
    # SIGTERM ends one backend, as pg_terminate_backend does. After SIGKILL, all are ended.
    how = signal.SIGTERM if victim == "backend" else signal.SIGKILL
    is_crash = victim in SERVER_CRASHES
    family = [c for p in postmasters() for c in processes.children(p.pid)] if is_crash else []
    if not processes.kill(process, how):
        return False
    for child in family if with_children and victim == "postgres" else ():
        processes.kill(child)
    if how == signal.SIGKILL:
        # A crash takes a moment to reach the idle connections. A call on one of those would be
        # inside the crash, and not the first after it.
        for each in (process, *(child for child in family if child.words[-1:] == ["idle"])):
            processes.wait_for_end(each)
    return True
