"""1,000 tenants on git URLs, made through the API: many pushes, idle polling, the audit log."""

import hmac
import os
import socket
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from beadgrep_pg import Service
from beadgrep_pg.access.caller import Caller, Trail
from bench.common import BIN, git, table, timed
from bench.served import Client, server

TENANTS, PUSHED, HANGING, FILES, IDLE_SECONDS = 1000, 100, 10, 20, 60
_HOOK = """#!/bin/sh
while [ -e "$2/hang" ]; do sleep 1; done
"""


def suite(bench, out):
    forge, names = bench.fresh_folder("forge"), [f"h{n:04}" for n in range(TENANTS)]
    files = sorted(p for p in bench.corpus.rglob("*.md") if p.stat().st_size < 20_000)
    for number, name in enumerate(names):
        _make(forge / name, (files[(number * FILES + n) % len(files)] for n in range(FILES)))
    os.environ["BEAD_GREP_HOME"] = str(home := bench.fresh_folder("hosting-home"))
    try:
        with _forge(forge) as url:
            os.environ["BEAD_GREP_ALLOWED_SOURCES"] = url
            return table(["", bench.name], _measure(bench, forge, url, names, home))
    finally:
        subprocess.run([BIN / "bead-vault", "db", "stop"], capture_output=True)
        os.environ["BEAD_GREP_HOME"] = str(bench.work / "home")


def _measure(bench, forge, url, names, home):
    with Service() as service:
        token = service.create_token("ops", admin=True)
        with server(bench) as (port, pid), closing(Client(port, token)) as admin:
            began, tokens, secrets = time.perf_counter(), {}, {}
            for name in names:
                admin.call("PUT", f"/api/v1/admin/vaults/{name}", {"source": f"{url}/{name}"})
                secrets[name] = admin.call("POST", f"/api/v1/admin/vaults/{name}/hook")["secret"]
                admin.call("PUT", f"/api/v1/admin/vaults/{name}/grants/{name}", {"role": "reader"})
                tokens[name] = admin.call("POST", "/api/v1/admin/tokens", {"user": name})["token"]
            while {v["state"] for v in admin.call("GET", "/api/v1/admin/vaults")["vaults"]} != {
                "ready"
            }:
                time.sleep(2)
            rows = [
                [
                    f"Creating {TENANTS:,} tenants, until all are ready, s",
                    time.perf_counter() - began,
                ]
            ]
            rows += _storm(bench, forge, url, names[:PUSHED], port, tokens, secrets)
            wrong = sum(_total(port, tokens[name], "qstartzebra") != FILES for name in names)
            rows.append(["Wrong totals, over every tenant", wrong])
            pids = [pid, int(next(home.rglob("postmaster.pid")).read_text().split()[0])]
            # As in the steady state, where the last syncs are spread over the time between polls.
            with service.database.connection() as conn:
                conn.execute("VACUUM (ANALYZE)")
                spread = "UPDATE vaults SET synced_at = now() - random() * %s * interval '1 s'"
                conn.execute(spread, [900])
                rows.append(["Idle, each vault with a webhook: % of a core", _idle(pids)])
                # The count of quiet polls is set to what so many minutes would make it.
                for label, quiet, wait in (("9 minutes", 6, 120), ("72 minutes", 24, 300)):
                    conn.execute(spread, [wait])
                    conn.execute("UPDATE schedules SET hook_secret = NULL, quiet = %s", [quiet])
                    rows.append([f"Idle, no webhooks, quiet for {label}: % of a core", _idle(pids)])
                conn.execute(spread, [60])
                conn.execute("UPDATE vaults SET poll_seconds = 60")
                rows.append(["Idle, each with `--poll 60s`: % of a core", _idle(pids)])
                conn.execute("UPDATE vaults SET poll_seconds = 86400")
            time.sleep(2)
            rows.append(_audit(service, port, tokens[names[0]]))
    return rows


