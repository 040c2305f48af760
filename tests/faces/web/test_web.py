import re

import pytest
from playwright.sync_api import expect

from tests.faces.web.browsing import assert_accessible, copied, open_replace, press
from tests.support import GUID, commit, eventually

FILES = {
    "a.md": "# Alpha\n" + "filler\n" * 300 + "😀 東京 old text\n" + "filler\n" * 100,
    "d/b.md": "Old news\n",
    f".agents/{GUID}/about.md": "Slug: my-bead\n",
    f".agents/{GUID}/notes/02-x.md": "an old note\n",
    "skipped.md": b"\0",
}


def test_search_share_open_and_cite(add, serve, token_for, visit):
    add(FILES | {f"many/{n}.md": "plenty\n" for n in range(25)})
    server, token = serve(), token_for("reader")
    page = visit(server, token)
    page.keyboard.type("old")
    expect(page.locator(".summary")).to_contain_text("3 matching lines in 3 documents")
    expect(page.locator("mark")).to_have_text(["old", "old", "Old"])
    expect(page.get_by_text("Replace")).to_have_count(0)
    expect(page.get_by_text("Campaigns")).to_have_count(0)
    press(page, "Cite line 1")
    assert copied(page, "v / ") == 'v / my-bead (815840e8) · notes/02 · L1: "an old note"'
    page.get_by_label("Match case").check()
    expect(page.locator("mark")).to_have_count(2)

    shared = visit(server, token, page.url.removeprefix(server.url))
    expect(shared.locator("mark")).to_have_count(2)
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        shared.keyboard.press(key)
    expect(shared.locator(".chosen")).to_have_text("302😀 東京 old text")
    expect(shared.locator(".chosen")).to_be_in_viewport()
    press(shared, "Copy URI")
    assert copied(shared, "akb:") == "akb://v/doc/a.md"

    box = page.get_by_label("Search for")
    box.fill("plenty")
    press(page, "Load more")
    expect(page.locator("mark")).to_have_count(25)
    box.fill("nwes")
    expect(page.get_by_text("Not searched in v: skipped.md")).to_be_visible()
    press(page, "Show ranked results")
    expect(page.locator(".ranked")).to_contain_text("Old news")
    page.get_by_label("Regex").check()
    box.fill("(a")
    expect(page.get_by_role("alert")).to_contain_text("not balanced")


def test_preview_conflict_apply_and_undo_from_the_first_link(add, serve, visit):
    repo, server = add(FILES), serve()
    link = re.search(r"/#invitation=\S+", server.logged())[0]
    page = visit(server, address=link)
    page.get_by_label("Search for").fill("old")
    open_replace(page)
    page.get_by_label("Replace with").fill("new")
    press(page, "Preview")
    expect(page.locator(".added mark")).to_have_text(["new", "new", "New"])
    commit(repo, {"d/b.md": "Old news, edited\n"})
    press(page, "Apply to 3 documents")
    expect(page.get_by_role("alert")).to_contain_text("changed since the preview")
    press(page, "Preview again")
    press(page, "Apply to 3 documents")
    expect(page.locator(".success")).to_contain_text("Changed 3 documents")
    assert (repo / "d/b.md").read_text() == "New news, edited\n"
    page.get_by_role("link", name="Campaigns").click()
    press(page, "Undo")
    press(page, "Yes, undo it")
    expect(page.locator(".chip.undone")).to_be_visible()
    assert (repo / "d/b.md").read_text() == "Old news, edited\n"
    expect(visit(server, address=link).get_by_role("alert")).to_contain_text("link is unknown")
    assert "invitation" not in serve().logged()


def test_a_slow_earlier_reply_never_replaces_a_later_one(
    service, add, serve, token_for, visit, sql
):
    repo = add({"a.md": "early\n"})
    add({"a.md": "later\n"}, "w")
    service.grant("owner", "w", "owner")
    page = visit(serve(), token_for(), "/?vault=v")
    abandoned = []
    page.on("requestfailed", lambda request: abandoned.append(request.post_data_json))
    with service.database.apart() as conn, conn.transaction():
        # The first search really is slow: it has to sync, and waits for this lock.
        conn.execute("SELECT FROM vaults WHERE name = 'v' FOR UPDATE")
        commit(repo, {"a.md": "early, edited\n"})
        page.get_by_label("Search for").fill("early")
        eventually(
            lambda: (
                sql(
                    "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND "
                    "datname = current_database()"
                ).rowcount
            )
        )
        page.get_by_label("Vault").first.select_option("w")
        page.get_by_label("Search for").fill("later")
        expect(page.locator("mark")).to_have_text(["later"])
        # The browser has given up the first request, so its reply can never be shown.
        assert abandoned[0] == {"pattern": "early", "vault": ["v"], "context": 1}
    eventually(lambda: sql("SELECT FROM beadgrep.grep('edited')").rowcount)
    expect(page.locator("mark")).to_have_text(["later"])


def test_markup_shows_as_text_everywhere(add, serve, token_for, visit):
    tag = "<img src=x onerror=alert(1)>"
    add(
        {
            f"{tag}.md": f"# {tag}\n",
            f".agents/{GUID}/about.md": f"Slug: {tag}\n",
            f"{tag}.json": b"\0",
        }
    )
    server = serve()
    assert "default-src 'none'" in server.get("/").headers["Content-Security-Policy"]
    page = visit(server, token_for())

    def shows_as_text(selector):
        expect(page.locator(selector).last).to_contain_text(tag)
        assert page.locator("main img").count() == 0

    page.get_by_label("Search for").fill(tag)
    for selector in ("mark", ".bead", "h2 a", ".warning"):
        shows_as_text(selector)
    page.locator("h2 a").click()
    shows_as_text("h1")
    page.go_back()
    open_replace(page)
    press(page, "Preview")
    shows_as_text(".removed")
    press(page, "Apply")
    expect(page.locator(".success")).to_be_visible()
    page.get_by_role("link", name="Campaigns").click()
    shows_as_text("td a")
    page.locator("td a").click()
    shows_as_text(".removed")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_axe_finds_no_serious_fault_in_any_view(
    service, add, serve, token_for, visit, scheme, width
):
    add(FILES)
    campaign = service.replace("news", "tidings")["campaign_id"]
    server = serve()
    page = visit(server, color_scheme=scheme, viewport={"width": width, "height": 800})

    def check(selector):
        expect(page.locator(selector).first).to_be_visible()
        assert_accessible(page)

    check(".sign-in")
    page.get_by_label("Token").fill(token_for())
    press(page, "Sign in")
    page.get_by_label("Search for").fill("old")
    check("mark")
    open_replace(page)
    press(page, "Preview")
    check(".diff")
    views = {
        "document&uri=akb://v/doc/a.md&line=302": ".chosen",
        "campaigns": "table",
        f"campaigns&id={campaign}": ".diff",
        "vaults": ".vault",
        "links&part=orphans": "table",
    }
    for view, selector in views.items():
        page.goto(f"{server.url}/?view={view}")
        check(selector)
