"""Running a server for tenants, with no shell on it."""

import base64
import hashlib
import hmac
import json
import random
import socket

import pytest

from beadgrep_pg import Service, Settings
from beadgrep_pg.access.sources import require_allowed
from tests.remotes import hosted, redirecting
from tests.support import commit, eventually, git, make_bare, refused

PREFIXES = [
    "https://git.example.org/team",
    "ssh://git.example.org/team/",
    "git@git.example.org:team",
]


@pytest.mark.parametrize(
    "source",
    [
        "https://git.example.org/team/a.git",
        "https://GIT.example.org:443/team/deep/a",
        "https://ann:s%40cret@git.example.org/team/a.git",
        "ssh://git@git.example.org:22/team/a.git",
        "git@git.example.org:team/a.git",
    ],
)
def test_a_source_under_a_prefix_is_allowed(source):
    require_allowed(source, PREFIXES)
    with refused("permission_denied"):
        require_allowed(source, [])


@pytest.mark.parametrize(
    "source",
    [
        "/srv/team/a.git",
        "team/a.git",
        "file:///team/a.git",
        "file://git.example.org/team/a.git",
        "ext::sh -c true",
        "ext::https://git.example.org/team/a",
        "-uhttps://git.example.org/team/a",
        "http://git.example.org/team/a.git",
        "https://git.example.org:8443/team/a.git",
        "https://git.example.org/teams/a.git",
        "https://git.example.org/team/../other/a.git",
        "https://git.example.org/team/%2e%2e/other/a.git",
        "https://git.example.org/team/..%2fother",
        "https://git.example.org/team\\..\\other",
        "https://git.example.org/team//a",
        "https://git.example.org/team/a?x=/",
        "https://git.example.org/team/a\n",
        "https://git.example.org.other.example/team/a",
        "https://git.example.org@other.example/team/a",
        "https://git.example.org/team@other.example/team/a",
        "https://other.example#@git.example.org/team/a",
        "https://other.example\\@git.example.org/team/a",
        "https://a@other.example@git.example.org/team/a",
        "https://gіt.example.org/team/a",
        "ssh://-oProxyCommand=x@git.example.org/team/a",
        "ssh://other.example%2f@git.example.org/team/a",
        "git@git.example.org:/team/a",
        "git@git.example.org:team/../a",
    ],
)
def test_any_other_source_is_refused(source):
    with refused("permission_denied"):
        require_allowed(source, PREFIXES)


class Admin:
    def __init__(self, server, token):
        self.server, self.token = server, token

    def __call__(self, method, route, status=200, **body):
        given = body if method in ("PUT", "POST") else None
        reply = self.server.request(method, f"/api/v1/admin/{route}", self.token, given)
        assert reply.status == status, reply.text
        return reply.json

    def settled(self, name):
        return eventually(lambda: (v := self("GET", f"vaults/{name}"))["state"] != "syncing" and v)

    def tenant(self, name, source, **options):
        self("PUT", f"vaults/{name}", source=source, **options)
        self("PUT", f"vaults/{name}/grants/{name}", role="writer")
        assert self.settled(name)["state"] == "ready"
        return self("POST", "tokens", user=name)["token"]


@pytest.fixture
def remote(tmp_path):
    """A git URL under the allowed prefix, and a function that pushes files to it."""
    bare, tree = make_bare(tmp_path / "allowed" / "r.git", {"a.md": "first word\n"})

    def push(files):
        commit(tree, files)
        git(tree, "push", "-q", "origin", "main")

    return bare.as_uri(), push


@pytest.fixture
def start(service, serve, tmp_path):
    def starting(*prefixes, **env):
        allowed = " ".join([(tmp_path / "allowed").as_uri(), *prefixes])
        server = serve(BEAD_GREP_ALLOWED_SOURCES=allowed, **env)
        return Admin(server, service.create_token("root", admin=True))

    return starting


