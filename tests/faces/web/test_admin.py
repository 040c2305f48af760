"""The Admin view."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.faces.web.browsing import assert_accessible, copied, press
from tests.gits import once_before
from tests.support import eventually, git, make_bare, write


@pytest.fixture
def admin(service, serve, visit, tmp_path):
    """Opens a part of Admin as `ops`, on a server that may fetch from `tmp_path`."""

    def opening(address="", **options):
        opening.server = serve(BEAD_GREP_ALLOWED_SOURCES=tmp_path.as_uri())
        token = service.create_token("ops", admin=True)
        return visit(opening.server, token, f"/?view=admin{address}", **options)

    return opening


def dialog(page):
    return page.get_by_role("dialog")


def answer(page, action, **fields):
    """Fills in the open dialog, and sends it."""
    for name, value in fields.items():
        control = dialog(page).locator(f"[name={name}]")
        is_menu = control.evaluate("control => control.tagName") == "SELECT"
        control.select_option(value) if is_menu else control.fill(value)
    dialog(page).get_by_role("button", name=action, exact=True).click()


def fact(page, name):
    return page.locator(f"dt:text-is('{name}') + dd")


def open_part(page, name):
    page.get_by_role("navigation", name="Admin").get_by_text(name).click()


def test_a_vaults_settings_are_shown_and_its_source_changes_only_when_confirmed(
    service, admin, tmp_path
):
    acme, other = (make_bare(tmp_path / f"{n}.git", {"a.md": n})[0] for n in ("acme", "other"))
    git(other, "branch", "drafts")
    service.add_vault("other", other.as_uri())
    service.grant("olga", "other", "reader")
    page = admin()
    press(page, "Add a vault")
    answer(page, "Add", name="other", source=acme.as_uri())
    expect(dialog(page).get_by_role("alert")).to_contain_text("The name other is taken")
    answer(page, "Add", name="acme")
    expect(fact(page, "State")).to_have_text("ready")
    open_part(page, "Vaults")
    press(page, "Add a vault")
    expect(dialog(page).get_by_label("Git URL")).to_have_value("")
    press(page, "Cancel")

    page.get_by_role("link", name="other", exact=True).click()
    press(page, "Edit")
    answer(page, "Save", branch="drafts", max_bytes="2.5")
    expect(fact(page, "Branch")).to_have_text("drafts")
    expect(fact(page, "Size cap")).to_have_text("2.5 MB")
    expect(page.get_by_role("button", name="Edit")).to_be_focused()
    [state] = service.vault_states("other")
    assert (state["source"], state["max_bytes"]) == (other.as_uri(), 2_500_000)
    press(page, "Edit")
    answer(page, "Save", branch="", max_bytes="")
    expect(fact(page, "Branch")).to_have_text("main (default)")
    expect(fact(page, "Size cap")).to_have_text("none")

    press(page, "Change source")
    answer(page, "Change the source", source=acme.as_uri())
    expect(dialog(page).get_by_label("olga will be able to read")).to_be_focused()
    assert service.vault_states("other")[0]["source"] == other.as_uri()
    page.keyboard.press("Space")
    answer(page, "Change the source")
    expect(fact(page, "Source")).to_have_text(acme.as_uri())

    press(page, "Remove")
    answer(page, "Remove the vault")
    expect(page.locator("td a")).to_have_text(["acme"])


def test_each_token_is_made_once_with_what_the_form_shows(service, add, admin):
    add({"a.md": "text\n"})
    for user in ("ann", "bob"):
        service.grant(user, "v", "reader")
    page = admin("&part=tokens")
    press(page, "New token")
    answer(page, "Create", user="ann", access="admin", expires="never")
    expect(dialog(page)).to_contain_text("The new admin token of ann")
    press(page, "Done")
    press(page, "New token")
    dialog(page).get_by_label("User", exact=True).fill("bob")
    dialog(page).get_by_role("button", name="Create").dblclick()
    press(page, "Copy the token")
    assert admin.server.grep(copied(page, "bg"), "text")["total_docs"] == 1
    press(page, "Done")
    [token] = [each for each in service.list_tokens() if each["user"] == "bob"]
    assert (token["admin"], token["expires_at"] - token["created_at"]) == (False, timedelta(30))

    page.get_by_role("link", name=token["id"]).click()
    press(page, "Edit")
    answer(page, "Save", note="The wiki's bot", expires="never")
    expect(fact(page, "What it is for")).to_have_text("The wiki's bot")
    expect(fact(page, "Expires")).to_have_text("never")
    press(page, "Revoke")
    answer(page, "Revoke the token")
    expect(page.locator("tbody tr")).to_have_count(2)

    page.get_by_role("row", name="yours, in use").get_by_role("link").click()
    press(page, "Revoke")
    answer(page, "Revoke the token")
    expect(dialog(page).get_by_label("locks you out")).to_be_focused()
    assert len(service.list_tokens()) == 2
    page.keyboard.press("Space")
    answer(page, "Revoke the token")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_a_new_name_is_confirmed_and_the_audit_log_says_who_got_what(service, add, admin, sql):
    add({"a.md": "text\n"})
    service.grant("ann", "v", "reader")
    zone = "Pacific/Kiritimati"  # It is 14 hours ahead of UTC.
    page = admin("&part=people", timezone_id=zone)
    press(page, "Grant a role")
    answer(page, "Grant", user="anm", vault="v", role="writer")
    expect(dialog(page).get_by_label("Nobody is called “anm”")).to_be_focused()
    answer(page, "Grant", user="ann")
    expect(page.get_by_role("row", name="ann")).to_contain_text("writer in v")
    assert [user["name"] for user in service.list_users()] == ["ann", "ops"]

    page.get_by_role("link", name="ann").click()
    press(page, "Edit")
    answer(page, "Save", name="Ann Lee", email="ann@example.org")
    expect(fact(page, "Full name")).to_have_text("Ann Lee")
    press(page, "Revoke the role of ann in v")
    answer(page, "Revoke the role")
    expect(page.get_by_text("No role is granted.")).to_be_visible()

    open_part(page, "Audit log")
    granted = page.get_by_role("row", name="Granted a role")
    expect(granted).to_contain_text(re.compile("user: ann"))
    expect(granted).to_contain_text("role: writer")
    expect(granted.get_by_role("link")).to_have_text(f"token {service.list_tokens()[0]['id']}")
    midnight = datetime.now(ZoneInfo(zone)).replace(hour=0, minute=0, second=0)
    for action, shift in (("PUT%grants%", 1), ("DELETE%grants%", -1)):
        moment = (midnight + timedelta(minutes=shift)).astimezone(UTC)
        assert sql("UPDATE audit_log SET at = %s WHERE action LIKE %s", moment, action).rowcount
    page.get_by_label(f"Since ({zone})").fill(str(midnight.date()))
    page.get_by_label("Only admins' changes").check()
    press(page, "Show")
    expect(page.locator("td [title]")).to_have_text(["Edited a person", "Granted a role"])
    expect(granted).to_contain_text("12:01:00 AM")


def test_a_sync_leaves_the_focus_alone_and_is_followed_past_a_failure(
    service, admin, monkeypatch, tmp_path
):
    service.add_vault("v", make_bare(tmp_path / "r.git", {"a.md": "text\n"})[0].as_uri())
    wait = f"for _ in $(seq 1200); do [ -e {tmp_path}/go ] && break; sleep 0.1; done"
    once_before(monkeypatch, tmp_path, "fetch", wait)
    service.put_vault("v")
    page = admin()
    expect(page.locator("td .chip")).to_have_text("syncing")
    link = page.get_by_role("link", name="v", exact=True).element_handle()
    link.focus()
    page.route("**/admin/vaults", lambda route: route.abort(), times=1)
    expect(page.get_by_text("This may be out of date")).to_be_visible()
    write(tmp_path, {"go": ""})
    expect(page.locator("td .chip")).to_have_text("ready")
    expect(page.get_by_text("This may be out of date")).to_have_count(0)
    assert link.evaluate("link => link === document.activeElement")
    actions = [row["action"] for row in service.audit()["audit"]]
    assert actions.count("GET /api/v1/admin/vaults") == 1


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_long_names_fit_and_a_webhook_is_explained_on_screen(
    service, admin, tmp_path, scheme, width
):
    name, page = "long-" * 19 + "name", admin(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 700})
    body = {"source": (tmp_path / ("missing" * 12)).as_uri()}
    token = page.evaluate("localStorage.getItem('bead-grep token')")
    admin.server.request("PUT", f"/api/v1/admin/vaults/{name}", token, body)
    service.grant("u" * 100, name, "reader")
    eventually(lambda: service.vault_states(name)[0]["state"] == "failed")

    def check(text):
        expect(page.get_by_text(text).first).to_be_visible()
        assert_accessible(page)
        cut_off = """all => all.filter((node) => node.scrollWidth > node.clientWidth + 1)
            .map((node) => node.outerHTML)"""
        assert page.locator(".card, dialog").evaluate_all(cut_off) == []

    for part, text in (("People", "reader in"), ("Audit log", "synced a vault"), ("Vaults", name)):
        open_part(page, part)
        check(text)
    page.get_by_role("link", name=name).click()
    check("The last sync failed")
    press(page, "Webhook")
    answer(page, "Make a secret")
    check("Settings → Webhooks")
    url, secret = dialog(page).locator("code").all()
    expect(secret).to_be_in_viewport(ratio=1)
    hook = url.inner_text().removeprefix(admin.server.url)
    signed = {"X-Gitlab-Token": secret.inner_text()}
    assert admin.server.request("POST", hook, body={}, headers=signed).status == 200
