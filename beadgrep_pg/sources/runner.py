"""Running git in a vault's repository, without running anything that the repository names."""

import fcntl
import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any, NamedTuple

from beadgrep_pg import deadline
from beadgrep_pg.errors import BeadGrepError, unavailable
from beadgrep_pg.uri import redact

_SAFETY = (
    "core.hooksPath=/dev/null",
    "hook.reference-transaction.enabled=false",  # `init` runs it before we can list any.
    "core.fsmonitor=false",
    "core.fsync=all",
    "gc.auto=0",
    "maintenance.auto=false",
    "protocol.ext.allow=never",
)
_ENVIRONMENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "BEAD_GREP_NOTHING": "",  # For `--config-env`, which blanks a setting of any name.
}
# Set when we are run from a hook of some other repository.
_INHERITED = re.compile(
    r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|CONFIG|QUARANTINE_PATH|REFERENCE_BACKEND"
    r"|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES)|(SHALLOW|GRAFT)_FILE|(GLOB|ICASE)_PATHSPECS)"
    r"|(GIT|SSH)_ASKPASS"
)
# Settings that would have a writing command run a program. Blank, a hook has no events.
_RUNS_A_PROGRAM = re.compile(r"filter\..*|hook\..*\.event", re.DOTALL)
# These inherit our lock on the repository, so that it is held until they end even if we are killed.
_WRITES = ("init", "gc", "unpack-objects", "update-index", "update-ref")
# These need the lock as long, but may start a daemon (a credential cache, a shared SSH connection)
# that would inherit it for good. So a shell around them holds it instead, as its standard input.
_TRANSFERS = ("fetch", "push")
_HOLDER = ("sh", "-c", '"$@" </dev/null; exit $?', "sh")
# Sends git's stderr to the file `$0`. If we were killed, a pipe would kill git at its next write.
_LOGGER = ("sh", "-c", 'exec 2>>"$0"; rm -f "$0"; exec "$@"')
# These may wait for a remote for good. So a shell ends them `$1` seconds after the pipe `$0` has
# closed, which it does even if we are killed.
_REMOTE_COMMANDS = ("fetch", "ls-remote", "push")
_TETHER = (
    "sh",
    "-c",
    '{ read -r _ <"$0"; sleep "$1"; kill 0; } >/dev/null 2>&1 & shift; "$@"; status=$?; '
    "kill -9 $!; wait $! 2>/dev/null; exit $status",
)
# The kernel ends a process that writes a longer file. The unit is 512 bytes.
_LIMITER = ("sh", "-c", 'ulimit -c 0; ulimit -f "$0"; exec "$@"')
_STDERR_WAIT_SECONDS = 1.0


class Setting(NamedTuple):
    scope: str
    value: str


class GitError(BeadGrepError):
    def __init__(self, command: str, status: int, stderr: str) -> None:
        said = " ".join(redact(stderr).split())[:500] or f"exit status {status}"
        super().__init__("unavailable", f"git {command} failed: {said}")
        self.status, self.stderr = status, stderr
        # Git's own failures exit with up to 129. A signal gives more, or a negative status.
        self.was_killed = not 0 <= status <= 129 or "died of signal" in stderr


class Stalled(GitError):
    def __init__(self, command: str, seconds: float) -> None:
        super().__init__(command, -signal.SIGTERM, f"no answer for {seconds:g} s")
        self.seconds = seconds


class Monitor(NamedTuple):
    """Collects a command's stderr, and has the command ended if it falls silent."""

    max_silence: float
    """In seconds."""
    stderr: list[bytes]
    """Filled as the command runs."""


def max_silence() -> int:
    """Seconds for which a remote may be silent. The variable is git's own."""
    given = os.environ.get("GIT_HTTP_LOW_SPEED_TIME", "")
    return int(given) if given.isdecimal() and int(given) else 60


