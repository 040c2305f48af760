"""The API and MCP take an issuer's access tokens."""

import asyncio
import base64
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from joserfc import jwt
from joserfc.jwk import OctKey, RSAKey
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from beadgrep_pg import Settings
from tests.access.issuers import AUDIENCE, Provider, free_port, signing_key
from tests.remotes import silent
from tests.support import eventually, git, refused


def claims_of(token):
    return json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))


def roles(server, token):
    reply = server.get("/api/v1/vaults", token)
    assert reply.status == 200, reply.text
    return {vault["name"]: vault["role"] for vault in reply.json["vaults"]}


def test_a_subject_has_the_highest_role_of_their_own_and_their_groups(
    service, add, serve, provider
):
    for name in "uvw":
        add({"a.md": "word\n"}, name)
    server = serve(**provider.settings)
    admin = service.create_token("root", admin=True)
    route = "/api/v1/admin/vaults/v/grants/group%3A%2Fdocs%2Fwriters"
    assert server.request("PUT", route, admin, {"role": "writer"}).status == 200
    service.grant("group:all", "v", "reader")
    service.grant("group:all", "w", "reader")
    token = provider.access_token(preferred_username="ann", groups=["/docs/writers", "all"])
    assert roles(server, token) == {"v": "writer", "w": "reader"}
    service.grant("oidc:ann", "w", "owner")
    service.grant("oidc:ann", "v", "reader")
    assert roles(server, token) == {"v": "writer", "w": "owner"}
    service.revoke("group:/docs/writers", "v")
    assert roles(server, token) == {"v": "reader", "w": "owner"}
    assert roles(server, provider.access_token(groups="all")) == {"v": "reader", "w": "reader"}
    assert roles(server, provider.access_token()) == {}


def test_a_subject_takes_over_no_other_user_by_name(service, add, serve, provider):
    add({"a.md": "word\n"})
    service.grant("ann", "v", "owner")
    server = serve(**provider.settings)
    first, second = (provider.access_token(preferred_username="ann") for _ in range(2))
    assert roles(server, first) == {}
    service.grant("oidc:ann", "v", "reader")
    assert roles(server, second) == {}
    assert [user["name"] for user in service.list_users()] == ["ann", "oidc:ann", "oidc:ann-2"]
    with refused("not_found", "must sign in once"):
        service.grant("oidc:bob", "v", "reader")


def test_a_commit_has_the_name_and_email_from_the_issuer(service, add, serve, provider):
    repo = add({"a.md": "one two\n"})
    service.grant("group:all", "v", "writer")
    server = serve(**provider.settings)

    def author(word, **claims):
        token = provider.access_token(groups=["all"], **claims)
        assert server.tool(token, "akb_grep", pattern=word, replace="new")["replaced_docs"] == 1
        return git(repo, "log", "-1", "--format=%an <%ae>")

    assert author("one", name="Zoë <Z>", email="z@example.org") == "Zoë Z <z@example.org>"
    unverified = author("two", name="Eve", email="z@example.org", email_verified=False)
    assert unverified == "Eve <oidc-z-example.org-2@bead-grep.invalid>"


def test_a_local_users_commits_have_the_name_and_email_that_were_set(
    service, add, token_for, bead_vault
):
    repo = add({"a.md": "old\n"})
    token = token_for("writer", user="ann")
    assert bead_vault("user", "set", "ann", "--name", "Ann Lee").code == 0
    assert bead_vault("user", "set", "ann", "--email", "ann@example.org").code == 0
    assert "not an email" in bead_vault("user", "set", "ann", "--email", "a>\nb").err
    assert "no user" in bead_vault("user", "set", "anne", "--name", "Anne").err
    service.acting_as(service.authenticate(token)).replace("old", "new")
    assert git(repo, "log", "-1", "--format=%an <%ae>") == "Ann Lee <ann@example.org>"


