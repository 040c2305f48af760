import json
import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection, IncompleteRead
from pathlib import Path
from urllib.parse import quote

import pytest

from beadgrep_pg import Service
from beadgrep_pg.store.private import PrivateServer
from tests.support import BIN, commit, eventually, git, make_bare, make_repo, rounds, run, write

SLOW = r"^(a*)(a*)(a*)(a*)(a*)(a*)\1\2\3\4\5\6b$"
SLOW_FILE = {"slow.md": ("a" * 301 + "b\n") * 20, "a.md": "quick\n"}
RUNNING = (
    "SELECT FROM pg_stat_activity WHERE state = 'active' AND query ~ 'WITH found|first_page' AND "
    "pid <> pg_backend_pid() AND datname = current_database()"
)


def test_every_face_gives_the_same_hits(
    commons, service, serve, token_for, bead_grep, sql, monkeypatch
):
    service.add_vault("v", commons)
    cases = [
        ("vector db", False, False),
        ("The", False, True),
        (r"\d+ seconds|^# ", True, False),
        ("CAFÉ", False, False),
        ("東京", False, False),
        ("--", False, False),
    ]
    flags = [
        [*([] if regex else ["-F"]), "-s" if exact else "-i", "--vault", "v", "-e", pattern]
        for pattern, regex, exact in cases
    ]
    # Without -I, a file is named by its path here, and by its URI through a server.
    local = [
        (bead_grep("--json", *each), bead_grep("-I", *each), bead_grep("--format", "api", *each))
        for each in flags
    ]
    server, token = serve(), token_for()
    monkeypatch.setenv("BEAD_GREP_TOKEN", token)
    for (pattern, regex, exact), each, ran in zip(cases, flags, local, strict=True):
        right = [(record["uri"], record["line"]) for record in ran[0].records]
        assert right
        for way in ([], ["--url", server.url]):
            assert (
                bead_grep(*way, "--json", *each),
                bead_grep(*way, "-I", *each),
                bead_grep(*way, "--format", "api", *each),
            ) == ran
        options = {"regex": regex, "case_sensitive": exact}
        for reply in (
            server.grep(token, pattern, **options),
            server.tool(token, "akb_grep", pattern=pattern, **options),
        ):
            assert [(r["uri"], m["line"]) for r in reply["results"] for m in r["matches"]] == right
        assert (
            server.get("/api/v1/grep", token, q=pattern, format="jsonl", context=2, **options).text
            == ran[0].out
        )
        assert (
            sql("SELECT uri, line FROM beadgrep.grep(%s, %s, %s)", pattern, regex, exact).fetchall()
            == right
        )
    assert '"user": "owner"' in server.logged().split("/api/v1/events", 1)[1].split("\n")[0]


