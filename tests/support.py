"""Helpers that tests import. Fixtures are in conftest.py."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from functools import cache
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import pytest

from beadgrep_pg import BeadGrepError
from beadgrep_pg.store.private import PrivateServer
from tests.forking import Forked

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
ON_CITUS = bool(os.environ.get("TEST_ON_CITUS"))
GUID = "815840e8-6f1c-4c5e-9a57-3b2d0c4e7f11"
OTHER_GUID = "2c9d41b7-08aa-4f63-b1d2-77e5a9c03d48"


@contextmanager
def reachable_folder():
    """As root, PostgreSQL runs as another user, who cannot enter pytest's own folders."""
    folder = Path(tempfile.mkdtemp(prefix="bead-grep-test-"))
    folder.chmod(0o755)
    try:
        yield folder
    finally:
        for record in folder.rglob("server.json"):
            PrivateServer(record.parent).stop()
        shutil.rmtree(folder)


def rounds(quick, long):
    """How often a test repeats itself. `make soak` asks for the long form."""
    return long if os.environ.get("LONG_TESTS") else quick


def need(program):
    """The path of an outside program or Node package. Only outside CI may it be missing."""
    package = ROOT / "tests" / "node_modules" / program
    found = shutil.which(program) or (package.exists() and str(package))
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return found


@cache
def current_ripgrep():
    """Older ones differ in small things, such as the last column of an omitted line."""
    said = subprocess.run([need("rg"), "--version"], capture_output=True, text=True).stdout
    if int(said.split()[1].partition(".")[0]) < 15:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("ripgrep 15 is not installed")
    return need("rg")


def git(repo, *args, check=True):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    # A current git maintains in the background, and a clone trips over that process's lock file.
    quiet = ("-c", "maintenance.auto=false")
    done = subprocess.run(
        ["git", *identity, *quiet, *map(str, args)], cwd=repo, capture_output=True, text=True
    )
    assert not (check and done.returncode), done.stderr
    return done.stdout.strip()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def commit(repo, files=None):
    write(repo, files or {})
    git(repo, "add", "-A")
    git(repo, "commit", "-qm", "Change", "--allow-empty")
    return git(repo, "rev-parse", "HEAD")


def make_repo(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-q", "-b", "main")
    commit(folder, files)
    return folder


def make_bare(folder, files):
    """A bare repository, and a work tree whose `origin` it is."""
    tree = make_repo(folder.with_name(folder.name + "-tree"), files)
    git(tree, "clone", "-q", "--bare", ".", folder)
    git(tree, "remote", "add", "origin", folder)
    return folder, tree


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def hits(service, pattern, **options):
    """The path and line of every hit."""
    found = []
    for event in service.stream(pattern, **options):
        if event["type"] == "file":
            path = event["path"]
        elif event["type"] == "line" and event["hit"]:
            found.append((path, event["line"]))
    return found


def paths(service, pattern, **options):
    return list(dict.fromkeys(path for path, _ in hits(service, pattern, **options)))


@contextmanager
def refused(code, words=""):
    with pytest.raises(BeadGrepError) as caught:
        yield caught
    assert caught.value.code == code, caught.value
    assert words in str(caught.value)


def eventually(condition, seconds=45):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return result


def run(program, *args, **options):
    """One of our commands, as a process."""
    return subprocess.run(
        [BIN / program, *map(str, args)], capture_output=True, text=True, timeout=240, **options
    )


class Reply(NamedTuple):
    status: int
    text: str
    headers: Any

    @property
    def json(self):
        return json.loads(self.text)


class Server:
    """`bead-vault serve`, as a process. One with `args` is started as the command is."""

    def __init__(self, folder, *args, port=0, **env):
        self.log = folder / f"server-{time.monotonic_ns()}.log"
        command, env = ["serve", "--port", str(port), *args], os.environ | env
        with open(self.log, "wb") as log:
            self.process = (
                subprocess.Popen(
                    [BIN / "bead-vault", *command], stderr=log, env=env, start_new_session=True
                )
                if args
                else Forked(command, self.log, env)
            )
        eventually(lambda: "\n" in self.log.read_text(), 60)
        self.url = self.log.read_text().split("\n")[0].removeprefix("Serving on ")
        assert self.url.startswith("http"), self.url
        self.port = int(self.url.rpartition(":")[2])
        assert self.get("/healthz").status == 200

    def logged(self):
        """The log, with every call so far: a call's line is written just after its reply."""
        self.get("/healthz")
        return self.log.read_text()

    def request(self, method, path, token=None, body=None, headers=None):
        sent = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        sent |= ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {})
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=90)) as connection:
            connection.request(
                method, path, json.dumps(body) if isinstance(body, dict) else body, sent
            )
            response = connection.getresponse()
            return Reply(response.status, response.read().decode(), response.headers)

    def get(self, path, token=None, **parameters):
        return self.request("GET", f"{path}?{urlencode(parameters, doseq=True)}", token)

    def grep(self, token, pattern, **parameters):
        reply = self.get("/api/v1/grep", token, q=pattern, **parameters)
        assert reply.status == 200, reply.text
        return reply.json

    def rpc(self, token, method, params=None, path="/mcp"):
        return self.request(
            "POST",
            path,
            token,
            {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}},
        )

    def tool(self, token, name, **arguments):
        result = self.rpc(token, "tools/call", {"name": name, "arguments": arguments}).json[
            "result"
        ]
        [block] = result["content"]
        reply = json.loads(block["text"])
        assert result["isError"] == ("code" in reply)
        return reply

    def arguments(self, token, tool):
        """The schema of every argument that a tool takes."""
        read = self.rpc(token, "resources/read", {"uri": f"bead-grep://arguments/{tool}"})
        return json.loads(read.json["result"]["contents"][0]["text"])

    def stop(self):
        self.process.terminate()
        self.process.wait(60)