def test_a_null_branch_restores_the_default_one(start, remote, tmp_path):
    git(tmp_path / "allowed" / "r.git", "branch", "old", "main")
    remote[1]({"a.md": "second\n"})
    admin = start()
    token = admin.tenant("ann", remote[0], branch="old")
    assert admin.server.grep(token, "second")["total_matches"] == 0
    for _ in range(2):
        admin("PUT", "vaults/ann", branch=None)
        assert admin.settled("ann")["branch"] == "main"
        assert admin.server.grep(token, "second")["total_matches"] == 1


def test_from_nothing_to_a_search_and_back(start, remote):
    admin = start()
    token = admin.tenant("ann", remote[0], poll="1h")
    assert admin.server.grep(token, "word")["total_matches"] == 1
    before = admin("GET", "vaults/ann")
    admin.tenant("ann", remote[0], poll="1h")
    assert admin("GET", "vaults/ann") | {"synced_at": 0} == before | {"synced_at": 0}
    assert (before["branch"], before["poll"]) == ("main", 3600)
    local = {"kind": "local", "full_name": None, "email": None, "groups": []}
    assert admin("GET", "users")["users"] == [
        local | {"name": "ann", "grants": [{"vault": "ann", "role": "writer"}]},
        local | {"name": "owner", "grants": []},
        local | {"name": "root", "grants": []},
    ]
    assert admin.server.grep(admin.token, "word")["total_matches"] == 0
    assert admin.server.get("/api/v1/grep", admin.token, q="word", vault="ann").status == 404
    admin("PUT", "vaults/ann", documents=["*.txt"])
    admin.settled("ann")
    assert admin.server.grep(token, "word")["total_matches"] == 0
    admin("PUT", "vaults/new", 422)
    admin("POST", "tokens", 422, user="root", admin=True, read_only=True)
    admin("DELETE", f"tokens/{token.split('_')[1]}")
    assert admin.server.get("/api/v1/vaults", token).status == 401
    admin("DELETE", "vaults/ann")
    admin("DELETE", "users/ann")
    assert admin("GET", "vaults") == {"vaults": []}
    assert [row["user"] for row in admin("GET", "tokens")["tokens"]] == ["root"]


def test_the_servers_files_are_out_of_reach(start, remote, service, tmp_path):
    private = make_bare(tmp_path / "private.git", {"a.md": "secret\n"})[0]
    admin = start()
    for source in (private, private.as_uri(), f"{remote[0]}/../../private.git", "ext::true"):
        admin("PUT", "vaults/v", 403, source=str(source))
    assert admin("GET", "vaults") == {"vaults": []}
    acting = service.acting_as(service.authenticate(admin.token))
    with refused("permission_denied"):
        acting.add_vault("v", private)


def test_a_redirect_is_followed_only_for_the_operator(start, service, tmp_path):
    private = make_bare(tmp_path / "private.git", {"a.md": "secret\n"})[0]
    with hosted(private) as target, redirecting(target) as allowed:
        service.add_vault("own", f"{allowed}/r.git")
        admin = start(allowed)
        for name, options in (("v", {}), ("w", {"branch": "main"})):
            admin("PUT", f"vaults/{name}", source=f"{allowed}/r.git", **options)
            assert "302" in admin.settled(name)["reason"]
            with refused("unavailable", "302"):
                service.sync_vault(name)


def signatures(secret, body):
    digest = hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signed = base64.b64encode(hmac.digest(key, b"id.1700000000." + body, "sha256")).decode()
    return [
        {"X-Hub-Signature-256": f"sha256={digest}"},
        {"X-Gitea-Signature": digest},
        {"X-Gitlab-Token": secret},
        {
            "webhook-id": "id",
            "webhook-timestamp": "1700000000",
            "webhook-signature": f"v1,{signed}",
        },
    ]


def test_a_signed_webhook_starts_a_sync(start, remote):
    admin = start()
    token, body = admin.tenant("v", remote[0], poll="1h"), b'{"ref": "refs/heads/main"}'
    old, secret = (admin("POST", "vaults/v/hook")["secret"] for _ in range(2))

    def post(headers, name="v", sent=body):
        return admin.server.request("POST", f"/api/v1/hooks/{name}", None, sent, headers)

    wrong = [*map(post, [{}, {"X-Gitlab-Token": "é"}, *signatures(old, body)])]
    wrong += [
        post(signatures(secret, body)[0], "none"),
        post(signatures(secret, body)[0], sent=b""),
    ]
    assert {(reply.status, reply.text) for reply in wrong} == {(401, wrong[0].text)}
    for number, headers in enumerate(signatures(secret, body)):
        remote[1]({"a.md": f"push{number}\n"})
        assert post(headers).status == 200
        admin.settled("v")
        assert admin.server.grep(token, f"push{number}")["total_matches"] == 1


