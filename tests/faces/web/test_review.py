"""The page as a review tool. Each test is a session, since a server takes seconds to start."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.faces.http.test_http import SLOW, SLOW_FILE
from tests.faces.web.browsing import copied, outcome, press, sign_in
from tests.faces.web.firefox import DOWN, ENTER, firefox
from tests.gits import once_before, script
from tests.support import GUID, commit, contents, eventually, git, make_bare, paths, write

FILES = {"a.md": "old and old\n", "b.md": "old\n", "c.md": "the old one\n"}
PREVIEW = "/?q=old&replace=new&preview=1"


def test_a_thousand_documents_are_reviewed_by_keyboard_across_a_reload(
    service, add, serve, token_for, visit
):
    repo = add({f"{n:04}.md": f"old and old\n{'x ' * 700}\n" for n in range(1000)})
    page = visit(serve(), token_for(), PREVIEW + "&single_commit=1")
    expect(page.locator(".diff")).to_have_count(1000)
    assert page.locator(".diff .lines").count() < 100
    for key in ("ArrowDown", "Space", "n", "ArrowDown", "ArrowDown", "Space"):
        page.keyboard.press(key)
    expect(page.locator(".diff").nth(1).locator(".added code")).to_have_text("new and old")
    last = page.locator(".diff").last
    last.scroll_into_view_if_needed()
    last.get_by_label("1:1").uncheck()
    expect(page.locator(".plan")).to_contain_text("1,996 matches · 4 left out")
    page.reload()
    expect(page.locator(".plan")).to_contain_text("1,996 matches · 4 left out")
    press(page, "Apply to 999 documents")
    expect(outcome(page)).to_contain_text("Changed 999 documents", timeout=60_000)
    firsts = [(repo / f"{n:04}.md").read_text().split("\n")[0] for n in (0, 1, 2, 999)]
    assert firsts == ["old and old", "new and old", "new and new", "old and new"]
    outcome(page).get_by_role("link").click()
    expect(page.locator(".diff")).to_have_count(999)
    assert service.campaigns()[0]["id"] in page.url


def test_what_was_done_last_outlives_a_reload_and_back(add, serve, token_for, visit):
    repo = add(FILES)
    page = visit(serve(), token_for(), PREVIEW, viewport={"width": 800, "height": 300})
    boxes = [page.get_by_label(f"Change {path}") for path in FILES]

    def stop_the_clock():
        expect(page.locator(".diff")).to_have_count(3)
        page.evaluate("window.setTimeout = () => -1")

    stop_the_clock()
    # More often than a browser lets a page write its history.
    boxes[0].evaluate("box => { for (let n = 0; n < 301; n++) box.click() }")
    boxes[1].uncheck()
    type_on = "box => { for (const _ of Array(300)) box.value += 'x', box.dispatchEvent(%s) }"
    page.get_by_label("Branch").evaluate(type_on % "new Event('input', {bubbles: true})")
    page.evaluate("new Promise((on) => (onscroll = () => scrollY === 99 && on(), scroll(0, 99)))")
    page.reload()
    expect(page.locator(".plan")).to_contain_text("1 match · 3 left out")
    expect(page.get_by_label("Branch")).to_have_value("x" * 300)
    eventually(lambda: page.evaluate("scrollY") == 99)

    page.get_by_label("Branch").fill("")
    page.get_by_role("link", name="Vaults").click()
    page.go_back()
    stop_the_clock()
    boxes[1].check()
    boxes[2].uncheck()
    page.go_forward()
    expect(page.locator(".vault")).to_be_visible()
    page.go_back()
    press(page, "Apply to 1 document")
    expect(outcome(page)).to_contain_text("Changed 1 document")
    assert [(repo / path).read_text() for path in FILES] == [FILES["a.md"], "new\n", FILES["c.md"]]

    page.get_by_label("Search for").fill("one")
    page.reload()
    expect(page.locator("mark")).to_have_text(["one"])


def test_ticks_that_cannot_be_remembered_are_warned_of(add, serve, token_for, visit):
    add(FILES)
    page = visit(serve(), token_for(), PREVIEW)
    expect(page.locator(".diff")).to_have_count(3)
    page.evaluate("""() => { for (let size = 2 ** 23; size >= 1; size /= 2)
        try { sessionStorage.setItem(size, "x".repeat(size)) } catch {} }""")
    page.locator(".diff .file input").evaluate_all("all => all.forEach((box) => box.click())")
    expect(page.get_by_text("a reload would tick them again")).to_be_visible()


def test_a_proposal_shows_the_remotes_link_and_later_its_undo(
    service, serve, token_for, visit, tmp_path
):
    bare, _ = make_bare(tmp_path / "r.git", FILES)
    script(bare / "hooks/post-receive", "echo 'See https://git.example/compare?new=1'")
    service.add_vault("v", bare.as_uri())
    page = visit(serve(), token_for(), PREVIEW)
    page.get_by_label("Change b.md").uncheck()
    page.get_by_label("Branch").fill("rename")
    press(page, "Propose 2 documents on rename")
    link = outcome(page).locator("pre a")
    expect(link).to_have_attribute("href", "https://git.example/compare?new=1")
    outcome(page).get_by_role("link").first.click()
    expect(page.locator("main .chip")).to_have_text("proposed")
    tip = git(bare, "rev-parse", "rename")
    git(bare, "branch", "-D", "rename")
    page.reload()
    expect(page.locator("main .chip")).to_have_text("withdrawn")
    git(bare, "update-ref", "refs/heads/main", tip)
    service.sync_vault("v")
    page.reload()
    expect(page.locator(".added mark")).to_have_text(["new"] * 3)
    press(page, "Undo")
    press(page, "Yes, undo it")
    expect(page.locator("main .chip")).to_have_text("undone")


def test_a_second_tab_is_told_that_nothing_was_written(add, serve, token_for, visit):
    repo, server = add(FILES), serve()
    first = visit(server, token_for(), PREVIEW)
    second = visit(server, address=PREVIEW, beside=first)
    expect(second.locator(".diff")).to_have_count(3)
    press(first, "Apply to 3 documents")
    expect(first.locator(".summary")).to_contain_text("0 matching lines")
    press(first, "Undo")
    press(first, "Yes, undo it")
    expect(first.locator(".summary")).to_contain_text("3 matching lines")
    first.get_by_text("Rename or replace").click()
    expect(first.locator("#results mark")).to_have_count(4)
    press(second, "Apply to 3 documents")
    expect(outcome(second)).to_contain_text(re.compile("Nothing was written.*then undone"))
    assert contents(repo) == {path: text.encode() for path, text in FILES.items()}


def test_signing_out_ends_the_links_token_and_other_tabs_follow(
    service, add, serve, token_for, visit
):
    add(FILES)
    server = serve()
    link = re.search(r"/#invitation=\S+", server.logged())[0]
    # The database is away for a moment, as the link is opened.
    with service.database.apart() as conn:
        conn.execute("ALTER TABLE tokens RENAME TO away")
        first = visit(server, address=link)
        expect(first.get_by_role("heading")).to_have_text("Not available")
        expect(first.get_by_role("alert")).not_to_contain_text("expired")
        conn.execute("ALTER TABLE away RENAME TO tokens")
    press(first, "Try again")
    first.get_by_label("Search for").fill("old")
    second = visit(server, address="/?q=old&vault=v", beside=first)
    expect(second).to_have_title("old · bead-grep")
    by_link = second.evaluate("localStorage.getItem('bead-grep token')")
    press(second, "Sign out")
    for page in (second, first):
        expect(page.get_by_label("Token")).to_be_visible()
        assert (page.title(), page.url) == ("bead-grep", server.url + "/")
    assert server.get("/api/v1/vaults", by_link).status == 401
    sign_in(second, pasted := token_for("writer", user="ana"))
    expect(first.locator("#account")).to_contain_text("ana")
    press(second, "Sign out")
    expect(second.get_by_label("Token")).to_be_visible()
    assert server.get("/api/v1/vaults", pasted).status == 200


def test_the_outcome_is_shown_when_the_reply_is_lost_or_the_view_is_left(
    service, add, serve, token_for, visit, monkeypatch, tmp_path
):
    add(FILES)
    wait = f"for _ in $(seq 1200); do [ -e {tmp_path}/go ] && break; sleep 0.1; done"
    armed = once_before(monkeypatch, tmp_path, "update-ref", wait)
    server = serve()
    page = visit(server, token_for(), PREVIEW)
    press(page, "Apply to 3 documents")
    eventually(lambda: page.wait_for_timeout(20) or not armed.exists())
    page.get_by_role("link", name="Campaigns").click()
    expect(page.locator("td .chip")).to_have_text("prepared")
    page.reload()
    expect(outcome(page)).to_contain_text("Looking up")
    write(tmp_path, {"go": ""})
    expect(outcome(page)).to_contain_text("Changed 3 documents")
    expect(page.locator("td .chip")).to_have_text("applied")

    page.goto(f"{server.url}/?q=new&replace=last&preview=1")
    expect(page.locator(".diff")).to_have_count(3)
    page.route("**/replace", lambda route: (route.fetch(), route.abort()))
    press(page, "Apply to 3 documents")
    expect(outcome(page)).to_contain_text("Changed 3 documents")
    assert (len(service.campaigns()), paths(service, "last")) == (2, list(FILES))

    page.route("**/undo", lambda route: (route.fetch(), route.abort()))
    press(page, "Undo")
    press(page, "Yes, undo it")
    expect(outcome(page)).to_contain_text("Undid campaign")


def test_a_write_that_is_cut_off_is_never_called_unwritten_and_then_made_in_silence(
    service, add, serve, token_for, visit, monkeypatch, tmp_path
):
    add(FILES)
    wait = f"for _ in $(seq 1200); do [ -e {tmp_path}/go ] && break; sleep 0.1; done"
    armed = once_before(monkeypatch, tmp_path, "ls-tree", wait)
    unarmed = armed.rename(tmp_path / "unarmed")
    server, token, lost = serve(), token_for(), []
    page = visit(server, token, PREVIEW)
    expect(page.locator(".diff")).to_have_count(3)
    page.route("**/replace", lambda it: (lost.append(it.request.post_data_json), it.abort()))
    press(page, "Apply to 3 documents")
    expect(outcome(page)).to_contain_text("has not made this change so far")
    unarmed.rename(armed)
    with ThreadPoolExecutor() as threads:
        late = threads.submit(server.request, "POST", "/api/v1/replace", token, lost[0])
        eventually(lambda: not armed.exists())
        with page.expect_request("**/writes/*"):
            page.wait_for_timeout(1)
        write(tmp_path, {"go": ""})
        expect(outcome(page)).to_contain_text("Changed 3 documents")
    assert [late.result().json["campaign_id"]] == [each["id"] for each in service.campaigns()]


def test_a_refusal_names_the_file_the_cause_and_the_next_step(
    service, add, serve, token_for, visit
):
    repo, other = add(FILES | {"overview/vault-skill.md": "old\n"}), add(FILES, "w")
    service.grant("writer", "w", "reader")
    server = serve()
    page = visit(server, token_for("writer"), PREVIEW + "&vault=v")
    press(page, "Leave the guide out")
    expect(page.get_by_label("Globs")).to_have_value("!overview/vault-skill.md")
    page.get_by_label("Change b.md").uncheck()
    expect(page.get_by_role("button", name="Apply to 2 documents")).to_be_enabled()
    commit(repo, {"b.md": "old\n\n\n\n\nedited\n"})
    press(page, "Apply to 2 documents")
    expect(page.get_by_role("alert")).to_contain_text("Changed: b.md.")
    write(repo, {"c.md": "old, dirty\n"})
    press(page, "Preview again")
    expect(page.get_by_text("Look again at b.md")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("in the way: c.md. Commit or stash")
    expect(page.get_by_role("button", name="Apply to 3 documents")).to_be_disabled()
    page.get_by_label("Change c.md").uncheck()
    expect(page.get_by_role("button", name="Apply to 2 documents")).to_be_enabled()
    expect(page.get_by_role("alert")).to_have_count(0)

    page.get_by_label("Vault").first.select_option("w")
    expect(page.get_by_text("You may read w, but not change it.")).to_be_visible()
    expect(page.get_by_text("Rename or replace")).to_have_count(0)
    shutil.rmtree(other)
    page.get_by_label("Search for").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("of w .*is gone.*operator"))
    reader = visit(server, token_for("reader"), "/?view=campaigns")
    expect(reader.locator("main")).to_contain_text("You may not see campaigns")


def test_back_returns_to_the_pages_the_place_and_the_search_before(add, serve, token_for, visit):
    repo = add({f"{n:02}.md": f"# Tidings {n}\nplenty\n" for n in range(45)})
    page = visit(serve(), token_for(), "/?q=plenty")
    expect(page.locator("mark")).to_have_count(20)
    commit(repo, {"99.md": "plenty\n"})
    press(page, "Load more")
    expect(page.locator(".summary")).to_contain_text("46 matching lines")
    expect(page.locator(".warning")).to_contain_text("changed since the first page")
    hit = page.locator("a.number").nth(35)
    hit.scroll_into_view_if_needed()
    scroll = page.evaluate("scrollY")
    commit(repo, {"35.md": "# Tidings\nnew\nlines\nplenty\n"})
    hit.click()
    expect(page.locator(".warning")).to_contain_text("line 2 is now line 4")
    expect(page.locator(".chosen mark")).to_have_text("plenty")
    page.go_back()
    expect(page.locator("mark")).to_have_count(40)
    eventually(lambda: page.evaluate("scrollY") == scroll > 0)
    hit = page.locator("a.number").nth(30)
    hit.click()
    expect(page.locator(".chosen")).to_be_visible()
    page.go_back()
    expect(hit).to_be_focused()

    page.get_by_label("Search for").fill("tidnigs")
    press(page, "Show ranked results")
    expect(page.locator(".ranked h2")).to_contain_text("20 of 45 documents")
    expect(page.locator(".ranked code mark").first).to_have_text("Tidings")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".chosen mark")).to_have_text("Tidings")
    page.go_back()
    expect(page.locator(".ranked a").nth(1)).to_be_focused()
    page.go_back()
    expect(page.get_by_label("Search for")).to_have_value("plenty")


def test_a_slow_search_runs_once_and_can_be_stopped(add, serve, token_for, visit):
    add(SLOW_FILE)
    # Only the search goes to the hasty server, since signing in must not run out of time.
    hasty, token, held = serve(BEAD_GREP_TIMEOUT="1.5"), token_for(), []
    page = visit(serve(), token, "/?regex=1")
    assert eventually(lambda: hasty.get("/api/v1/grep", token, q="quick").status == 200)  # Warm.
    page.route("**/grep", lambda route: held.append(route))
    page.get_by_label("Search for").fill(SLOW)
    expect(page.locator(".summary")).to_contain_text("Searching…")
    eventually(lambda: page.wait_for_timeout(1) or held)[0].continue_(
        url=f"{hasty.url}/api/v1/grep"
    )
    expect(page.get_by_role("alert")).to_contain_text("ran out of time")
    assert len(held) == 1
    press(page, "Try again")
    press(page, "Stop")
    expect(page.locator(".summary")).to_contain_text("Stopped.")
    assert hasty.get("/api/v1/grep", token, q=SLOW, regex=True).status == 408


def test_addresses_and_fields_mean_what_they_say(service, add, serve, token_for, visit):
    long = f"{'word ' * 300}needle{' word' * 300}\n"
    bead = {f".agents/{GUID}/about.md": "Slug: my-bead\na.c\n"}
    add({"Guides/Deep/a [1].md": "line\n" * 2500 + long + "a.c\n", "b.md": "abc\n"} | bead)
    add({"c.md": "a.c\n"}, "w")
    add({"d.md": "a.c\n"}, "x")
    for vault in "wx":
        service.grant("owner", vault, "owner")
    server = serve()
    phone = {"width": 360, "height": 700}
    page = visit(server, token_for(), "/?q=a.c&regex=0&vault=v&vault=w", viewport=phone)
    expect(page.locator("mark")).to_have_text(["a.c"] * 3)
    page.get_by_label("Bead").fill("my-bead (815840e8) · notes/02")
    expect(page.locator("mark")).to_have_count(1)
    page.get_by_label("Bead").fill("")
    page.get_by_label("Collection").fill("nowhere")
    expect(page.locator(".hint")).to_contain_text("Collection “nowhere”, or turn on Text files")
    page.get_by_label("Collection").fill("guides/deep ")
    expect(page.locator("mark")).to_have_count(1)
    page.get_by_label("Regex").check()
    page.get_by_label("Search for").fill("(a)[)](b")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("turn off Regex.*At character 7"))

    page.get_by_label("Search for").fill("needle")
    press(page, "Cite line 2501")
    cited = copied(page, "v / ")
    assert cited.startswith('v / Guides/Deep/a [1].md · L2501: "…') and " needle " in cited
    page.locator(".hit mark").click(force=True)  # On a phone the link covers the whole hit.
    expect(page.locator(".chosen mark")).to_be_in_viewport()
    top = page.locator("[data-line='2451']")
    page.get_by_text("Show earlier lines").scroll_into_view_if_needed()
    page.evaluate("scrollTo(0, 0)")
    before = top.bounding_box()["y"]
    press(page, "Show earlier lines")
    expect(page.locator(".line").first).to_have_attribute("data-line", "1451")
    assert abs(top.bounding_box()["y"] - before) < 2
    expect(page.locator(".chosen")).to_have_count(1)


def test_conditions_blame_and_history_have_their_controls(add, serve, token_for, visit):
    repo = add({"a.md": "---\nstatus: final\n---\nold, a, b\n", "b.md": "old, a\n"})
    page = visit(serve(), token_for(), "/?q=old")
    expect(page.locator("mark")).to_have_count(2)
    page.get_by_text("More options").click()
    page.get_by_label("Also having").fill(", a")
    page.get_by_label("Also having").last.fill(", b")
    expect(page.locator("#results h2")).to_have_text(["v / a.md"])
    page.get_by_label("Blame").check()
    expect(page.locator(".blame")).to_contain_text("Test, ")
    page.get_by_label("Front matter", exact=True).fill("status=draft")
    expect(page.locator(".summary")).to_contain_text("0 matching lines")
    commit(repo, {"b.md": "new\n"})
    page.goto(page.url.partition("?")[0] + "?q=old&history=1")
    expect(page.locator(".summary")).to_have_text("3 changed lines in 2 commits")
    page.locator(".removed a").click()
    expect(page.locator(".chosen code")).to_have_text("old, a")


def test_the_main_path_in_firefox(add, serve, token_for, tmp_path):
    repo, server = add(FILES), serve()
    with firefox(tmp_path / "profile") as page:
        page.send("Navigate", url=server.url)
        page.type("//input[@id='token']", token_for() + ENTER)
        page.type("//input[@id='q']", "old")
        page.find("//mark[.='old']")
        page.click("//a[@class='number']")
        page.find("//*[contains(@class, 'chosen')]//mark[.='old']")
        page.send("Back")
        page.click("//summary[.='Rename or replace']")
        page.keys("new" + ENTER)
        page.type("//input[@aria-label='Change a.md']", DOWN)
        page.keys(" ")
        page.find("//code[.='old and new']")
        page.send("Refresh")
        page.find("//code[.='old and new']")
        page.click("//button[.='Apply to 3 documents']")
        page.click("//*[contains(@class, 'success')]//button[.='Undo']")
        assert (repo / "a.md").read_text() == "old and new\n"
        page.click("//button[.='Yes, undo it']")
        page.find("//span[starts-with(., 'Undid campaign')]")
    assert (repo / "a.md").read_text() == FILES["a.md"]