def test_the_command_uses_a_server_and_then_needs_no_driver(add, serve, token_for):
    repo, server = add({"a.md": "old\n"}), serve()
    env = {
        "BEAD_GREP_URL": server.url,
        "BEAD_GREP_TOKEN": token_for("writer"),
        "BEAD_GREP_HOME": "/nonexistent",
    }
    imports = run("bead-grep", "old", env=env | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert (imports.returncode, "psycopg" in imports.stderr) == (0, False)
    assert "+new\n" in run("bead-grep", "old", "-r", "new", env=env).stdout
    assert run("bead-grep", "old", "-r", "new", "--write", env=env).returncode == 0
    assert (repo / "a.md").read_text() == "new\n"
    assert "BEAD_GREP_TOKEN" in run("bead-grep", "old", env=env | {"BEAD_GREP_TOKEN": ""}).stderr


def test_errors_cors_metrics_and_logs(add, serve, token_for):
    add({"a.md": "confidential\n"}, "tenant-one")
    server, token = (
        serve("--workers", "2", "--cors-origin", "https://app.example"),
        token_for(vault="tenant-one"),
    )
    assert server.grep(token, "confidential")["total_matches"] == 1
    refusals = {
        "invalid_regex": (422, server.get("/api/v1/grep", token, q="(confidential", regex=True)),
        "invalid_argument": (422, server.get("/api/v1/grep", token, q="a", replace="b")),
        "not_found": (404, server.get("/api/v1/grep", token, q="a", vault="none", format="jsonl")),
        "unauthenticated": (401, server.get("/openapi.json")),
        "too_large": (
            413,
            server.request(
                "POST", "/api/v1/replace", token, headers={"Content-Length": str(2**20 + 1)}
            ),
        ),
    }
    assert {reply.json["code"]: (reply.status, reply) for _, reply in refusals.values()} == refusals
    assert (
        server.request(
            "POST", "/api/v1/replace", token, {"pattern": "a", "replace": "b", "dryrun": True}
        ).status
        == 422
    )
    for origin, allowed in (("https://app.example", True), ("https://other.example", False)):
        asked = {
            "Origin": origin,
            "Access-Control-Request-Method": "GET",
            "Access-Control-Request-Headers": "authorization",
        }
        assert (
            "Access-Control-Allow-Origin"
            in server.request("OPTIONS", "/api/v1/grep", headers=asked).headers
        ) == allowed
    # A call is counted just after its reply, and the other worker may answer the next.
    counted = 'beadgrep_requests_total{route="/api/v1/grep",status="200"} 1'
    metrics = eventually(lambda: counted in (page := server.get("/metrics", token).text) and page)
    assert "tenant-one" not in metrics and "owner" not in metrics
    log = server.log.read_text()
    assert token not in log and "confidential" not in log
    assert json.loads(log.splitlines()[-1])["event"] == "request"


def test_a_new_file_in_a_new_folder_is_never_missed(add, serve, token_for):
    repo, server, token = add({"a.md": "x\n"}), serve("--workers", "2"), token_for()
    for turn in range(rounds(40, 400)):
        write(repo, {f"new{turn}/deep/a.md": f"round {turn}\n"})
        assert server.grep(token, "round ", count_only=True)["total_docs"] == turn + 1
    os.killpg(server.process.pid, signal.SIGSTOP)
    try:
        # The kernel's queue overflows, and so drops the events of the files that follow.
        for n in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 1):
            os.utime(repo / f"new{n % 2}/deep/a.md")
        burst = rounds(400, 20_000)
        write(repo, {f"new{n % 200}/deep/{n}.md": "burst\n" for n in range(burst)})
    finally:
        os.killpg(server.process.pid, signal.SIGCONT)
    assert [server.grep(token, "burst")["total_docs"] for _ in range(4)] == [burst] * 4


def test_a_url_vault_is_polled(service, serve, token_for, tmp_path):
    bare, tree = make_bare(tmp_path / "r.git", {"a.md": "one\n"})
    service.add_vault("v", bare.as_uri(), poll=1)
    server, token = serve(), token_for()
    commit(tree, {"a.md": "two\n"})
    git(tree, "push", "-q", "origin", "main")
    assert eventually(lambda: server.grep(token, "two")["total_docs"]) == 1


def test_slow_queries_starve_nobody(add, serve, token_for, sql):
    add(SLOW_FILE)
    server = serve(BEAD_GREP_TIMEOUT="600", BEAD_GREP_CALLER_LIMIT="2", BEAD_GREP_POOL_SIZE="4")
    greedy, other = token_for("reader"), token_for("writer")
    search = f"GET /api/v1/grep?regex=1&q={quote(SLOW)} HTTP/1.1\r\nHost: x\r\n"
    with ExitStack() as stack:
        for _ in range(6):
            slow = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            slow.sendall(f"{search}Authorization: Bearer {greedy}\r\n\r\n".encode())
        eventually(lambda: sql(RUNNING).rowcount == 2)
        assert server.grep(other, "quick")["total_docs"] == 1
        assert sql(RUNNING).rowcount == 2


