"""The private server: a PostgreSQL cluster in the home folder, made and started on demand."""

import fcntl
import json
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from psycopg import pq

from beadgrep_pg.errors import unavailable
from beadgrep_pg.progress import Progress
from beadgrep_pg.store import binaries

_SOCKET = ".s.PGSQL.5432"
_MAX_SOCKET_PATH = 103  # Linux allows 107 bytes, macOS 103.
_START_SECONDS = 600  # Recovery after a crash may have gigabytes to replay.
_LINGER_SECONDS = 60  # For the processes of a server that was killed or is stopping.
_LOWEST_PRIORITY = 19
_PLAINLY: dict[str, Any] = {"cwd": "/", "env": {"PATH": "/usr/bin:/bin", "LC_ALL": "C"}}


class PrivateServer:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._folder = home / "server"
        self._record = home / "server.json"
        self._log = self._folder / "server.log"
        self.data = self._folder / "data"

    def url(self, progress: Progress | None = None) -> str:
        """Where the server listens, once it does."""
        if not self._is_up() or self._is_outdated():
            with self.locked():
                if not self._is_up() or self._is_outdated():
                    self._start(progress or Progress())
        return self._url()

    def url_if_up(self) -> str | None:
        return self._url() if self._is_up() else None

    def _url(self) -> str:
        record = self._read()
        host = quote(record["sockets"], safe="")
        return f"postgresql://beadgrep:{record['password']}@/postgres?host={host}&port=5432"

    def recovered_url(self) -> str:
        """`url`, once the server takes connections. It refuses them while it recovers from the
        death of one of its processes."""
        deadline = time.monotonic() + _START_SECONDS
        while pq.PGconn.ping((url := self.url()).encode()) and time.monotonic() < deadline:
            time.sleep(0.05)
        return url

    def program(self, name: str) -> Path:
        return Path(self._read()["programs"], name)

    def stop(self) -> bool:
        """Whether there was a server to stop."""
        if not self._is_listening():
            return False
        with self.locked():
            self.shut_down()
        return True

    def shut_down(self) -> None:
        """`stop`, for one who holds the lock."""
        # A fast shutdown, without pg_ctl, which an upgrade may have removed.
        deadline = time.monotonic() + _START_SECONDS
        if self._is_listening() and (pid := self._pid()):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGINT)
            while self._pid() == pid and _is_postgres(pid):
                if time.monotonic() > deadline:
                    raise unavailable("PostgreSQL did not stop.", f"See {self._log}.")
                time.sleep(0.02)
        if (sockets := self._read()["sockets"]) != str(self._folder):
            shutil.rmtree(sockets, ignore_errors=True)

    def _pid(self) -> int | None:
        with suppress(OSError, ValueError):
            return int((self.data / "postmaster.pid").read_bytes().partition(b"\n")[0])
        return None

    def _is_outdated(self) -> bool:
        """Whether its program has been replaced or removed: it can then load no extension."""
        record = self._read()
        build = _build(Path(record["programs"]))
        return not build or build != record.get("build", build)

    def _read(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._record.read_bytes()))
        except FileNotFoundError:
            return {}

    def _write(self, record: dict[str, str]) -> None:
        with tempfile.NamedTemporaryFile("w", dir=self._home, delete=False) as file:
            json.dump(record, file)
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, self._record)

    def _is_listening(self) -> bool:
        with suppress(OSError, KeyError), socket.socket(socket.AF_UNIX) as probe:
            sockets = self._read()["sockets"]
            # A copy of the home folder names the original's socket, and a folder in /tmp may
            # have been made again by someone else.
            is_ours = sockets == str(self._folder) or os.path.samefile(f"{sockets}/of", self.data)
            if is_ours and os.stat(sockets).st_uid == self.data.stat().st_uid:
                probe.connect(f"{sockets}/{_SOCKET}")
                return True
        return False

    def _is_up(self) -> bool:
        with suppress(OSError):
            status = (self.data / "postmaster.pid").read_bytes().split()[-1:]
            return status == [b"ready"] and self._is_listening()
        return False

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Nobody else starts or stops the server meanwhile."""
        self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(self._home / "server.lock", "a", opener=partial(os.open, mode=0o600)) as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _start(self, progress: Progress) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        if run_as := self._run_as():
            self._home.chmod(self._home.stat().st_mode | 0o111)
            self._hand_over(self._folder)
            if subprocess.run(["test", "-w", self._folder], **run_as).returncode:
                raise unavailable(
                    f"PostgreSQL cannot run as root, and no other user can reach {self._home}.",
                    "Set BEAD_GREP_HOME to a folder whose parents any user may enter.",
                )
        version = self.data / "PG_VERSION"
        major = int(version.read_text()) if version.exists() else None
        record = self._read()
        if major and not record:
            raise unavailable(
                f"{self._record}, which holds the private server's password, is gone.",
                f"Restore it, or remove {self._folder} to start afresh.",
            )
        programs = binaries.find(self._home, major, run_as, progress)
        if self._is_listening() and self._is_outdated():
            self.shut_down()
        server = None
        if not self._is_listening():  # Else a command that died has left it starting.
            record = {"password": secrets.token_hex(24)} | record | {"programs": str(programs)}
            self._write(record | {"build": str(_build(programs)), "sockets": self._socket_folder()})
            if not major:
                self._create(record["password"])
            server = self._launch()
        self._await(server)

    def _await(self, server: "subprocess.Popen[bytes] | None") -> None:
        began = time.monotonic()
        while not self._is_up():
            waited = time.monotonic() - began
            running = server.poll() is None if server else self._is_listening()
            if not running or waited > _START_SECONDS:
                said = " ".join(self._log.read_text(errors="replace").splitlines()[-3:])
                lingers = not server or "already exists" in said or "still in use" in said
                if not lingers or waited > _LINGER_SECONDS:
                    raise unavailable(f"PostgreSQL did not start: {said}", f"See {self._log}.")
                time.sleep(0.1)
                server = self._launch()
            time.sleep(0.01)

    def _socket_folder(self) -> str:
        path = os.fsencode(self._folder / _SOCKET)
        if len(path) <= _MAX_SOCKET_PATH and b"," not in path:
            return str(self._folder)
        folder = Path(tempfile.mkdtemp(prefix="bead-grep-", dir="/tmp"))
        (folder / "of").symlink_to(self.data)
        self._hand_over(folder)
        return str(folder)

    def _create(self, password: str) -> None:
        # Made aside, so that a killed first run leaves no half-made cluster.
        for abandoned in self._folder.glob("tmp*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        scratch = Path(tempfile.mkdtemp(prefix="tmp", dir=self._folder))
        self._hand_over(scratch)
        try:
            (scratch / "password").write_text(password)
            self._hand_over(scratch / "password")
            ctype = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
            self._run(
                self.program("initdb"),
                *("-D", scratch / "data", "-U", "beadgrep", "--pwfile", scratch / "password"),
                *("-A", "scram-sha-256", "-E", "UTF8", "--locale=C", f"--lc-ctype={ctype}"),
            )
            with open(scratch / "data" / "postgresql.conf", "a") as settings:
                settings.write("include 'bead-grep.conf'\n")
            (scratch / "data").rename(self.data)
        finally:
            shutil.rmtree(scratch)

    def _launch(self) -> "subprocess.Popen[bytes]":
        lines = [f"{name} = '{value}'\n" for name, value in tuning().items()]
        (self.data / "bead-grep.conf").write_text("".join(lines))
        self._hand_over(self.data / "bead-grep.conf")
        sockets = '"' + self._read()["sockets"].replace('"', '""') + '"'
        options = _PLAINLY | self._run_as()
        if (pid := self._pid()) and not _is_postgres(pid):
            # PostgreSQL takes its lock files to be held while any process has their number, even a
            # dead one that nobody has reaped. This is how pg_ctl names one to disregard.
            options["env"] = options["env"] | {"PG_GRANDPARENT_PID": str(pid)}
        with open(self._log, "wb") as log:
            return subprocess.Popen(
                [self.program("postgres"), "-D", self.data, "-p", "5432", "-h", "", "-k", sockets],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **options,
            )

    def _run(self, program: Path, *args: str | Path) -> None:
        options = _PLAINLY | self._run_as()
        done = subprocess.run([program, *args], capture_output=True, text=True, **options)
        if done.returncode:
            raise unavailable(f"{program.name} failed: {' '.join(done.stderr.split())}")

    def _run_as(self) -> dict[str, Any]:
        """How root starts a program as the unprivileged user who owns the cluster."""
        if os.geteuid():
            return {}
        owner = self._folder.stat()
        user, group = owner.st_uid, owner.st_gid
        if not user:
            known = {entry.pw_name: (entry.pw_uid, entry.pw_gid) for entry in pwd.getpwall()}
            user, group = known.get("postgres") or known.get("nobody") or (65534, 65534)
        return {"user": user, "group": group, "extra_groups": [], "cwd": "/"}

    def _hand_over(self, path: Path) -> None:
        if run_as := self._run_as():
            os.chown(path, run_as["user"], run_as["group"], follow_symlinks=False)


def _build(programs: Path) -> str | None:
    with suppress(OSError):
        found = (programs / "postgres").stat()
        return f"{found.st_ino} {found.st_size} {found.st_mtime_ns}"
    return None


def lower_priority(pid: int) -> None:
    with suppress(OSError):
        if _is_postgres(pid):
            os.setpriority(os.PRIO_PROCESS, pid, _LOWEST_PRIORITY)


def _is_postgres(pid: int) -> bool:
    """Where there is no /proc to ask, any process may be."""
    try:
        return b"post" in Path(f"/proc/{pid}/cmdline").read_bytes().partition(b"\0")[0]
    except OSError:
        return not os.path.exists("/proc/self")


def tuning() -> dict[str, object]:
    """Settings sized to this machine. `ALTER SYSTEM` overrides any of them."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    cores = os.cpu_count() or 1
    return {
        "shared_buffers": f"{min(memory // 4, 8 * 2**30) >> 20}MB",
        "effective_cache_size": f"{memory * 3 // 4 >> 20}MB",
        "max_connections": 200,
        "max_worker_processes": cores + 8,
        "max_parallel_workers": max(cores, 2),
        # The backend that leads a parallel query works too.
        "max_parallel_workers_per_gather": min(cores - 1, 8),
        "max_parallel_maintenance_workers": min(cores - 1, 4),
        # With no standby to feed, a table that is made and loaded at once skips the log.
        "wal_level": "minimal",
        "max_wal_senders": 0,
        "max_wal_size": "1GB",
        # A checkpoint deletes the log that it has made needless. Recycling would keep it as large
        # as the largest load has made it.
        "wal_recycle": "off",
        "wal_init_zero": "off",
        # The log must hold no pattern and no text, and must not grow with use.
        "log_min_messages": "fatal",
        "log_min_error_statement": "panic",
        "log_checkpoints": "off",
    }