def test_a_burst_makes_one_sync_and_a_failure_backs_off(service, remote, sql):
    service.add_vault("v", remote[0], poll=100)
    headers = {"x-gitlab-token": service.new_hook_secret("v")}
    for _ in range(20):
        service.receive_hook("v", headers, b"")
    [claim] = eventually(lambda: service.polling.claim(9, ()))
    assert service.polling.claim(9, ()) == []
    service.polling.poll(claim)
    assert service.polling.claim(9, ()) == []
    sql("UPDATE vaults SET source = source || '-gone', synced_at = now() - interval '1 day'")
    assert ["error" in news for news in service.sync_due()] == [True]
    for ago, is_due in ((150, False), (210, True)):
        sql("UPDATE vaults SET last_error_at = now() - %s * interval '1 s'", ago)
        assert bool(service.polling.claim(9, ())) == is_due


def test_a_poll_notes_the_time_and_finds_a_push(service, remote, sql):
    service.add_vault("v", remote[0])
    for pushed in (False, True):
        sql("UPDATE vaults SET synced_at = now() - interval '1 day'")
        if pushed:
            remote[1]({"a.md": "second\n"})
        assert len(list(service.sync_due())) == service.grep("second")["total_docs"] == pushed
        assert service.health()["oldest_sync_seconds"] < 3600


@pytest.mark.parametrize(
    ("guarded", "poll", "waits"),
    [(True, None, [70, 80, 300, 60]), (True, 60, [60] * 4), (False, None, [60] * 4)],
)
def test_a_quiet_remote_is_asked_more_rarely_unless_its_poll_is_set(
    service, remote, sql, guarded, poll, waits
):
    service.add_vault("v", remote[0], poll=poll)
    sql("UPDATE vaults SET guarded = %s, synced_at = now() - interval '61 s'", guarded)
    [claim] = service.polling.claim(9, ())
    for turn, wait in enumerate(waits):
        if turn == 2:
            sql("UPDATE schedules SET quiet = 999")
        elif turn == 3:
            remote[1]({"a.md": "second\n"})
        service.polling.poll(claim)
        sql("UPDATE vaults SET synced_at = now() - %s * interval '1 s'", wait - 9)
        assert service.polling.claim(9, ()) == []
        sql("UPDATE vaults SET synced_at = now() - %s * interval '1 s'", wait)
        [claim] = service.polling.claim(9, ())


def test_what_a_force_push_has_dropped_does_not_count_against_the_cap(service, tmp_path):
    noise = random.Random(0).randbytes(2**20 * 18)
    bare, tree = make_bare(tmp_path / "r.git", {"a.md": "first\n"})
    start = git(tree, "rev-parse", "HEAD")
    service.add_vault("v", bare.as_uri(), max_bytes=1000)
    for word, half in (("second", noise[: 2**20 * 9]), ("third", noise[2**20 * 9 :])):
        git(tree, "reset", "-q", "--hard", start)
        commit(tree, {"a.png": half})
        commit(tree, {"a.png": b"", "a.md": f"{word}\n"})
        git(tree, "push", "-qf", "origin", "main")
        service.sync_vault("v")
        assert service.grep(word)["total_docs"] == 1


