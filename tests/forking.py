"""`bead-vault` as a process of its own, forked from one that has done the imports.

They take two seconds, which is most of a test that starts a server.
"""

import multiprocessing
import os
import sys

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    ["pytest", __name__, "beadgrep_pg.faces.cli.vault.vault_command", "beadgrep_pg.faces.http.app"]
)


def _run(args, log, env):
    from beadgrep_pg.faces.cli.vault import vault_command

    os.setsid()
    os.environ.clear()
    os.environ.update(env)
    with open(log, "ab") as file:
        os.dup2(file.fileno(), 2)
    sys.argv = ["bead-vault", *args]
    vault_command.main()


class Forked:
    """As much of `Popen` as the tests use."""

    def __init__(self, args, log, env):
        self._process = _context.Process(target=_run, args=(args, log, env))
        self._process.start()
        self.pid, self.terminate = self._process.pid, self._process.terminate

    def send_signal(self, number):
        os.kill(self.pid, number)

    def wait(self, seconds):
        self._process.join(seconds)
        assert self._process.exitcode is not None, "it did not end"
