"""Rename on the page, links that follow it, and a vault's broken links."""

from playwright.sync_api import expect

from tests.faces.web.browsing import open_replace, outcome, press
from tests.support import commit, contents, git

LINKED = {
    "a.md": "# The opcode\n\nAn opcode, and `opcode`.\n",
    "b.md": "See [it](a.md#the-opcode).\n",
}
RENAME = "/?q=opcode&rename=mnemonic&preview=1"


def applying(page, documents):
    return page.get_by_role("button", name=f"Apply to {documents} document")


def added(page):
    return page.locator(".added code")


def test_rename_is_the_first_choice_for_a_term(add, serve, token_for, visit):
    repo = add(LINKED | {"c.md": "Opcodes: https://example.org/opcode\n"})
    page = visit(serve(), token_for(), "/?q=opcode")
    page.get_by_text("Rename or replace").click()
    expect(page.get_by_role("radio", name="Rename")).to_be_checked()
    page.get_by_label("Regex").check()
    expect(page.get_by_role("radio", name="Rename")).to_be_disabled()
    expect(page.get_by_role("radio", name="Replace")).to_be_checked()
    page.get_by_label("Regex").uncheck()
    page.get_by_label("New name").fill("mnemonic")
    press(page, "Preview")
    expect(page.locator("#review")).to_contain_text(
        "leaves 1 in code; 2 in URLs and file names; 1 in longer forms"
    )
    page.reload()
    applying(page, 2).click()
    expect(outcome(page)).to_contain_text("Changed 2 documents")
    assert contents(repo) == {
        "a.md": b"# The mnemonic\n\nA mnemonic, and `opcode`.\n",
        "b.md": b"See [it](a.md#the-mnemonic).\n",
        "c.md": b"Opcodes: https://example.org/opcode\n",
    }


def test_links_follow_the_ticks_and_none_breaks_unasked(add, serve, token_for, visit):
    repo = add(LINKED)
    page = visit(serve(), token_for(), RENAME)
    link, heading = page.get_by_label("Change b.md"), page.get_by_label("1:7")
    heading.uncheck()
    expect(applying(page, 1)).to_be_enabled()
    expect(added(page)).to_have_text(["A mnemonic, and `opcode`."])
    expect(link).not_to_be_checked()
    expect(heading).to_be_focused()

    heading.check()
    expect(applying(page, 2)).to_be_enabled()
    link.uncheck()
    expect(page.get_by_role("alert")).to_contain_text("1 working link would break")
    expect(page.get_by_role("alert")).to_contain_text("b.md:1")
    expect(applying(page, 1)).to_be_disabled()
    page.get_by_label("Allow breaking").check()
    applying(page, 1).click()
    expect(outcome(page)).to_contain_text("This broke 1 working link")
    assert git(repo, "diff", "--name-only", "HEAD^") == "a.md"


def test_a_link_that_only_one_choice_changes_gets_a_tick_box(add, serve, token_for, visit):
    # One hit takes a heading out of those called Step, and the other adds one. So the last
    # heading's anchor changes only if one hit is left out.
    repo = add({"a.md": "# Step\n\n# Ste\n\n# STEP\n", "b.md": "[it](a.md#step-1)\n"})
    query = "regex=1&case_sensitive=1&q=(Step?)$&replace=$1p"
    page = visit(serve(), token_for(), f"/?{query}&preview=1")
    expect(applying(page, 1)).to_be_enabled()
    page.get_by_label("3:3").uncheck()
    expect(added(page)).to_have_text(["# Stepp", "[it](a.md#step)"])
    page.get_by_label("Change b.md").uncheck()
    expect(page.get_by_role("alert")).to_contain_text("1 working link would break")
    page.get_by_label("3:3").check()
    applying(page, 1).click()
    expect(outcome(page)).to_contain_text("Changed 1 document")
    assert (repo / "a.md").read_text() == "# Stepp\n\n# Step\n\n# STEP\n"


def test_ticks_outlive_a_change_of_options_and_wrapped_diffs_follow_them(
    add, serve, token_for, visit
):
    repo = add({"a.md": "The change\nlog, and a change\nlog.\n", "b.md": "Change log\n"})
    page = visit(serve(), token_for(), "/?q=change+log&rename=release+notes&preview=1")
    page.get_by_label("1:5").uncheck()
    expect(added(page)).to_have_text(["log, and a release", "notes.", "Release notes"])
    page.get_by_label("Change b.md").uncheck()
    page.get_by_label("New name").fill("event list")
    page.get_by_label("Whole word").check()
    press(page, "Preview")
    expect(page.locator(".plan")).to_contain_text("1 match · 2 left out")
    applying(page, 1).click()
    expect(outcome(page)).to_contain_text("Changed 1 document")
    assert contents(repo) == {
        "a.md": b"The change\nlog, and an event\nlist.\n",
        "b.md": b"Change log\n",
    }


