"""Moving files and folders."""

import os
import signal
import subprocess
import sys

import pytest

from beadgrep_pg.notice_codes import NoticeCode
from tests.support import commit, contents, git, make_bare, make_repo, refused, write

BEFORE = {
    "top.md": "[a](d/a.md#h) [d](./d/) ![p](/d/p.png) [[d/a]] [[a]]\r\n\r\n[r]: d/a 'Title'\r\n",
    "d/a.md": '# H\n[t](../top.md) <img src="p.png"> [up](../../x.md) [built](../out/x.html)\n',
    "d/p.png": b"\0\1",
}
AFTER = {
    "top.md": (
        b"[a](n/e%20f/a.md#h) [d](./n/e%20f/) ![p](/n/e%20f/p.png) [[n/e f/a]] [[a]]\r\n\r\n"
        b"[r]: n/e%20f/a 'Title'\r\n"
    ),
    "n/e f/a.md": (
        b'# H\n[t](../../top.md) <img src="p.png"> [up](../../../x.md) [built](../../out/x.html)\n'
    ),
    "n/e f/p.png": b"\0\1",
}
DYING = """
import os, sys
from beadgrep_pg import Service
def rename(*paths, real=os.rename, done=[]):
    if len(done) == int(sys.argv[1]): os.kill(os.getpid(), 9)
    done.append(real(*paths))
os.rename = rename
Service().move("d", "n/e f", vault="v", no_commit=sys.argv[2] == "True")
"""


def tree(repo):
    return git(repo, "rev-parse", "main^{tree}")


@pytest.mark.parametrize("no_commit", [False, True])
def test_a_folder_moves_with_its_links_and_undo_takes_it_back(add, service, no_commit):
    repo = add(BEFORE)
    before, start = contents(repo), tree(repo)
    done = service.move("d", "n/e f", vault="v", no_commit=no_commit)
    assert (contents(repo), (repo / "d").exists()) == (AFTER, False)
    assert service.verify("v") == []
    assert git(repo, "rev-list", "--count", "HEAD") == ("1" if no_commit else "2")
    assert bool(git(repo, "status", "--porcelain")) == no_commit
    git(repo, "fsck", "--strict")
    service.undo(done["campaign_id"])
    assert (contents(repo), tree(repo), (repo / "n").exists()) == (before, start, False)
    assert git(repo, "status", "--porcelain") == ""


@pytest.mark.parametrize("kind", ["bare", "url", "proposal"])
def test_a_move_on_a_branch_gives_the_tree_that_git_would(service, tmp_path, kind):
    bare, _ = make_bare(tmp_path / "r.git", BEFORE | {"n.md": "", "n0": ""})
    service.add_vault("v", bare.as_uri() if kind == "url" else bare)
    start = tree(bare)
    done = service.move("d", "n/e f", vault="v", branch="idea" if kind == "proposal" else None)
    if kind == "proposal":
        git(bare, "update-ref", "refs/heads/main", "idea")
    assert tree(bare) == tree(make_repo(tmp_path / "expected", AFTER | {"n.md": "", "n0": ""}))
    assert service.links("v", to="n/e f/p.png")["total"] == 2
    service.undo(done["campaign_id"])
    assert tree(bare) == start


@pytest.mark.parametrize("no_commit", [False, True])
def test_a_move_that_is_killed_among_its_renames_is_finished(add, service, no_commit):
    repo = add(BEFORE)
    died = subprocess.run([sys.executable, "-c", DYING, "1", str(no_commit)])
    assert died.returncode == -signal.SIGKILL
    assert (repo / "n/e f/a.md").exists() and (repo / "d/p.png").exists()
    assert [campaign["state"] for campaign in service.campaigns()] == ["applied"]
    assert contents(repo) == AFTER
    assert bool(git(repo, "status", "--porcelain")) == no_commit


