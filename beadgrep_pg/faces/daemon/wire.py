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
SEARCH, STOP, OUT, ERR, ALIVE, EXIT, LOCAL, STALE = b"sqoeaxlu"
"""LOCAL says that the command must run in its own process; STALE, that a new daemon must."""
PATIENCE_SECONDS = 5.0

_OWN = ("BEAD_GREP_TIMEOUT", "BEAD_GREP_IDLE", "BEAD_GREP_COMMONS", "BEAD_GREP_DEBUG")
PER_CALL = (*_OWN, "NO_COLOR", "TERM")
"""The variables that go with each request."""
_SHAPING = ("BEAD_GREP_", "PG", "GIT_CONFIG", "GIT_CEILING", "XDG_CONFIG_HOME", "HOME")
_BESIDE = (*_OWN, "BEAD_GREP_HOME", "BEAD_GREP_DAEMON", "BEAD_GREP_TOKEN")


def frame(kind: int, data: bytes = b"") -> bytes:
    return b"%c%b%b" % (kind, len(data).to_bytes(4), data)


def folder() -> str:
    return os.path.join(home(), "run")


def address() -> str:
    """Each release has its own daemon, as has each way to see files, git or the database."""
    settings = [name for name in os.environ if name.startswith(_SHAPING) and name not in _BESIDE]
    mounts = os.readlink("/proc/self/ns/mnt") if os.path.exists("/proc/self/ns/mnt") else ""
    release = __file__, os.stat(__file__).st_mtime_ns, sys.version
    view = os.geteuid(), os.getegid(), os.getgroups(), mounts, os.uname().nodename
    gits = (f"{each}/git" for each in os.environ.get("PATH", "").split(":"))
    git = next((path for path in gits if os.access(path, os.X_OK)), None)
    shape = ascii((release, view, git, [(name, os.environ[name]) for name in sorted(settings)]))
    return f"{folder()}/{crc32(shape.encode()):08x}.daemon"


def attach(sock: _socket.socket, verb: str, path: str) -> None:
    """`bind` or `connect`, however deep the home folder lies."""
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
    """The socket's folder is private too, but its owner might open that by mistake."""
    if sys.platform != "linux":
        return True
    peer = sock.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)
    return int.from_bytes(peer[4:8], sys.byteorder) == os.geteuid()