class Runner:
    def __init__(self, git_dir: Path, common_dir: Path, work_tree: Path | None) -> None:
        self.git_dir = git_dir
        self.common_dir = common_dir
        self.work_tree = work_tree
        self._locks: list[int] = []
        self.room: int | None = None
        """The bytes that a fetch may add."""

    @cached_property
    def config(self) -> dict[str, Setting]:
        """The last value of each setting. A name's section and key are in lower case."""
        fields = iter(self.records("config", "-z", "--list", "--show-scope"))
        pairs = ((scope, text.partition("\n")) for scope, text in zip(fields, fields, strict=True))
        return {name: Setting(scope, value) for scope, (name, _, value) in pairs}

    @contextmanager
    def lock(self, *, shared: bool = False) -> Iterator[None]:
        """Hold the repository against our other processes. A git that writes shares the hold."""
        descriptor = os.open(self.common_dir, os.O_RDONLY | os.O_DIRECTORY)
        self._locks.append(descriptor)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
            yield
        finally:
            self._locks.remove(descriptor)
            os.close(descriptor)

    @contextmanager
    def stream(
        self,
        *args: str,
        stdin: IO[bytes] | None = None,
        env: Mapping[str, str] | None = None,
        monitor: Monitor | None = None,
    ) -> Iterator[IO[bytes]]:
        """The output of a git command, to be read to its end. Raises GitError if it fails."""
        try:
            from git import Git
        except ImportError as error:  # It runs `git version`, which may be missing or be killed.
            raise unavailable("Git could not be run.", "Check that it is installed.") from error

        deadline.check()
        name = next(arg for arg in args if not arg.startswith("-") and "=" not in arg)
        inherited = os.environ.keys() - set(env or ())
        unset = [f"-u{each}" for each in inherited if _INHERITED.fullmatch(each)]
        command = [*(["env", *unset] if unset else []), "git", f"--git-dir={self.git_dir}"]
        if self.work_tree:
            command.append(f"--work-tree={self.work_tree}")
        for setting in _SAFETY:
            command += ["-c", setting]
        if name in _WRITES + _TRANSFERS:
            blank = filter(_RUNS_A_PROGRAM.fullmatch, self.config)
            command += (f"--config-env={setting}=BEAD_GREP_NOTHING" for setting in blank)
        if name == "fetch":
            # As one pack: git then reports its progress, and a limit on a file bounds the fetch.
            command += ["-c", "fetch.unpackLimit=1"]
            if self.room is not None:
                command = [*_LIMITER, str(self.room // 512 + 1), *command]
        log = None
        if monitor:
            descriptor, path = tempfile.mkstemp(prefix="bead-grep-")
            log = open(descriptor, "rb", buffering=0)  # noqa: SIM115
            command = [*_LOGGER, path, *command]
        needs_holder = name in _TRANSFERS and self._locks and not stdin
        inherited_fds = tuple(self._locks) if name in _WRITES else ()
        with ExitStack() as stack:
            if name in _REMOTE_COMMANDS:
                # Once we have gone nobody wants a read's result, but a push gets time to finish.
                grace = max_silence() if name == "push" else 0
                pipe = stack.enter_context(_pipe_from_us())
                inherited_fds = (pipe,)
                command = [*_TETHER, f"/dev/fd/{pipe}", str(grace), *command]
            # In a session of its own, neither git nor ssh has a terminal to prompt on.
            git: Any = Git(self.work_tree or self.git_dir)
            running = git.execute(
                [*(_HOLDER if needs_holder else ()), *command, *args],
                as_process=True,
                istream=self._locks[-1] if needs_holder else stdin or subprocess.DEVNULL,
                env=_ENVIRONMENT | dict(env or {}),
                pass_fds=inherited_fds,
                start_new_session=True,
            )
            process = stack.enter_context(running.proc)
            stack.enter_context(deadline.interruptible(lambda: _end_group(process.pid)))
            # A daemon may keep the pipe open, so its end is never waited for without a limit.
            stderr = monitor.stderr if monitor else []
            reading = (os.dup(process.stderr.fileno()), stderr)
            reader = threading.Thread(target=_read_all, args=reading, daemon=True)
            reader.start()
            try:
                if monitor and log:
                    with log:
                        self._wait_while_active(name, process, log, monitor)
                yield process.stdout
            except BaseException as error:
                _end_group(process.pid)
                if isinstance(error, Exception):
                    deadline.check()  # The reader may have failed on output that was cut short.
                raise
            finally:
                process.stdout.close()
            if status := process.wait():
                if not 0 <= status <= 129:
                    _end_group(process.pid)
                deadline.check()
                reader.join(_STDERR_WAIT_SECONDS)
                raise GitError(name, status, b"".join(stderr).decode(errors="replace"))

    def _wait_while_active(
        self, name: str, process: "subprocess.Popen[bytes]", log: IO[bytes], monitor: Monitor
    ) -> None:
        """Wait for git to end. Raises `Stalled` if it neither reports nor downloads anything."""
        since, stored = time.monotonic(), None
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
            if some := log.read():
                monitor.stderr.append(some)
                since, stored = time.monotonic(), None
            elif process.returncode is None:
                silent_for = time.monotonic() - since
                # A fetch from a static web server reports no progress. Measuring takes time, so
                # it is done only halfway through a silence, and at its end.
                if silent_for > monitor.max_silence / 2 and stored is None:
                    stored = self.object_bytes()
                elif silent_for > monitor.max_silence:
                    if name != "fetch" or self.object_bytes() == stored:
                        raise Stalled(name, monitor.max_silence)
                    since, stored = time.monotonic(), None

    def object_bytes(self) -> int:
        total = 0
        for folder, _, names in os.walk(self.common_dir / "objects"):
            for name in names:
                with suppress(FileNotFoundError):  # A running git renames its files.
                    total += os.stat(os.path.join(folder, name)).st_size
        return total

    def run(
        self,
        *args: str,
        input: bytes = b"",
        env: Mapping[str, str] | None = None,
        monitor: Monitor | None = None,
    ) -> bytes:
        with (
            as_file(input) as stdin,
            self.stream(*args, stdin=stdin, env=env, monitor=monitor) as output,
        ):
            return output.read()

    def text(self, *args: str, input: bytes = b"") -> str:
        return self.run(*args, input=input).decode(errors="surrogateescape").strip()

    def records(self, *args: str, input: bytes = b"") -> list[str]:
        """The output of a command that ends each record with a NUL."""
        return self.run(*args, input=input).decode(errors="surrogateescape").split("\0")[:-1]


def _read_all(descriptor: int, chunks: list[bytes]) -> None:
    with open(descriptor, "rb", buffering=0) as pipe:
        while some := pipe.read(65536):
            chunks.append(some)


@contextmanager
def _pipe_from_us() -> Iterator[int]:
    """The reading end of a pipe whose other end only this process holds."""
    reading, writing = os.pipe()
    try:
        yield reading
    finally:
        os.close(reading)
        os.close(writing)


def _end_group(leader: int) -> None:
    """On this signal git, and whatever it started, removes its lock files."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGTERM)


@contextmanager
def as_file(data: bytes) -> Iterator[IO[bytes] | None]:
    if not data:
        yield None
        return
    # A file rather than a pipe, so that git can never block on us while we block on git.
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        yield file