def test_slow_queries_time_out_and_those_past_the_limit_are_refused(add, serve, token_for):
    add(SLOW_FILE)
    server = serve(BEAD_GREP_TIMEOUT="6", BEAD_GREP_CALLER_LIMIT="2", BEAD_GREP_POOL_SIZE="4")
    greedy = token_for("reader")
    with ThreadPoolExecutor(6) as pool:
        slow = [
            pool.submit(server.get, "/api/v1/grep", greedy, q=SLOW, regex=True) for _ in range(6)
        ]
    assert (
        sorted((f.result().status, f.result().json["code"]) for f in slow)
        == [(408, "timeout")] * 2 + [(429, "busy")] * 4
    )


def test_a_dropped_search_cancels_its_query(add, serve, token_for, sql):
    add(SLOW_FILE)
    server, token = serve(BEAD_GREP_TIMEOUT="600"), token_for()
    call = json.dumps(
        {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": "akb_grep", "arguments": {"pattern": SLOW, "regex": True}},
        }
    )
    headers = (
        f"HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\nAccept: "
        f"application/json\r\nContent-Type: application/json\r\n"
    )
    search = f"GET /api/v1/grep?regex=1&q={quote(SLOW)}"
    for request in (
        f"{search} {headers}\r\n",
        f"{search}&format=jsonl {headers}\r\n",
        f"POST /mcp {headers}Content-Length: {len(call)}\r\n\r\n{call}",
    ):
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.sendall(request.encode())
            assert eventually(lambda: sql(RUNNING).rowcount)
        assert eventually(lambda: not sql(RUNNING).rowcount)


def test_a_stream_that_fails_part_way_is_aborted(add, serve, token_for, sql):
    add({"a.md": ("word " * 20 + "\n") * 150_000})
    connection = HTTPConnection("127.0.0.1", serve().port)
    connection.request(
        "GET",
        "/api/v1/grep?q=word&format=rg-json",
        headers={"Authorization": f"Bearer {token_for()}"},
    )
    response = connection.getresponse()
    sql(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = "
        "current_database() AND pid <> pg_backend_pid()"
    )
    assert response.status == 200
    with pytest.raises(IncompleteRead):
        response.read()


def test_the_server_recovers_after_postgresql_restarts(private_home, serve, tmp_path):
    with Service() as service:
        service.add_vault("v", write(tmp_path, {"a.md": "word\n"}))
        service.grant("ann", "v", "reader")
        token = service.create_token("ann")
    server = serve()
    assert server.grep(token, "word")["total_docs"] == 1
    PrivateServer(private_home).stop()
    assert server.grep(token, "word")["total_docs"] == 1


def test_processes_and_open_files_do_not_grow_with_vaults(service, serve, token_for, tmp_path):
    many = rounds(40, 200)
    repo = make_repo(tmp_path, {f"{n}/a.md": "old\n" for n in range(many)} | {".gitignore": ""})
    service.add_vault("v", repo / "0")
    server, token = serve(), token_for()
    process = Path(f"/proc/{server.process.pid}")
    server.grep(token, "old")
    before = len(list((process / "fd").iterdir()))
    for n in range(1, many):
        service.add_vault(f"v{n}", repo / str(n))
        service.grant("owner", f"v{n}", "reader")
    write(repo, {f"{n}/{name}": "new\n" for n in range(many) for name in ("a.md", ".hidden")})
    assert server.grep(token, "new")["total_docs"] == many
    assert len(list((process / "fd").iterdir())) < before + 10
    assert not any(task.read_text() for task in process.glob("task/*/children"))


def test_schemathesis_finds_no_server_error(add, serve, token_for, tmp_path):
    add({"a.md": "word\n"})
    server = serve()
    options = [
        "--checks",
        "not_a_server_error,response_schema_conformance",
        "--max-examples",
        str(rounds(8, 100)),
        "--seed",
        "1",
        "--suppress-health-check=too_slow",
        "--request-timeout=90",
        "--phases",
        "examples,coverage,fuzzing",
    ]
    command = [
        BIN / "schemathesis",
        "run",
        f"{server.url}/openapi.json",
        "-H",
        f"Authorization: Bearer {token_for()}",
        *options,
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:]
    assert '"fault"' not in server.log.read_text()
