"""The commands as thin clients. Each import here would slow every search."""

import _socket
import marshal
import os
import sys

from beadgrep_pg.faces.daemon import wire
from beadgrep_pg.standard_input import has_piped_input

# A command with one of these runs in its own process, so no daemon is started for it. This is only
# a shortcut: the daemon answers LOCAL to other spellings, such as -ir.
_LOCAL = (
    "-h",
    "--help",
    "-V",
    "--version",
    "-r",
    "--replace",
    "--rename",
    "--url",
    "--generate",
    "-",
)
_BEFORE_A_PATTERN = ("-e", "--regexp", "--")


def main() -> None:
    _exit_if_answered(wire.SEARCH)
    from beadgrep_pg.faces.cli.grep import grep_command

    grep_command.main()


def vault_main() -> None:
    """Of `bead-vault`, the daemon runs only `links`, which a hook may run before every commit."""
    if sys.argv[1:2] == ["links"]:
        _exit_if_answered(wire.LINKS)
    from beadgrep_pg.faces.cli.vault import vault_command

    vault_command.main()


def _exit_if_answered(kind: int) -> None:
    try:
        code = _through_daemon(kind) if _is_for_daemon() else None
    except KeyboardInterrupt:
        code = 130
    if code is not None:
        os._exit(code)


def _is_for_daemon() -> bool:
    env, arguments = os.environ.get, sys.argv[1:]
    if env("BEAD_GREP_DAEMON") == "0" or env("BEAD_GREP_URL") or env("_BEAD_GREP_COMPLETE"):
        return False
    for previous, word in zip(["", *arguments], arguments, strict=False):
        if previous not in _BEFORE_A_PATTERN and word.partition("=")[0] in _LOCAL:
            return False
    return bool(arguments)


def _through_daemon(kind: int) -> int | None:
    """The exit code; or None, with nothing printed, if this process must do the work."""
    try:
        path = wire.address()
        env = {name: os.environ[name] for name in wire.PER_CALL if name in os.environ}
        streams = has_piped_input(), os.isatty(1), os.isatty(2)
        request = marshal.dumps((sys.argv[1:], os.getcwd(), env, *streams))
        for _ in range(2):  # The second try follows STALE.
            if not (sock := wire.connect(path)):
                from beadgrep_pg.faces.daemon.control import start

                sock = start(path)
            ending, code = _relay(sock, wire.frame(kind, request)) if sock else (wire.LOCAL, 0)
            if ending != wire.STALE:
                return code if ending == wire.EXIT else None
    except OSError:
        pass
    return None


def _relay(sock: _socket.socket, request: bytes) -> tuple[int, int]:
    """Print the reply. Returns the kind of its last frame, and the exit code."""
    printed = noted = False
    pending = b""
    try:
        sock.sendall(request)
        while received := sock.recv(2**18):
            data, at = memoryview(pending + received), 0
            while True:
                end = at + wire.HEAD + int.from_bytes(data[at + 1 : at + wire.HEAD])
                if end > len(data):  # The rest of this frame has not arrived.
                    break
                kind, body, at = data[at], data[at + wire.HEAD : end], end
                if kind in (wire.EXIT, wire.LOCAL, wire.STALE):
                    return kind, int.from_bytes(body)
                printed, noted = printed or kind == wire.OUT, noted or kind == wire.ERR
                if (code := _print(1 if kind == wire.OUT else 2, body)) is not None:
                    return wire.EXIT, code
            pending = bytes(data[at:])
    except OSError:  # The daemon was killed, or has been silent for too long.
        pass
    except KeyboardInterrupt:
        if noted and os.isatty(2):  # Show the cursor, which a progress bar may have hidden.
            _print(2, memoryview(b"\x1b[?25h"))
        raise
    finally:
        sock.close()
    if printed:
        return wire.EXIT, _fail(
            "The search was cut off, so this output is incomplete. Search again."
        )
    return wire.LOCAL, 0


def _print(descriptor: int, data: memoryview) -> int | None:
    """Write all of `data`. Returns an exit code if the command cannot go on, else None."""
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    except BrokenPipeError:
        return 0
    except OSError as error:
        # Output that was closed from the start (EBADF) is dropped.
        if descriptor == 1 and error.errno != 9:
            return _fail(f"{error}.")
    return None


def _fail(problem: str) -> int:
    _print(2, memoryview(f"bead-grep: {problem}\n".encode()))
    return 2
