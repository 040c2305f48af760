"""The code flow and its session cookie, as a browser goes through them."""

from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest

from tests.access.issuers import free_port
from tests.support import eventually


@pytest.fixture
def site(database, serve, provider):
    def start(**env):
        port = free_port()
        client, secret = provider.register(redirect_uris=[f"http://127.0.0.1:{port}/auth/callback"])
        settings = {"CLIENT_ID": client, "CLIENT_SECRET": secret, "ISSUER": provider.url} | env
        return serve(port=port, **{f"BEAD_GREP_OIDC_{key}": v for key, v in settings.items()})

    return start


def signed_in(server):
    browser = httpx2.Client(base_url=server.url, follow_redirects=True)
    assert browser.get("/auth/login?q=a%26b&word=1").url == f"{server.url}/?q=a%26b&word=1"
    return browser


def callback_for(browser):
    """The address to which the issuer sends the browser back, not yet opened."""
    request = browser.build_request("GET", "/auth/login")
    while request.url.path != "/auth/callback":
        request = browser.send(request, follow_redirects=False).next_request
    return request.url


def test_a_session_has_the_profile_and_the_groups_from_the_issuer(service, add, site):
    add({"a.md": "word\n"})
    service.grant("group:people", "v", "reader")
    who = signed_in(site()).get("/api/v1/vaults").json()
    assert (who["full_name"], who["admin"], who["vaults"][0]["role"]) == ("Dr ann", False, "reader")
    # A token of ours could outlive the membership, so it has none of the groups' roles.
    assert service.authenticate(service.create_token(who["user"])).roles == {}


def test_the_flow_uses_pkce_and_no_script_can_read_its_cookies(site):
    browser = httpx2.Client(base_url=site().url)
    asked = parse_qs(urlsplit(browser.get("/auth/login").headers["location"]).query)
    assert (asked["response_type"], asked["code_challenge_method"]) == (["code"], ["S256"])
    assert "code_verifier" not in asked
    cookies = browser.get(callback_for(browser)).headers.get_list("set-cookie")
    assert all("HttpOnly" in cookie for cookie in cookies)
    assert "SameSite=strict" in cookies[0]


def test_a_sign_in_cannot_be_finished_in_another_browser(site):
    server = site()
    starter, other = (httpx2.Client(base_url=server.url) for _ in range(2))
    link = callback_for(starter)
    for _ in range(2):
        other.get(link)
        methods = other.get("/auth/methods").json()
        assert (methods["has_session"], "another browser" in methods["failure"]) == (False, True)
        callback_for(other)  # The second time, it has a sign-in of its own under way.


def test_another_page_cannot_use_the_session(service, add, site):
    add({"a.md": "old\n"})
    service.grant("group:people", "v", "writer")
    server = site()
    browser, body = signed_in(server), {"pattern": "old", "replace": "new"}
    for headers in ({}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}):
        assert browser.post("/api/v1/replace", json=body, headers=headers).status_code == 403
    assert browser.get("/api/v1/vaults", headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert browser.post("/mcp", json={}).status_code == 401
    done = browser.post("/api/v1/replace", json=body, headers={"Origin": server.url})
    assert done.json()["replaced_docs"] == 1


def test_a_session_ends_by_signing_out_by_revocation_and_in_time(service, site):
    server = site(ADMIN_GROUP="people")
    browser = signed_in(server)
    [token] = browser.get("/api/v1/admin/tokens").json()["tokens"]
    assert token["session"]
    copy = httpx2.Client(base_url=server.url, cookies=dict(browser.cookies))
    assert browser.delete("/api/v1/session", headers={"Origin": server.url}).json()["ended"]
    assert copy.get("/api/v1/vaults").status_code == 401
    assert not browser.get("/auth/methods").json()["has_session"]

    browser = signed_in(server)
    service.remove_user(token["user"])
    assert browser.get("/api/v1/vaults").status_code == 401

    brief = site(SESSION="2s")
    kept = httpx2.Client(base_url=brief.url, cookies=dict(signed_in(brief).cookies))
    eventually(lambda: kept.get("/api/v1/vaults").status_code == 401)
    assert service.list_tokens() == []


def test_a_wrong_client_secret_is_reported_on_the_page(site):
    browser = httpx2.Client(base_url=site(CLIENT_SECRET="wrong").url, follow_redirects=True)
    browser.get("/auth/login")
    assert "invalid_client" in browser.get("/auth/methods").json()["failure"]
    assert browser.get("/auth/methods").json()["failure"] is None
