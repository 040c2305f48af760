"""Filters, the timeline and past versions, on the page."""

import re
import subprocess

from playwright.sync_api import expect

from tests.faces.web.browsing import copied, press
from tests.gits import once_before
from tests.support import GUID, commit, eventually, git


def test_filters_narrow_a_search_and_front_matter_is_offered(add, serve, token_for, visit):
    final, draft = "---\nstatus: final\n---\n", "---\nstatus: draft\n---\n"
    texts = [
        f"{final}word a, b\n",
        f"{final}word a, b old\n",
        f"{final}word a b\n",
        f"{draft}word a, b\n",
    ]
    add({f"{number}.md": text for number, text in enumerate(texts)})
    server, token = serve(), token_for("reader")
    page = visit(server, token, "/?q=word")
    page.get_by_text("More options").click()
    page.get_by_label("Front matter", exact=True).fill("status=final")
    expect(page.locator(".summary")).to_contain_text("in 3 documents")
    expect(page.locator("#properties option")).to_have_count(3)
    expect(page.locator("#properties [value='status=final']")).to_have_attribute(
        "label", "3 documents"
    )
    page.get_by_label("Also having").fill("a, b")
    page.get_by_label("Lacking").fill("absent")
    page.get_by_label("Lacking").last.fill("old")
    expect(page.locator(".summary")).to_contain_text("in 1 document")
    page.reload()
    expect(page.locator(".file a")).to_have_text(["0.md"])
    expect(page.get_by_label("Lacking")).to_have_count(3)


def test_the_timeline_opens_a_document_as_it_was(add, serve, token_for, visit):
    repo = add({"a.md": "intro\nthe limit is 0\n"})
    for number in range(1, 22):
        commit(repo, {"a.md": f"the limit is {number}\n"})
    page = visit(serve(), token_for("reader"), "/?q=limit")
    page.get_by_text("More options").click()
    page.get_by_label("History", exact=True).check()
    expect(page.locator(".summary")).to_have_text("43 changed lines in 22 commits")
    press(page, "Load more")
    expect(page.locator("#results .card")).to_have_count(22)
    page.locator(".removed a").last.click()
    expect(page.locator(".chosen")).to_have_text("2the limit is 0")
    page.go_back()
    expect(page.locator("#results .card")).to_have_count(22)


def test_the_past_is_named_in_every_way_that_leads_to_it(add, serve, token_for, visit):
    note = f".agents/{GUID}/notes/02-x.md"
    repo = add({"a.md": "the limit is 1\n", f".agents/{GUID}/about.md": "Slug: my-bead\n"})
    first = git(repo, "rev-parse", "HEAD")
    git(repo, "mv", "a.md", "b@2.md")
    commit(repo)
    commit(repo, {"b@2.md": "intro\nthe limit is 1\n", note: "a limit\n"})
    server = serve()
    page = visit(server, token_for("reader"), f"/?q=limit&at={first}")
    page.get_by_text("More options").click()
    expect(page.locator("summary").get_by_text(f"As of: {first}")).to_be_visible()
    cited = f'v / a.md@{first[:12]} · L1: "the limit is 1"'
    press(page, "Cite line 1")
    assert copied(page, "v / ") == cited
    page.locator("a.number").click()
    expect(page.locator(".past")).to_contain_text(f"past version: commit {first[:10]}, of ")
    expect(page.locator(".chosen mark")).to_have_text("limit")
    press(page, "Copy URI")
    assert copied(page, "akb:") == f"akb://v/doc/a.md@{first}"
    press(page, "Cite line 1")
    assert copied(page, "v / ") == cited

    page.goto(f"{server.url}/?q=limit&history=1")
    expect(page.locator("#results h3")).to_have_text(
        ["v / my-bead (815840e8) · notes/02", "v / a.md"]
    )
    expect(page.locator(".added mark")).to_have_text(["limit"] * 2)
    page.locator("a.number").first.click()
    page.get_by_role("link", name="Open today's version").click()
    expect(page.locator(".line code")).to_have_text("a limit")
    expect(page.locator(".past")).to_have_count(0)

    page.goto(f"{server.url}/?q=limit+is&blame=1")
    page.locator("a.blame").click()
    expect(page.locator(".past")).to_contain_text(first[:10])
    expect(page.locator(".chosen")).to_have_text("1the limit is 1")
    expect(page.locator(".warning")).to_have_count(0)


def test_wrapped_and_long_hits_are_shown_whole_and_once(add, serve, token_for, visit):
    long = f"{'😀 word ' * 900}needle{' word' * 900}\n"
    add({"a.md": "top\nThe change\nlog, and a change\nlog.\nend\n", "b.md": long})
    server = serve()
    page = visit(server, token_for("reader"), "/?q=change+log&phrase=1")
    expect(page.locator(".line .number")).to_have_text(list("12345"))
    expect(page.locator("mark")).to_have_text(["change", "log"] * 2)
    page.locator("a.number").first.click()
    press(page, "Cite lines 2–3")
    assert copied(page, "v / ") == 'v / a.md · L2: "The change log, and a change"'
    expect(page.locator("mark")).to_have_text(["change", "log"] * 2)
    expect(page.locator(".warning")).to_have_count(0)

    page.goto(f"{server.url}/?q=needle")
    page.locator("a.number").click()
    expect(page.locator(".chosen mark")).to_have_text("needle")
    page.reload()
    expect(page.locator(".chosen mark")).to_have_text("needle")
    expect(page.locator(".warning")).to_have_count(0)


def test_filters_alone_list_documents_and_a_date_takes_all_vaults(
    service, add, serve, token_for, visit
):
    add({"a.md": "---\nstatus: final\n---\nword\n", "d/b.md": "word\n", "empty.md": ""})
    add({"c.md": "word\n"}, "w")
    service.grant("reader", "w", "reader")
    server, held = serve(), []
    page = visit(server, token_for("reader"), "/?where=!status&vault=v")
    expect(page.locator("td")).to_have_text(["v / d/b.md", "v / empty.md"])
    page.route("**/documents?*", lambda route: held.append(route))
    page.get_by_role("link", name="d/b.md").click()
    expect(page.get_by_text("Loading…")).to_be_visible()
    eventually(lambda: page.wait_for_timeout(1) or held)[0].continue_()
    expect(page.locator(".line code")).to_have_text("word")
    page.goto(f"{server.url}/?q=word&at=2100-01-01")
    expect(page.locator(".chip.past")).to_have_count(3)


def test_a_history_that_is_being_indexed_shows_how_far_that_is(
    add, serve, token_for, visit, monkeypatch, tmp_path
):
    repo = add({"a.md": "word\n"})
    empty = "commit refs/heads/main\ncommitter T <t@example.org> 1700000000 +0000\ndata 0\n"
    script = f"{empty}from refs/heads/main^0\n\n" + f"{empty}\n" * 9999
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo, input=script.encode(), check=True)
    # At the pace of its first batch of commits, the index would take longer than a call may.
    once_before(monkeypatch, tmp_path, "diff-tree", "sleep 1.5")
    page = visit(serve(BEAD_GREP_TIMEOUT="12"), token_for("reader"), "/?q=word&history=1")
    expect(page.locator(".hint")).to_contain_text(re.compile(r"indexed: \d+%.* of 10,001 commits"))
    expect(page.locator(".added mark")).to_have_text("word")