def test_a_token_that_is_not_the_issuers_for_us_gets_401(database, serve, provider):
    server, key = serve(**provider.settings), signing_key("first")
    expiring, good = provider.access_token(lasts=1), provider.access_token()
    claims, header = claims_of(good), {"alg": "RS256", "kid": "first"}
    head, body, signature = good.split(".")

    def encoded(value):
        return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")

    def without(name):
        return jwt.encode(header, {k: v for k, v in claims.items() if k != name}, key)

    public_key = OctKey.import_key(key.as_dict()["n"])
    bad = {
        "forged": jwt.encode(header, claims, RSAKey.generate_key(2048)),
        "altered": f"{head}.{encoded(claims | {'groups': ['all']})}.{signature}",
        "unsigned": f"{encoded({'alg': 'none'})}.{body}.",
        "signed with the public key": jwt.encode(header | {"alg": "HS256"}, claims, public_key),
        "for another audience": provider.access_token("https://other.example.org"),
        "of another issuer": jwt.encode(header, claims | {"iss": "https://example.org"}, key),
        "not yet valid": jwt.encode(header, claims | {"nbf": claims["exp"]}, key),
        **{f"with no {name}": without(name) for name in ("exp", "aud", "iss", "sub")},
        **{junk: junk for junk in ("junk", "a.b.c", "e30.e30.", "W10.W10.W10", "MQ.MQ.MQ", "é")},
        "expired": expiring,
    }
    assert server.get("/api/v1/vaults", jwt.encode(header, claims, key)).status == 200
    time.sleep(max(0, claims_of(expiring)["exp"] + 1 - time.time()))
    with ThreadPoolExecutor(len(bad)) as threads:
        replies = threads.map(lambda token: server.get("/api/v1/vaults", token), bad.values())
    for kind, reply in zip(bad, replies, strict=True):
        assert reply.status == 401, kind
        assert 'error="invalid_token"' in reply.headers["WWW-Authenticate"]
    assert server.rpc(bad["expired"], "tools/list").status == 401


def test_keys_are_fetched_again_when_they_rotate(database, serve, tmp_path):
    with Provider(tmp_path, "first") as provider:
        server, old = serve(**provider.settings), provider.access_token()
        assert roles(server, old) == {}
        provider.stop()
        assert roles(server, old) == {}  # While it is down, its last keys serve.
        provider.start("second")
        assert roles(server, provider.access_token()) == {}
        assert server.get("/api/v1/vaults", old).status == 401


def test_an_issuer_that_hangs_leaves_our_own_tokens_working(add, serve, token_for, provider):
    add({"a.md": "word\n"})
    ours, theirs = token_for(), provider.access_token()
    with silent() as (listener, host), ThreadPoolExecutor() as threads:
        server = serve(**provider.settings | {"BEAD_GREP_OIDC_ISSUER": f"http://{host}"})
        waiting = threads.submit(server.get, "/api/v1/vaults", theirs)
        with listener.accept()[0] as asked:
            assert server.grep(ours, "word")["total_matches"] == 1
            assert not waiting.done()
            asked.shutdown(socket.SHUT_RDWR)
        assert waiting.result().json["error"] == "The issuer does not answer."


def test_the_mcp_sdks_oauth_client_finds_the_issuer_and_connects(service, add, serve, provider):
    add({"a.md": "word\n"})
    port = free_port()
    url = f"http://127.0.0.1:{port}/mcp"
    serve(port=port, **provider.settings | {"BEAD_GREP_OIDC_AUDIENCE": url})

    async def consent(page):
        async with httpx2.AsyncClient(follow_redirects=True) as browser:
            await browser.get(page)

    async def search():
        browsing = []

        async def open_url(page):
            browsing.append(asyncio.create_task(consent(page)))

        async with (
            httpx2.AsyncClient(auth=BrowserAuth("An agent", open_url=open_url)) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            await client.list_tools()
            service.grant("oidc:ann", "v", "reader")
            return await client.call_tool("akb_grep", {"pattern": "word"})

    assert json.loads(asyncio.run(search()).content[0].text)["total_matches"] == 1
    [row] = eventually(lambda: service.audit()["audit"])
    assert (row["user"], row["action"]) == ("oidc:ann", "akb_grep")


def test_the_metadata_names_the_public_url(database, serve, provider):
    server = serve(**provider.settings, BEAD_GREP_PUBLIC_URL=AUDIENCE + "/")
    path = "/.well-known/oauth-protected-resource"
    challenge = server.rpc(None, "tools/list").headers["WWW-Authenticate"]
    assert challenge == f'Bearer resource_metadata="{AUDIENCE}{path}"'
    metadata = server.get(path).json
    assert (metadata["resource"], metadata["authorization_servers"]) == (AUDIENCE, [provider.url])


def test_with_no_issuer_its_tokens_and_routes_are_refused(database, serve, provider):
    server = serve()
    reply = server.get("/api/v1/vaults", provider.access_token())
    assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert server.get("/.well-known/oauth-protected-resource").status == 404
    assert server.get("/auth/methods").json["issuer"] is None


@pytest.mark.parametrize(
    ("issuer", "words"), [("sso.example.org", "https://HOST"), ("https://example.org", "CLIENT_ID")]
)
def test_an_issuer_that_cannot_be_used_is_refused_at_the_start(monkeypatch, issuer, words):
    monkeypatch.setenv("BEAD_GREP_OIDC_ISSUER", issuer)
    with refused("invalid_argument", words):
        Settings()
