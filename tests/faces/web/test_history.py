"""Filters and the timeline, on the page."""

from playwright.sync_api import expect

from tests.faces.web.browsing import press
from tests.support import commit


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
