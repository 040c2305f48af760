"""Links follow a renamed heading as hits of their own, and a write that breaks one is refused."""

import pytest

from beadgrep_pg.notice_codes import NoticeCode, Reason
from tests.support import contents, git, make_repo, refused

FILES = {"a.md": "## Old Name\n\nThe Old Name.\n", "b.md": "[x](a.md#old-name)\n"}


def preview(service, pattern="Old Name", new="New Name", **options):
    return service.replace(pattern, new, dry_run=True, **options)


def test_a_mended_link_is_a_hit(add, service):
    add(FILES)
    plan = preview(service)
    assert [(hit["path"], hit["col"], hit["new"], "is_link" in hit) for hit in plan["hits"]] == [
        *(("a.md", 4, "New Name", False), ("a.md", 5, "New Name", False)),
        ("b.md", 5, "a.md#new-name", True),
    ]
    assert (plan["total_hits"], plan["blockers"]) == (3, [])
    assert all("content_hash" in entry for entry in plan["diffs"])


def test_leaving_a_link_out_blocks_the_write_until_that_is_allowed(add, service):
    repo = add(FILES)
    plan = preview(service)
    chosen = {"exclude_hits": [plan["hits"][2]["id"]], "plan_id": plan["plan_id"]}
    again = preview(service, **chosen)
    assert again["blockers"] == [
        {"code": "would_break", "reason": Reason.BREAKS_LINKS, "paths": ["b.md"]}
    ]
    assert (again["changed_docs"], again["broken_links"][0]["cause"]) == (1, "left_out")
    with refused("would_break", "b.md"):
        service.replace("Old Name", "New Name", **chosen)
    done = service.replace("Old Name", "New Name", allow_breaking=True, **chosen)
    assert [warning.code for warning in done["warnings"]] == [NoticeCode.BROKEN_LINK]
    assert contents(repo)["b.md"] == FILES["b.md"].encode()


@pytest.mark.parametrize("numbers", [[0], [0, 2]], ids=["the heading", "the heading and the link"])
@pytest.mark.parametrize(("old", "new"), [("Old Name", "New Name"), ("old", "very new")])
def test_a_link_stays_if_its_heading_is_left_out(add, service, numbers, old, new):
    repo = add(FILES)
    plan = preview(service, old, new)
    left_out = [plan["hits"][number]["id"] for number in numbers]
    assert preview(service, old, new, exclude_hits=left_out)["total_hits"] == 1
    service.replace(old, new, exclude_hits=left_out, plan_id=plan["plan_id"])
    assert git(repo, "diff", "--name-only", "HEAD~") == "a.md"
    assert git(repo, "rev-list", "--count", "HEAD") == "2"


def test_a_rules_hit_inside_a_link_is_left_out_with_the_link(add, service):
    add(FILES)
    [link] = (hit for hit in preview(service, "old", "very new")["hits"] if hit["path"] == "b.md")
    assert link["new"] == "a.md#very-new-name"
    with refused("would_break"):
        service.replace("old", "very new", exclude_hits=link["id"])


def test_every_link_that_would_break_is_listed(add, service):
    add({"a.md": "## Old Name\n", "b.md": "[x](a.md#old-name)\n" * 118})
    plan = preview(service, fix_anchors=False)
    assert [link["line"] for link in plan["broken_links"]] == list(range(1, 119))


def test_a_plan_counts_as_applied_only_for_the_same_hits(add, service):
    add(FILES)
    plan = preview(service)
    chosen = {"exclude_hits": plan["hits"][1]["id"], "plan_id": plan["plan_id"]}
    done = service.replace("Old Name", "New Name", **chosen)
    assert service.replace("Old Name", "New Name", **chosen) == done
    with refused("conflict", done["campaign_id"]) as caught:
        service.replace("Old Name", "New Name", plan_id=plan["plan_id"])
    assert caught.value.reason == Reason.OTHER_EXCLUSIONS


def test_a_named_write_is_made_once_and_its_outcome_can_be_asked_for(add, service, token_for):
    repo = add({"a.md": "one\n"})
    ann, bob = (
        service.acting_as(service.authenticate(token_for("writer", user=user)))
        for user in ("ann", "bob")
    )
    with refused("not_found"):
        ann.write_outcome("v", "first")
    done = ann.replace("one", "one more", write_id="first")
    assert ann.replace("one", "one more", write_id="first") == done
    assert contents(repo) == {"a.md": b"one more\n"}
    assert ann.write_outcome("v", "first")["id"] == done["campaign_id"]
    with refused("conflict", "write_id"):
        ann.replace("more", "less", write_id="first")
    with refused("not_found"):
        bob.write_outcome("v", "first")


def test_a_proposal_whose_branch_is_gone_is_withdrawn_until_it_is_merged(add, service):
    repo = add(FILES)
    service.replace("Old Name", "New Name", branch="idea")
    tip = git(repo, "rev-parse", "idea")
    git(repo, "branch", "-D", "idea")
    assert service.campaigns()[0]["state"] == "withdrawn"
    git(repo, "merge", "-q", tip)
    assert service.campaigns()[0]["state"] == "applied"


def test_links_from_outside_the_named_folder_follow_too(bead_grep, tmp_path, monkeypatch):
    files = {"docs/a.md": "## Old Name\n", "README.md": "[Old Name](docs/a.md#old-name)\n"}
    monkeypatch.chdir(repo := make_repo(tmp_path / "r", files))
    command = ("Old Name", "-r", "New Name", "docs", "--format", "api")
    plan_id = bead_grep(*command).json["plan_id"]
    done, repeat = (bead_grep(*command, "--write", "--plan", plan_id).json for _ in range(2))
    assert done["campaign_id"] == repeat["campaign_id"]
    assert contents(repo)["README.md"] == b"[Old Name](docs/a.md#new-name)\n"


def test_each_kind_of_fragment_follows_in_its_own_style(add, service):
    links = (
        "[[a#Old Name#Child]] [x](a.md#Old%20Name) [y](a.md#user-content-old-name)\n"
        "%% [[a#Old Name]] %%\n\n[unused]: a.md#old-name\n"
    )
    repo = add({".obsidian/app.json": "{}", "a.md": "# Old Name\n## Child\n", "b.md": links})
    service.replace("Old Name", "New Name", only="headings")
    assert contents(repo)["b.md"].decode() == links.replace("Old", "New").replace("old", "new")
