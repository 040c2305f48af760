import pytest

from tests.support import commit, contents, git, paths, refused, write

URI = "akb://v/doc/a.md"


def test_undo_keeps_later_edits_even_on_the_next_line(service, add):
    repo = add({"a.md": "top\nold\nnext\nold\n".encode("utf-16")})
    done = service.replace("old", "new\nmore")
    commit(repo, {"a.md": "added\ntop\nnew\nmore\nNEXT\nnew\nmore\nend\n".encode("utf-16")})
    undone = service.undo(done["campaign_id"])
    assert (repo / "a.md").read_text("utf-16") == "added\ntop\nold\nNEXT\nold\nend\n"
    head = git(repo, "rev-parse", "HEAD")
    again = service.undo(done["campaign_id"])
    assert (again["already_undone"], again["campaign_id"], git(repo, "rev-parse", "HEAD")) == (
        True,
        undone["campaign_id"],
        head,
    )
    assert service.campaign(done["campaign_id"])["undone_by"] == undone["campaign_id"]


def test_undo_keeps_a_later_change_of_line_endings(service, add):
    repo = add({"a.md": "top\nold\n"})
    done = service.replace("old", "new")
    commit(repo, {"a.md": "top\r\nnew\r\n"})
    service.undo(done["campaign_id"])
    assert (repo / "a.md").read_bytes() == b"top\r\nold\r\n"


LATER = {
    "overlap": lambda repo: commit(repo, {"b.md": "new, and edited\n"}),
    "Uncommitted": lambda repo: write(repo, {"b.md": "new\nunsaved\n"}),
    "renamed": lambda repo: (git(repo, "mv", "b.md", "c.md"), commit(repo)),
    "deleted": lambda repo: (git(repo, "rm", "-q", "b.md"), commit(repo)),
}


@pytest.mark.parametrize("cause", LATER)
def test_undo_is_all_or_nothing(service, add, cause):
    repo = add({"a.md": "old\n", "b.md": "old\n"})
    done = service.replace("old", "new")
    LATER[cause](repo)
    before = contents(repo)
    with refused("conflict", cause) as caught:
        service.undo(done["campaign_id"])
    assert (caught.value.details["paths"], contents(repo)) == (["b.md"], before)


def test_an_edit_spans_lines_in_the_files_own_endings(service, add):
    repo = add({"a.md": "one\r\ntwo\r\ntwo\r\n"})
    was = service.read(URI)
    done = service.edit(
        URI,
        "one\ntwo",
        "1\n2",
        expected_content_hash=was["content_hash"],
        base_commit=was["current_commit"],
    )
    assert (repo / "a.md").read_bytes() == b"1\r\n2\r\ntwo\r\n"
    now = service.read(URI)
    assert (done["commit_hash"], done["previous_commit"], done["content_hash"]) == (
        now["current_commit"],
        was["current_commit"],
        now["content_hash"],
    )
    for stale in (
        {"expected_content_hash": was["content_hash"]},
        {"base_commit": was["current_commit"]},
    ):
        with refused("conflict"):
            service.edit(URI, "two", "2", **stale)
    commit(repo, {"other.md": "x\n"})
    service.edit(URI, "two", "three", base_commit=now["current_commit"])
    assert paths(service, "three") == ["a.md"]


def test_an_edit_needs_text_that_is_there_once(service, add):
    repo = add({"a.md": "aaa b b\n"})
    for old in ("z", "b", "aa"):
        with refused("edit_failed"):
            service.edit(URI, old, "x")
    service.edit(URI, "b", r"\1", replace_all=True)
    assert (repo / "a.md").read_text() == "aaa \\1 \\1\n"


@pytest.mark.parametrize(
    ("first", "later"),
    [("A\nold\n", "A\ndone\n\nB\nnew\n"), ("A\nold\nB\nnew\n", "B\nnew\nA\nnew\n")],
)
def test_undo_never_takes_a_look_alike_for_its_own_line(service, add, first, later):
    repo = add({"a.md": first})
    done = service.replace("old", "new")
    commit(repo, {"a.md": later})
    with refused("conflict"):
        service.undo(done["campaign_id"])
