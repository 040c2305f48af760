"""Starting and stopping daemons."""

import _socket
import fcntl
import glob
import os
import subprocess
from contextlib import closing, suppress

from beadgrep_pg import detached
from beadgrep_pg.faces.daemon import wire

_STOP_SECONDS = 20
_INDEXER_PRIORITY = 10


def start(path: str) -> _socket.socket | None:
    """A connection to a new daemon, or to the one that another command has just started."""
    os.makedirs(os.path.dirname(wire.folder()), 0o700, exist_ok=True)
    os.makedirs(wire.folder(), 0o700, exist_ok=True)
    os.chmod(wire.folder(), 0o700)
    with open(f"{wire.folder()}/start.lock", "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if connected := wire.connect(path):
            return connected
        # Listening before the daemon exists lets every command queue up at once, with no polling.
        with closing(_socket.socket(_socket.AF_UNIX)) as first:
            # If this command's own streams are closed, the socket may have taken one's number.
            listener = fcntl.fcntl(first.fileno(), fcntl.F_DUPFD_CLOEXEC, 3)
            with suppress(FileNotFoundError):
                os.unlink(path)
            wire.attach(first, "bind", path)
            first.listen(1024)
        try:
            spawn("beadgrep_pg.faces.daemon.server", str(listener), path, inherit=(listener,))
        finally:
            os.close(listener)
    return wire.connect(path)


def spawn(module: str, *arguments: str, inherit: tuple[int, ...] = ()) -> "subprocess.Popen[bytes]":
    """Run a module's `main` detached, without the settings that belong to one call."""
    # The idle time also applies to the private server, which such a process may start.
    dropped = set(wire.PER_CALL) - {"BEAD_GREP_IDLE"}
    env = {name: value for name, value in os.environ.items() if name not in dropped}
    env["BEAD_GREP_HOME"] = os.path.dirname(wire.folder())
    return detached.spawn(module, *arguments, env=env, inherit=inherit)


def spawn_sync(name: str) -> "subprocess.Popen[bytes]":
    """Index a vault in the background, and let searches go first."""
    indexer = spawn("beadgrep_pg.faces.cli.vault.vault_command", "sync", "--", name)
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, indexer.pid, _INDEXER_PRIORITY)
    return indexer


def stop_all() -> int:
    """End every daemon of this home folder, and wait until they have. Returns how many."""
    stopped = 0
    for path in glob.glob(f"{glob.escape(wire.folder())}/*.daemon"):
        if sock := wire.connect(path):
            stopped += 1
            with closing(sock), suppress(OSError):
                sock.settimeout(_STOP_SECONDS)
                sock.sendall(wire.frame(wire.STOP))
                while sock.recv(4096):
                    pass
    return stopped