def test_replace_keeps_case_and_links_by_default(add, serve, token_for, visit):
    add(LINKED | {"c.md": "Old\n"})
    page = visit(serve(), token_for(), "/?q=old")
    open_replace(page)
    page.get_by_label("Replace with").fill("new")
    press(page, "Preview")
    expect(added(page)).to_have_text("New")
    page.get_by_label("Preserve case").select_option("No")
    press(page, "Preview")
    page.reload()
    expect(added(page)).to_have_text("new")

    # Here the pattern itself matches the link, which must not change without its heading.
    page.get_by_label("Search for").fill("opcode")
    press(page, "Preview")
    expect(applying(page, 2)).to_be_enabled()
    page.get_by_label("1:7").uncheck()
    expect(applying(page, 1)).to_be_enabled()
    expect(page.get_by_label("needs no change now")).not_to_be_checked()


def test_every_link_at_stake_is_listed_and_each_conflict_is_explained(
    service, add, serve, token_for, visit
):
    many = "".join(f"[{n}](a.md#the-opcode)\n" for n in range(118))
    repo, server, token = add(LINKED | {"b.md": many}), serve(), token_for()
    page = visit(server, token, RENAME + "&fix_anchors=0")
    expect(page.get_by_role("table", name="Links that break").get_by_role("link")).to_have_count(
        118
    )
    expect(page.get_by_role("alert")).to_have_count(1)

    page.get_by_label("Fix links to headings").select_option("Yes")
    press(page, "Preview")
    expect(applying(page, 2)).to_be_enabled()
    commit(repo, {"b.md": f"Links:\n{many}"})
    applying(page, 2).click()
    expect(page.get_by_role("alert")).to_contain_text("Changed: b.md.")

    press(page, "Preview again")
    expect(applying(page, 2)).to_be_enabled()
    commit(repo, {"c.md": "opcode\n"})
    page.get_by_label("3:1").first.uncheck()
    expect(page.get_by_role("alert")).to_contain_text("Changed: c.md.")
    expect(applying(page, 2)).to_be_disabled()

    press(page, "Preview again")
    page.get_by_label("3:1").first.check()
    expect(applying(page, 3)).to_be_enabled()
    owner = service.acting_as(service.authenticate(token))
    plan = owner.replace("opcode", rename="mnemonic", dry_run=True)
    some = {"plan_id": plan["plan_id"], "exclude_hits": [plan["hits"][-1]["id"]]}
    done = owner.replace("opcode", rename="mnemonic", **some)
    applying(page, 3).click()
    expect(page.get_by_role("alert")).to_contain_text("applied with other matches ticked")
    expect(page.get_by_role("alert").get_by_role("link")).to_have_text(done["campaign_id"])


def test_a_vault_shows_its_branch_its_broken_links_and_its_orphans(
    service, add, serve, token_for, visit
):
    gone = "".join(f"[{n}](gone{n}.md)\n" for n in range(205))
    repo = add(LINKED | {"d/c #1.md": f"[it](../a.md#nowhere)\n{gone}"})
    add({"lone.md": "text\n"}, "w")
    service.grant("owner", "w", "reader")
    git(repo, "switch", "-qc", "drafts")
    page = visit(serve(), token_for(), "/?view=vaults")
    expect(page.locator(".vault").first).to_contain_text("Apply commits todrafts")
    page.get_by_role("link", name="Broken links").first.click()
    expect(page.locator(".summary")).to_contain_text("206 broken links in v")
    press(page, "Load more")
    expect(page.locator("td a")).to_have_count(206)
    page.get_by_role("link", name="d/c #1.md:1", exact=True).click()
    expect(page.locator(".chosen code")).to_have_text("[it](../a.md#nowhere)")
    page.go_back()
    expect(page.locator("td a")).to_have_count(206)
    page.get_by_role("link", name="Orphans").click()
    expect(page.locator("td")).to_have_text(["b.md", "d/c #1.md"])
    page.get_by_label("Vault").select_option("w")
    expect(page.locator("td")).to_have_text(["lone.md"])
