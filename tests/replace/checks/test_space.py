"""A disk that is full or fills, and a vault's `max_bytes`."""

import os
import subprocess
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from beadgrep_pg import Service
from beadgrep_pg.progress import Progress
from tests.faces.web.browsing import browser, press, visit
from tests.gits import once_before
from tests.support import contents, git, make_bare, make_repo, paths, refused, write

__all__ = ["browser", "visit"]

FILES = {f"{n:02}.md": f"old {n}\n" * 200 for n in range(10)}
OLD = {path: text.encode() for path, text in FILES.items()}
NEW = {path: data.replace(b"old", b"new") for path, data in OLD.items()}
either_write = pytest.mark.parametrize("no_commit", [False, True], ids=["committed", "no_commit"])


@pytest.fixture
def disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a tmpfs cannot be mounted here")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def repo(service, disk):
    service.add_vault("v", make_repo(disk / "v", FILES))
    return disk / "v"


def fill(disk, leave=0):
    with open(disk / "filler", "ab", buffering=0) as filler:
        with suppress(OSError):
            while True:
                filler.write(bytes(2**16))
        assert os.statvfs(disk).f_bavail == 0
        filler.truncate(filler.tell() - leave)


class FillAt(Progress):
    def __init__(self, disk, stage, steps=0):
        self._disk, self._moment = disk, [stage, steps]

    def start(self, label, total=None):
        self._at = [label, -1]
        self.advance()

    def advance(self, steps=1):
        self._at[1] += 1
        if self._at == self._moment:
            fill(self._disk)


def litter(repo):
    return [file for name in ("*.lock", "*bead-grep*") for file in repo.rglob(name)]


@either_write
@pytest.mark.parametrize("free", [0, 2**14, 2**17, 2**19])
def test_a_change_that_does_not_fit_is_refused_whole(service, disk, repo, no_commit, free):
    head = git(repo, "rev-parse", "HEAD")
    fill(disk, leave=free)
    with refused("unavailable", "full") as caught:
        service.replace("old", "x" * 400, no_commit=no_commit)
    assert "Nothing was written" in caught.value.message
    assert (contents(repo), git(repo, "rev-parse", "HEAD"), litter(repo)) == (OLD, head, [])
    (disk / "filler").unlink()
    assert paths(service, "old") == list(FILES)
    assert service.campaigns() == []


@pytest.mark.parametrize("kind", ["folder", "branch", "proposal"])
@pytest.mark.parametrize("stage", ["Committing", "Moving the branch"])
def test_a_disk_that_fills_before_the_branch_moves_changes_nothing(service, disk, kind, stage):
    bare, tree = make_bare(disk / "r.git", FILES)
    service.add_vault("v", source := bare if kind == "branch" else tree)
    refs = git(source, "for-each-ref")
    with Service(progress=FillAt(disk, stage)) as writer, refused("unavailable", "disk is full"):
        writer.replace("old", "new", branch="review" if kind == "proposal" else None)
    assert (git(source, "for-each-ref"), litter(source)) == (refs, [])
    assert paths(service, "old") == list(FILES)


@either_write
def test_a_disk_that_fills_later_leaves_it_pending_and_all_else_works(
    service, add, disk, repo, bead_vault, no_commit
):
    add({"other.md": "old\n"}, "w")
    with (
        Service(progress=FillAt(disk, "Writing files", 4)) as writer,
        refused("unavailable", "is pending") as caught,
    ):
        writer.replace("old", "new", vault="v", no_commit=no_commit)
    campaign = caught.value.details["campaign_id"]
    assert campaign in caught.value.message
    assert contents(repo) == OLD | dict(list(NEW.items())[:4])
    assert litter(repo) == []
    # So that a plain `git commit` cannot revert the change.
    assert git(repo, "diff", "--cached") == ""

    listed = bead_vault("campaign", "list")
    assert (listed.code, listed.out.split("\n")[1].split().count("pending")) == (0, 1)
    assert bead_vault("status", "v").code == 0
    assert paths(service, "old") == [*list(FILES)[4:], "other.md"]
    assert litter(repo) == []
    with refused("conflict", f"{campaign} is pending"):
        service.replace("old", "other", vault="v", no_commit=True)
    with refused("conflict", "pending"):
        service.remove_vault("v")

    (disk / "filler").unlink()
    assert f"{campaign} was interrupted, and is now applied" in bead_vault("status", "v").err
    assert (contents(repo), service.verify("v"), litter(repo)) == (NEW, [], [])
    assert no_commit or git(repo, "status", "--porcelain") == ""
    service.undo(campaign)
    assert contents(repo) == OLD


def test_a_search_warns_of_a_pending_campaign_that_its_caller_may_see(service, disk, repo):
    service.grant("ann", "v", "reader")
    whole, narrowed = (
        service.acting_as(service.authenticate(service.create_token("ann", collection=folder)))
        for folder in (None, "elsewhere")
    )
    with (
        Service(progress=FillAt(disk, "Writing files", 4)) as writer,
        refused("unavailable", "is pending") as caught,
    ):
        writer.replace("old", "new")
    [warning] = whole.grep("old")["warnings"]
    assert warning.code == "campaign_pending"
    assert caught.value.details["campaign_id"] in warning
    assert "pending" not in str(narrowed.grep("old"))
    (disk / "filler").unlink()
    assert not whole.grep("new").get("warnings")


def test_the_page_says_that_it_is_pending(
    disk, repo, tmp_path, monkeypatch, serve, token_for, visit
):
    then_fill = f'"$git" "$@"; cat /dev/zero >{disk}/filler; exit 0'
    once_before(monkeypatch, tmp_path, "update-ref", then_fill)
    page = visit(serve(), token_for(), f"/?q=old&replace={'x' * 100}&preview=1")
    press(page, "Apply to 10 documents")
    expect(page.locator("#outcome")).to_contain_text("is pending")
    page.get_by_role("link", name="Campaigns").click()
    expect(page.locator(".chip.pending")).to_be_visible()


def test_pending_files_that_someone_commits_as_they_were_are_named(service, disk, repo):
    with Service(progress=FillAt(disk, "Writing files", 8)) as writer, refused("unavailable"):
        writer.replace("old", "new")
    (disk / "filler").unlink()
    git(repo, "commit", "-qam", "Everything")
    assert service.campaign(service.campaigns()[0]["id"])["left_alone"] == ["08.md", "09.md"]


@pytest.mark.parametrize("how", [{}, {"no_commit": True}, {"branch": "review"}], ids=str)
def test_a_replace_cannot_push_a_vault_past_its_cap(service, add, how):
    repo = add({"a.md": "old\n", "b.md": "12345\n"}, max_bytes=12)
    assert "too_large" in service.replace("old", "newest!", dry_run=True, **how)["warnings"][0]
    with refused("too_large", "max_bytes of 12"):
        service.replace("old", "newest!", **how)
    assert (contents(repo)["a.md"], service.campaigns()) == (b"old\n", [])
    assert service.replace("old", "newer", **how)["replaced_docs"] == 1


def test_nor_can_an_edit_or_an_undo(service, add):
    repo = add({"a.md": "a long line\n"}, max_bytes=12)
    with refused("too_large"):
        service.edit("akb://v/doc/a.md", "long", "longer")
    done = service.replace("long ", "")
    write(repo, {"b.md": "1234\n"})
    with refused("too_large"):
        service.undo(done["campaign_id"])