def test_the_cap_bounds_the_clone_too(service, remote):
    service.add_vault("v", remote[0], max_bytes=1000)
    noise = random.Random(0).randbytes(2**20 * 18)
    remote[1]({"a.png": noise[: 2**20 * 9]})
    remote[1]({"a.png": b""})
    service.sync_vault("v")
    remote[1]({"a.png": noise[2**20 * 9 :]})
    remote[1]({"a.png": b"", "a.md": "second\n"})
    with refused("too_large", "over 16,777,216 bytes"):
        service.sync_vault("v")
    kept = sum(file.stat().st_size for file in service.settings.home.glob("clones/**/*"))
    assert (kept // 2**20, service.grep("first")["total_docs"]) == (9, 1)
    service.set_vault("v", max_bytes=2 * 2**20)
    assert service.grep("second")["total_docs"] == 1


def test_remotes_that_hang_delay_no_other(start, remote):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        prefix = f"http://127.0.0.1:{silent.getsockname()[1]}"
        admin = start(prefix, GIT_HTTP_LOW_SPEED_TIME="600", BEAD_GREP_POOL_SIZE="2")
        for number in range(5):
            admin("PUT", f"vaults/h{number}", source=f"{prefix}/r.git")
        assert admin.server.grep(admin.tenant("v", remote[0]), "word")["total_matches"] == 1
        assert admin("GET", "vaults/h0")["state"] == "syncing"
        admin("DELETE", "vaults/h0")


def test_past_its_cap_a_vault_keeps_its_last_good_state(start, remote, bead_vault):
    admin = start()
    token = admin.tenant("v", remote[0], max_bytes=100)
    assert bead_vault("status", "v", "--check").code == bead_vault("status", "--check").code == 0
    remote[1]({"b.md": "word " * 100})
    admin("PUT", "vaults/v")
    assert "may have 100" in admin.settled("v")["reason"]
    found = admin.server.grep(token, "word")
    assert (found["total_matches"], len(found["warnings"])) == (1, 1)
    assert "bead-vault" not in json.dumps(found)
    assert bead_vault("status", "v", "--check").code == bead_vault("status", "--check").code == 1
    assert "beadgrep_vaults_failing 1.0" in admin.server.get("/metrics", token).text
    admin("PUT", "vaults/v", max_bytes=None)
    assert admin.settled("v")["state"] == "ready"
    assert admin.server.grep(token, "word")["total_docs"] == 2


def test_a_users_rate_is_their_own(start, add, token_for):
    add({"a.md": "word\n"})
    server, ann, bob = start(BEAD_GREP_RATE="3").server, token_for(), token_for("reader")
    replies = [server.get("/api/v1/grep", ann, q="word") for _ in range(4)]
    assert [reply.status for reply in replies] == [200, 200, 200, 429]
    assert 1 < int(replies[3].headers["Retry-After"]) <= 20
    assert server.grep(bob, "word")["total_matches"] == 1


@pytest.mark.parametrize("patterns", ["", "1"])
def test_the_audit_log(start, add, token_for, sql, service, patterns):
    add({"a.md": "zanzibar of the document\n"})
    add({"a.md": "other\n"}, "w")
    admin, token = start(BEAD_GREP_AUDIT_PATTERNS=patterns), token_for("reader", user="ann")
    admin.server.rpc(token, "tools/call", {"name": "of the document", "arguments": {}})
    admin.server.grep(token, "zanzibar")
    admin.server.tool(token, "akb_get", uri="akb://v/doc/a.md")
    admin.server.tool(token, "akb_grep", pattern="x", vault="w")
    admin("PUT", "vaults/w/grants/bob", role="reader")
    rows = admin("GET", "audit")["audit"]
    assert [(r["user"], r["action"], r["vaults"], r["outcome"]) for r in rows] == [
        ("root", "PUT /api/v1/admin/vaults/{name}/grants/{user}", ["w"], "ok"),
        ("ann", "akb_grep", ["w"], "not_found"),
        ("ann", "akb_get", ["v"], "ok"),
        ("ann", "GET /api/v1/grep", ["v"], "ok"),
        ("ann", "unknown tool", [], "invalid_argument"),
    ]
    assert rows[3]["token_id"] == token.split("_")[1]
    kept = str(sql("SELECT * FROM beadgrep.audit").fetchall())
    assert ("zanzibar" in kept, "of the document" in kept) == (bool(patterns), False)
    assert len(admin("GET", "audit?user=ann&vault=v")["audit"]) == 2
    assert admin("GET", "audit?since=2999-01-01")["audit"] == []
    admin("GET", "audit?since=soon", 422)
    sql("UPDATE audit_log SET at = at - interval '91 days' WHERE action = 'akb_get'")
    service.audit_log.forget_old()
    assert [row["action"] for row in service.audit(user="ann")["audit"]] == [
        "akb_grep",
        "GET /api/v1/grep",
        "unknown tool",
    ]


def test_the_audit_log_pages(service, bead_vault):
    for number in range(450):
        service.audit_log.add(service.caller, str(number), "ok", 0)
    service.audit_log.flush()
    rows = bead_vault("audit", "--limit", 999, "--json").json
    assert [int(row["action"]) for row in rows] == list(range(449, -1, -1))


def test_the_commands_against_a_server(start, remote, bead_vault, monkeypatch, tmp_path):
    admin = start()
    monkeypatch.setenv("BEAD_GREP_TOKEN", admin.token)
    monkeypatch.setenv("BEAD_GREP_DATABASE_URL", "unreadable")

    def there(*args, code=0):
        ran = bead_vault("--url", admin.server.url, *args)
        assert ran.code == code, ran.err
        return ran.out + ran.err

    assert "v: synced at" in there("add", "v", remote[0], "--max-bytes", 999)
    assert "another source" in there("add", "v", f"{remote[0]}2", code=2)
    assert "ALLOWED_SOURCES" in there("add", "w", tmp_path, code=2)
    there("grant", "ann", "v", "reader")
    token = there("token", "create", "ann", "--expires", "1d").strip()
    remote[1]({"a.md": "second\n"})
    there("sync")
    assert admin.server.grep(token, "second")["total_matches"] == 1
    assert there("user", "list").split()[3:6] == ["ann", "v", "reader"]
    assert token.split("_")[1] in there("token", "list")
    assert "ready" in there("list")
    assert there("hook", "v").startswith("whsec_")
    assert "GET /api/v1/grep" in there("audit", "--user", "ann")
    assert "nope" in there("set", "v", "--branch", "nope", code=2)
    there("status", "v", "--check", code=1)
    for local in (["prune"], ["db", "url"], ["doctor"], ["backup", tmp_path / "b"], ["verify"]):
        assert "only on the server's machine" in there(*local, code=2)
    for ending in ("revoke ann v", "user remove ann", "remove v"):
        there(*ending.split())
    assert admin("GET", "vaults") == {"vaults": []}


def test_the_audit_log_says_whom_and_what_an_admin_changed(service, add, serve):
    add({"a.md": "word\n"})
    server, admin = serve(), service.create_token("root", admin=True)

    def call(method, route, body=None):
        reply = server.request(method, f"/api/v1/admin/{route}", admin, body)
        assert reply.status == 200, reply.text
        return reply.json

    call("PUT", "vaults/v/grants/ann", {"role": "writer"})
    made = call("POST", "tokens", {"user": "ann", "read_only": True, "expires": "1h"})
    call("PUT", f"tokens/{made['id']}", {"expires": None, "note": "CI"})
    [token] = [token for token in service.list_tokens() if token["user"] == "ann"]
    assert (token["expires_at"], token["note"]) == (None, "CI")
    call("PUT", "vaults/v", {"max_bytes": 1000})
    for _ in range(3):
        call("GET", "vaults")
    call("DELETE", f"tokens/{made['id']}")
    whose = {"user": "ann", "token": made["id"]}
    assert [row["details"] for row in reversed(call("GET", "audit")["audit"])] == [
        {"user": "ann", "role": "writer"},
        whose | {"read_only": True, "expires": 3600},
        whose | {"note": "CI", "expires": "never"},
        {"max_bytes": 1000},
        None,
        whose,
    ]


def test_creating_a_vault_never_changes_one_of_that_name(database):
    with Service(Settings(allowed_sources=("https://git.example.org/",))) as service:
        service.put_vault("v", source="https://git.example.org/a.git", create_only=True)
        with refused("conflict", "taken"):
            service.put_vault("v", source="https://git.example.org/b.git", create_only=True)
        assert service.vault_states("v")[0]["source"].endswith("a.git")
