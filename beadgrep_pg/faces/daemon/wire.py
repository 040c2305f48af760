"""Where a command finds its daemon, and what they say. The thin client imports this.

A request is one frame of `marshal` data. The reply is frames of output, and then one that ends it.
"""

import _socket
import os
import sys
from binascii import crc32

from beadgrep_pg.home import home

HEAD = 5
"""A frame is a kind, a length in four bytes, and that many bytes."""
SEARCH, LINKS, STOP, OUT, ERR, ALIVE, EXIT, LOCAL, STALE = b"skqoeaxlu"
"""The kinds of frame. A client sends SEARCH (for `bead-grep`), LINKS (for `bead-vault links`) or
STOP. The daemon sends OUT and ERR for the two streams and ALIVE as a heartbeat, and ends with EXIT
(and the exit code), LOCAL (run the command in your own process) or STALE (this daemon's code is
outdated, so start a new one)."""
PATIENCE_SECONDS = 5.0
"""A client gives up on a daemon that has sent nothing for this long."""

_PER_CALL_SETTINGS = ("BEAD_GREP_TIMEOUT", "BEAD_GREP_IDLE", "BEAD_GREP_COMMONS", "BEAD_GREP_DEBUG")
PER_CALL = (*_PER_CALL_SETTINGS, "NO_COLOR", "TERM")
"""The variables that go with each request."""
_DISTINGUISHING_PREFIXES = (
    "BEAD_GREP_",
    "PG",
    "GIT_CONFIG",
    "GIT_CEILING",
    "XDG_CONFIG_HOME",
    "HOME",
)
"""Commands that differ in a variable with such a prefix get separate daemons."""
_NOT_DISTINGUISHING = (*_PER_CALL_SETTINGS, "BEAD_GREP_HOME", "BEAD_GREP_DAEMON", "BEAD_GREP_TOKEN")


def frame(kind: int, data: bytes = b"") -> bytes:
    return b"%c%b%b" % (kind, len(data).to_bytes(4), data)


def folder() -> str:
    return os.path.join(home(), "run")


def address() -> str:
    """The socket's path: a hash of all that could make the daemon's answer differ from the
    command's own, such as the release, the user, the mounts, git and the settings."""
    settings = [
        name
        for name in os.environ
        if name.startswith(_DISTINGUISHING_PREFIXES) and name not in _NOT_DISTINGUISHING
    ]
    mounts = os.readlink("/proc/self/ns/mnt") if os.path.exists("/proc/self/ns/mnt") else ""
    release = __file__, os.stat(__file__).st_mtime_ns, sys.version
    view = os.geteuid(), os.getegid(), os.getgroups(), mounts, os.uname().nodename
    gits = (f"{each}/git" for each in os.environ.get("PATH", "").split(":"))
    git = next((path for path in gits if os.access(path, os.X_OK)), None)
    identity = ascii((release, view, git, [(name, os.environ[name]) for name in sorted(settings)]))
    return f"{folder()}/{crc32(identity.encode()):08x}.daemon"


def attach(sock: _socket.socket, verb: str, path: str) -> None:
    """`bind` or `connect`. A socket's path is limited to about 100 bytes, so a longer one is
    reached through a descriptor of its folder."""
    if len(os.fsencode(path)) < 100:
        return getattr(sock, verb)(path)  # type: ignore[no-any-return]
    above = os.open(os.path.dirname(path), os.O_RDONLY | os.O_DIRECTORY)
    try:
        getattr(sock, verb)(f"/proc/self/fd/{above}/{os.path.basename(path)}")
    finally:
        os.close(above)


def connect(path: str) -> _socket.socket | None:
    """None unless a process of this user listens there."""
    sock = _socket.socket(_socket.AF_UNIX)
    try:
        sock.settimeout(PATIENCE_SECONDS)
        attach(sock, "connect", path)
        if is_own(sock):
            return sock
    except OSError:
        pass
    sock.close()
    return None


def is_own(sock: _socket.socket) -> bool:
    """Whether the peer is this user. The socket's folder is private, but a chmod could open it."""
    if sys.platform != "linux":
        return True
    peer = sock.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)
    return int.from_bytes(peer[4:8], sys.byteorder) == os.geteuid()