def test_the_commands_preview_is_a_patch_and_its_plan_can_be_repeated(
    bead_vault, tmp_path, monkeypatch
):
    repo, copy = (make_repo(tmp_path / name, BEFORE) for name in ("r", "copy"))
    monkeypatch.chdir(repo)
    git(copy, "apply", write(tmp_path, {"p": bead_vault("move", "d", "n/e f").out}) / "p")
    assert contents(copy) == AFTER
    plan_id = bead_vault("move", "d", "n/e f", "--json").json["plan_id"]
    first, again = (bead_vault("move", "d", "n/e f", "--write", "--plan", plan_id) for _ in "12")
    assert "bead-vault undo" in first.out and first == again
    assert contents(repo) == AFTER


def test_a_file_keeps_its_mode_and_a_link_is_moved_as_a_link(add, service):
    repo = add({"d/run.sh": "", "e/keep": ""})
    (repo / "d/run.sh").chmod(0o755)
    (repo / "d/link").symlink_to("run.sh")
    commit(repo, {".gitignore": "*.tmp\n", "d/x.tmp": "", "Makefile": "cat d/run.sh\n"})
    done = service.move("d", "e", vault="v")
    assert os.readlink(repo / "e/d/link") == "run.sh" and os.access(repo / "e/d/run.sh", os.X_OK)
    assert git(repo, "status", "--porcelain") == ""
    assert [(warning.code, warning.facts["path"]) for warning in done["warnings"]] == [
        (NoticeCode.HOLDS_OLD_PATH, "Makefile"),
        (NoticeCode.FILES_LEFT_BEHIND, "d/x.tmp"),
    ]


def test_a_sites_navigation_urls_and_folder_follow(add, service):
    config = "nav:\n  - g/a.md: 'g/a.md'  # First\n  - index.md\nextra_css: [g/s.css]\n"
    files = {"docs/g/a.md": '<img src="../../p.png">', "docs/p.png": b"\0", "docs/g/s.css": ""}
    repo = add(files | {"mkdocs.yml": config, "docs/index.md": "[a](g/a/) [b](/g/a/)"})
    service.move("docs/g", "docs/x/y", vault="v")
    service.move("docs", "site", vault="v")
    after = contents(repo)
    assert after["mkdocs.yml"].decode() == (
        "nav:\n  - g/a.md: 'x/y/a.md'  # First\n  - index.md\nextra_css: [x/y/s.css]\n"
        "docs_dir: site\n"
    )
    assert after["site/index.md"] == b"[a](x/y/a/) [b](/x/y/a/)"
    assert after["site/x/y/a.md"] == b'<img src="../../../p.png">'


def test_includes_posters_and_a_slash_after_an_extension_follow(add, service):
    page = (
        '{{% include "{up}NOTES.md" %}}\n\n```\n--8<-- "docs/{0}/x.py:main"\n```\n\n'
        '--8<--\nNOTES.md\ndocs/{0}/b.md\n--8<--\n\n<video poster="/{0}/p.png"></video>\n'
    )
    files = {"mkdocs.yml": "site_name: S\n", "NOTES.md": "", "docs/g/x.py": "", "docs/g/p.png": ""}
    files |= {"docs/g/a.md": page.format("g", up="../../"), "docs/g/b.md": "# B\n"}
    repo = add(files | {"docs/index.md": "[b](g/b.md/#b)"})
    service.move("docs/g", "docs/x/y", vault="v")
    assert contents(repo)["docs/x/y/a.md"].decode() == page.format("x/y", up="../../../")
    assert contents(repo)["docs/index.md"] == b"[b](x/y/b.md#b)"


def test_a_whole_repository_is_not_moved(service, tmp_path):
    repo = make_repo(tmp_path / "r", {"a.md": ""})
    with refused("invalid_argument"):
        service.move(str(repo), str(repo / "docs"))
    assert service.vault_names(automatic=True) == []


