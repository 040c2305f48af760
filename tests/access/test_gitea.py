"""With a real forge: signing in, a private source, its webhook, and a proposal merged there."""

import base64

import pytest
from playwright.sync_api import expect

from tests.access.issuers import PASSWORD, free_port, running_gitea
from tests.faces.web.browsing import press
from tests.support import eventually, reachable_folder


@pytest.fixture(scope="module")
def gitea():
    with reachable_folder() as folder, running_gitea(folder) as running:
        yield running


def test_a_team_signs_in_and_works_on_a_private_repository(service, serve, visit, gitea):
    def push(path, text):
        content = base64.b64encode(text.encode()).decode()
        gitea.api("POST", f"repos/docs/handbook/contents/{path}", {"content": content})

    ann = {"username": "ann", "full_name": "Ann Lee", "email": "ann@example.org"}
    gitea.api("POST", "admin/users", ann | {"password": PASSWORD, "must_change_password": False})
    gitea.api("POST", "orgs", {"username": "docs"})
    team = gitea.api("POST", "orgs/docs/teams", {"name": "writers", "units": ["repo.code"]})
    gitea.api("PUT", f"teams/{team['id']}/members/ann")
    gitea.api("POST", "orgs/docs/repos", {"name": "handbook", "private": True, "auto_init": True})
    port = free_port()
    callback = f"http://127.0.0.1:{port}/auth/callback"
    application = {"name": "bead-grep", "redirect_uris": [callback], "confidential_client": True}
    client = gitea.api("POST", "user/applications/oauth2", application)
    server = serve(
        port=port,
        BEAD_GREP_OIDC_ISSUER=gitea.url,
        BEAD_GREP_OIDC_CLIENT_ID=client["client_id"],
        BEAD_GREP_OIDC_CLIENT_SECRET=client["client_secret"],
    )

    source = gitea.url.replace("//", f"//boss:{PASSWORD}@") + "/docs/handbook.git"
    service.add_vault("v", source, poll=3600)
    service.grant("group:docs:writers", "v", "writer")
    hook = {"url": f"{server.url}/api/v1/hooks/v", "secret": service.new_hook_secret("v")}
    hook = {"type": "gitea", "active": True, "config": hook | {"content_type": "json"}}
    gitea.api("POST", "repos/docs/handbook/hooks", hook)
    push("a.md", "The colour of money\n")
    eventually(lambda: service.grep("colour")["total_docs"])

    page = visit(server, address="/?q=colour&replace=color&preview=1", issuer=gitea.url)
    other_tab = visit(server, beside=page)
    page.get_by_role("link", name="Sign in with localhost").click()
    page.locator("#user_name").fill("ann")
    page.locator("#password").fill(PASSWORD)
    page.keyboard.press("Enter")
    press(page, "Authorize Application")
    expect(page.locator("#account")).to_contain_text("Ann Lee")
    expect(other_tab.locator("#account")).to_contain_text("Ann Lee")
    assert page.evaluate("[document.cookie, localStorage.length]") == ["", 0]

    page.get_by_label("Branch").fill("spelling")
    press(page, "Propose")
    [campaign] = eventually(lambda: [c for c in service.campaigns() if c["state"] == "proposed"])
    [proposed, *_] = gitea.api("GET", "repos/docs/handbook/commits?sha=spelling")
    author = proposed["commit"]["author"]
    assert (author["name"], author["email"]) == ("Ann Lee", "ann@example.org")
    pulls = "repos/docs/handbook/pulls"
    opened = gitea.api("POST", pulls, {"title": "Spelling", "head": "spelling", "base": "main"})
    pull = f"{pulls}/{opened['number']}"
    eventually(lambda: gitea.api("GET", pull)["mergeable"])
    gitea.api("POST", f"{pull}/merge", {"Do": "squash"})
    eventually(lambda: service.campaign(campaign["id"])["state"] == "applied")
    assert service.grep("color of money")["total_docs"] == 1

    press(page, "Sign out")
    for tab in (page, other_tab):
        expect(tab.get_by_role("heading", name="Sign in")).to_be_visible()
    assert service.list_tokens() == []