def _storm(bench, forge, url, names, port, tokens, secrets):
    hanging, answering = names[:HANGING], names[HANGING:]
    clones = bench.fresh_folder("plain-clones")
    for name in answering:
        git("clone", "-q", "--bare", "--template=", f"{url}/{name}", clones / name)
    for name in names:
        _commit(forge / name, [("pushed.md", b"qpushed\n")], "from refs/heads/main^0\n")

    def fetch(name):
        git("fetch", "-q", "origin", "+main:main", cwd=clones / name)

    def announce(name):
        signature = hmac.new(secrets[name].encode(), b"", "sha256").hexdigest()
        with closing(Client(port, "", {"X-Hub-Signature-256": f"sha256={signature}"})) as forge:
            forge.call("POST", f"/api/v1/hooks/{name}")

    def until_searchable():
        list(threads.map(announce, names))
        for name in answering:
            while not (total := _total(port, tokens[name], "qpushed")):
                time.sleep(0.1)
            assert total == 1

    with ThreadPoolExecutor(16) as threads:
        plain = timed(lambda: list(threads.map(fetch, answering)))
        for name in hanging:
            (forge / name / "hang").touch()
        ours = timed(until_searchable)
    for name in hanging:
        (forge / name / "hang").unlink()
    return [
        [f"{PUSHED} pushes, {HANGING} remotes hanging: until the rest are searchable, s", ours],
        ["Fetching those with plain git, 16 at a time, s", plain],
    ]


def _total(port, token, word):
    with closing(Client(port, token)) as client:
        return client.call("GET", f"/api/v1/grep?q={word}")["total_matches"]


def _idle(pids):
    """The server with its git processes, and PostgreSQL. The forge is another machine's work."""

    def ticks(pid):
        try:
            own = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
            tasks = Path(f"/proc/{pid}/task").glob("*/children")
            children = [child for task in tasks for child in task.read_text().split()]
        except OSError:
            return 0
        return sum(map(int, own)) + sum(map(ticks, children))

    before = sum(map(ticks, pids))
    time.sleep(IDLE_SECONDS)
    return (sum(map(ticks, pids)) - before) / os.sysconf("SC_CLK_TCK") / IDLE_SECONDS * 100


def _audit(service, port, token):
    """Rows are written for the hundred or so searches of half a second at a time."""
    with closing(Client(port, token)) as client:
        times = [timed(lambda: client.call("GET", "/api/v1/grep?q=qpushed")) for _ in range(300)]
    caller = Caller("someone", token_id="00000000", trail=Trail({"h0000"}))

    def log():
        for _ in range(100):
            service.audit_log.add(caller, "GET /api/v1/grep", "ok", 0.001)
        service.audit_log.flush()

    each = statistics.median(timed(log) for _ in range(20)) / 100
    return [
        "Writing a row of the audit log, % of a rare word's search",
        each / statistics.median(times) * 100,
    ]


def _make(bare, files):
    git("init", "-q", "--bare", "--template=", "-b", "main", bare)
    _commit(
        bare, [(f"{n}.md", b"qstartzebra\n" + file.read_bytes()) for n, file in enumerate(files)]
    )


def _commit(bare, files, parent=""):
    script = (
        f"commit refs/heads/main\ncommitter B <b@example.org> 0 +0000\ndata 0\n{parent}".encode()
    )
    for name, data in files:
        script += b"M 100644 inline %b\ndata %d\n%b\n" % (name.encode(), len(data), data)
    command = ["git", "-c", "fastimport.unpackLimit=0", "fast-import", "--quiet"]
    subprocess.run(command, cwd=bare, input=script, check=True)


@contextmanager
def _forge(folder):
    """`git daemon` on loopback. A repository that has a file named `hang` does not answer."""
    (hook := folder / "hook").write_text(_HOOK)
    hook.chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = [f"--base-path={folder}", f"--access-hook={hook}", f"--port={port}"]
    options += ["--listen=127.0.0.1", "--export-all", "--max-connections=0"]
    program = Path(git("--exec-path").decode().strip(), "git-daemon")
    with subprocess.Popen([program, *options], stderr=subprocess.DEVNULL) as daemon:
        try:
            yield f"git://127.0.0.1:{port}"
        finally:
            daemon.terminate()