def test_a_wiki_link_that_the_moved_file_would_capture_is_spelled_out(add, service):
    repo = add({"a/n.md": "[[note]] [[other#H|text]]", "b/note.md": "", "other.md": "# H"})
    service.move("other.md", "a/note.md", vault="v")
    assert contents(repo)["a/n.md"] == b"[[b/note]] [[note#H|text]]"


def test_nothing_is_overwritten_lost_or_put_out_of_reach(add, service, token_for):
    repo = add({"d/a.md": "", "d/b.md": "", "c.md": "[[a]]", ".gitignore": "ignored.md\n"})
    write(repo, {"ignored.md": "mine", "new.md": ""})
    (repo / "link").symlink_to(repo.parent)
    before = contents(repo)
    narrowed = service.acting_as(service.authenticate(token_for("writer", collection="d")))
    for caller, old, new, code in [
        (service, "d/a.md", "d/b.md", "conflict"),
        (service, "d/a.md", "ignored.md", "conflict"),
        (service, "d/a.md", "c.md/a.md", "conflict"),
        (service, "d/a.md", "link/a.md", "conflict"),
        (service, "new.md", "newer.md", "conflict"),
        (service, "d/a.md", "d/a#b.md", "would_break"),
        (service, "d/a.md", "../a.md", "invalid_argument"),
        (service, "d/a.md", ".GIT/hooks/a.md", "invalid_argument"),
        (service, "gone.md", "a.md", "not_found"),
        (narrowed, "c.md", "d/c.md", "not_found"),
        (narrowed, "d/a.md", "a.md", "permission_denied"),
        (narrowed, "d/a.md", "d/.gitattributes", "permission_denied"),
    ]:
        with refused(code):
            caller.move(old, new, vault="v")
    assert contents(repo) == before


def test_undo_keeps_later_edits_and_refuses_a_taken_path(add, service):
    repo = add({"a.md": "one\n"})
    done = service.move("a.md", "b.md", vault="v")
    commit(repo, {"b.md": "two\n", "a.md": "another\n"})
    with refused("conflict", "a.md is in the way"):
        service.undo(done["campaign_id"])
    (repo / "a.md").unlink()
    commit(repo)
    service.undo(done["campaign_id"])
    assert contents(repo) == {"a.md": b"two\n"}


def test_a_campaign_file_renames_and_moves_in_the_working_folder(service, tmp_path, monkeypatch):
    files = {"a.md": "# Old\n", "b.md": "[x](a.md#old)", "c.md": "[y](b.md)"}
    monkeypatch.chdir(repo := make_repo(tmp_path / "r", files))
    text = '[[rule]]\npattern = "old"\nrename = "new"\n[[move]]\nold = "a.md"\nnew = "d/"\n'
    folder = write(
        tmp_path, {"c.toml": text + '[[move]]\ntable = "t.csv"', "t.csv": "old,new\nb.md,e.md"}
    )
    service.apply_campaign(folder / "c.toml")
    assert contents(repo) == {
        "d/a.md": b"# New\n",
        "e.md": b"[x](d/a.md#new)",
        "c.md": b"[y](e.md)",
    }
    assert git(repo, "rev-list", "--count", "HEAD") == "2"
    assert service.plan_campaign(folder / "c.toml")["vaults"][0]["already_applied"]


def test_a_server_moves_and_the_command_says_how_to_undo_it(
    add, serve, token_for, bead_vault, bead_grep, monkeypatch
):
    repo = add(BEFORE)
    before, url = contents(repo), serve().url
    monkeypatch.setenv("BEAD_GREP_TOKEN", token_for("writer"))
    move = ("--url", url, "move", "d", "n/e f", "--vault", "v")
    assert "rename to n/e f/p.png" in bead_vault(*move).out
    moved = bead_vault(*move, "--write")
    assert contents(repo) == AFTER
    replaced = bead_grep("built", "-r", "made", "--url", url, "--write")
    for ran in (replaced, moved):
        assert bead_vault(*ran.out.rpartition("To undo it: bead-vault")[2].split()).code == 0
    assert contents(repo) == before
