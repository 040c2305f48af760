import random
import re
import subprocess

import pytest

from beadgrep_pg import Service
from beadgrep_pg.progress import Progress
from tests.support import commit, contents, git, hits, make_bare, make_repo, paths, refused, write

TWO = {"a.md": "old one\n", "sub/b.md": "old two\n"}


def test_a_preview_writes_nothing_and_its_diff_applies_with_git(service, add):
    repo = add({"a.md": "1\nOld\n3\n4\n5\n6\n7\n8\nold", "b.md": "old\r\n", "c.py": "old\n"})
    preview = service.replace("old", "new\nline", dry_run=True)
    assert (preview["spellings"], preview["replaced_docs"]) == ({"old": 2, "Old": 1}, 0)
    assert "1 text file" in preview["warnings"][0]
    assert git(repo, "status", "--porcelain") == ""
    subprocess.run(
        ["git", "apply"],
        cwd=repo,
        input="".join(d["diff"] for d in preview["diffs"]).encode(),
        check=True,
        capture_output=True,
    )
    patched = contents(repo)
    git(repo, "checkout", ".")
    service.replace("old", "new\nline", plan_id=preview["plan_id"])
    assert contents(repo) == patched
    assert patched["b.md"] == b"new\r\nline\r\n"


def test_each_document_gets_a_commit_by_the_caller(service, add, token_for):
    repo = add(TWO)
    start = git(repo, "rev-parse", "HEAD")
    reply = service.acting_as(service.authenticate(token_for("writer", user="ann"))).replace(
        "old", "new"
    )
    first, second = reply["replacements"]
    assert (first["previous_commit"], second["previous_commit"]) == (start, first["commit"])
    assert (
        git(repo, "log", "-1", "--format=%H %an %(trailers)")
        == f"{second['commit']} ann Campaign: {reply['campaign_id']}"
    )
    assert reply["results"][0]["matches"][0]["text"] == "old one"
    assert paths(service, "new", sync=False) == list(TWO)
    assert git(repo, "diff-files") == git(repo, "for-each-ref", "refs/bead-grep") == ""
    service.replace("new", "newer", single_commit=True, message="--amend\n\nWhy")
    assert git(repo, "log", "--format=%s", f"{second['commit']}..") == "--amend"


def test_a_plan_id_guards_against_change_and_repeats_safely(service, add):
    repo = add(TWO)
    stale = service.replace("old", "old old", dry_run=True)["plan_id"]
    commit(repo, {"c.md": "old\n"})
    with refused("conflict", "since the preview"):
        service.replace("old", "old old", plan_id=stale)
    plan = service.replace("old", "old old", dry_run=True)["plan_id"]
    commit(repo, {"unrelated.md": "x\n"})
    first = service.replace("old", "old old", plan_id=plan)
    head = git(repo, "rev-parse", "HEAD")
    assert service.replace("old", "old old", plan_id=plan) == first
    assert git(repo, "rev-parse", "HEAD") == head
    service.undo(first["campaign_id"])
    assert service.replace("old", "old old", dry_run=True)["plan_id"] != plan


def test_a_repeat_gets_its_warnings_back_with_their_codes(service, add):
    add({"a.md": "old\n", "b.py": "old\n"})
    plan_id = service.replace("old", "new", dry_run=True)["plan_id"]
    first = service.replace("old", "new", plan_id=plan_id)
    repeat = service.replace("old", "new", plan_id=plan_id)
    assert repeat["campaign_id"] == first["campaign_id"]
    assert [warning.code for warning in repeat["warnings"]] == ["text_files_left"]
    assert "{option:include_text_files}" in repeat["warnings"][0].template


def test_over_budget_says_by_how_much(service, add):
    add(TWO)
    with refused("bulk_too_large") as caught:
        service.replace("old", "new", max_replacements=1)
    assert caught.value.details == {"total_docs": 2, "max_replacements": 1, "writes_applied": 0}


def test_what_cannot_go_with_a_replace_is_refused(service, add):
    add(TWO)
    for clash in (
        {"at": "HEAD"},
        {"cursor": "x"},
        {"then_ranked": True},
        {"invert": True},
        {"sync": False},
        {"count_only": True},
    ):
        with refused("invalid_argument", next(iter(clash))):
            service.replace("old", "new", **clash)
    add(TWO, "w")
    with refused("invalid_argument", "one vault"):
        service.replace("old", "new")


def test_an_empty_match_after_a_match_is_none(service, add):
    repo = add({"a.md": "abc\n"})
    service.replace(".*", r"<\&>\$1\n", regex=True)
    assert (repo / "a.md").read_text() == "<abc>$1\n\n"


def stage_only(repo):
    write(repo, {"a.md": "staged\n"})
    git(repo, "add", "a.md")
    write(repo, {"a.md": TWO["a.md"]})


OBSTACLES = {
    "a.md.": lambda repo: write(repo, {"a.md": "old, edited\n"}),
    "way: a.md": stage_only,
    "new.md": lambda repo: write(repo, {"new.md": "old\n"}),
    "merge": lambda repo: write(repo, {".git/MERGE_HEAD": git(repo, "rev-parse", "HEAD")}),
    "rebase": lambda repo: (repo / ".git/rebase-merge").mkdir(),
    "skip-worktree": lambda repo: git(repo, "update-index", "--skip-worktree", "a.md"),
    "detached": lambda repo: git(repo, "checkout", "-q", "--detach"),
    "index.lock": lambda repo: write(repo, {".git/index.lock": ""}),
    "lock file on the branch": lambda repo: write(repo, {".git/refs/heads/main.lock": ""}),
}


@pytest.mark.parametrize("cause", OBSTACLES)
def test_an_obstacle_is_named_and_nothing_changes(service, add, cause):
    repo = add(TWO)
    OBSTACLES[cause](repo)

    def state():
        return (
            contents(repo),
            git(repo, "rev-parse", "HEAD"),
            git(repo, "ls-files", "-s"),
            sorted(repo.rglob("*.lock")),
        )

    before = state()
    with refused("conflict", cause):
        service.replace("old", "fresh")
    assert state() == before
    assert hits(service, "fresh", sync=False) == []


def test_a_folder_outside_git_can_be_previewed_but_not_changed(service, tmp_path):
    service.add_vault("v", write(tmp_path, TWO))
    assert "git init" in service.replace("old", "new", dry_run=True)["warnings"][0]
    with refused("invalid_argument", "git init"):
        service.replace("old", "new")


def test_other_work_stays_as_it_is_and_enters_no_commit(service, add):
    repo = add(TWO | {"staged.md": "1\n", "dirty.md": "1\n"})
    write(repo, {"staged.md": "2\n", "dirty.md": "2\n", "untracked.md": "2\n"})
    git(repo, "add", "staged.md")
    before = git(repo, "status", "--porcelain")
    service.replace("old", "new")
    assert git(repo, "status", "--porcelain") == before
    assert git(repo, "diff", "--name-only", "HEAD~2", "HEAD").split() == list(TWO)


def test_a_subfolder_of_a_linked_work_tree_with_odd_names(service, tmp_path):
    odd = ['sub/a "q"\n\\.md', "sub/:(glob)*.md", "sub/-é.md"]
    main = make_repo(tmp_path / "main", TWO | dict.fromkeys(odd, "old\n"))
    git(main, "worktree", "add", "-q", "-b", "side", tmp_path / "side")
    service.add_vault("v", tmp_path / "side/sub")
    assert service.replace("old", "new")["replaced_docs"] == 4
    assert (
        git(main, "show", "side:sub/b.md"),
        git(main, "show", "side:a.md"),
        git(main, "show", "main:sub/b.md"),
    ) == ("new two", "old one", "old two")
    assert git(tmp_path / "side", "status", "--porcelain") == ""


def test_a_work_tree_that_git_converts_is_restored_by_undo(service, add):
    attributes = "a.md text eol=crlf\nb.md working-tree-encoding=UTF-16LE-BOM\n"
    repo = add(
        {".gitattributes": attributes, "a.md": "old\r\nx\r\n", "b.md": "old é\n".encode("utf-16")}
    )
    before, tree = contents(repo), git(repo, "rev-parse", "HEAD^{tree}")
    done = service.replace("old", "new")
    assert (git(repo, "show", "HEAD:b.md"), git(repo, "status", "--porcelain")) == ("new é", "")
    service.undo(done["campaign_id"])
    assert (contents(repo), git(repo, "rev-parse", "HEAD^{tree}")) == (before, tree)


@pytest.mark.parametrize("by_url", [False, True])
def test_a_branch_vault_takes_a_replace_and_an_undo(service, tmp_path, by_url):
    bare, tree = make_bare(tmp_path / "r.git", TWO)
    service.add_vault("v", bare.as_uri() if by_url else bare)
    commit(tree, {"late.md": "old\n"})
    git(tree, "push", "-q", "origin", "main")
    done = service.replace("old", "new")
    assert (
        done["replaced_docs"],
        git(bare, "show", "main:late.md"),
        len(hits(service, "new")),
    ) == (3, "new", 3)
    service.undo(done["campaign_id"])
    assert git(bare, "rev-parse", "main^{tree}") == git(tree, "rev-parse", "HEAD^{tree}")
    assert service.verify("v") == []


def test_a_rejected_push_changes_nothing(service, tmp_path):
    bare, _ = make_bare(tmp_path / "r.git", TWO)
    service.add_vault("v", bare.as_uri())
    (
        write(bare, {"hooks/pre-receive": "#!/bin/sh\necho protected; exit 1\n"})
        / "hooks/pre-receive"
    ).chmod(0o755)
    with refused("conflict", "protected"):
        service.replace("old", "new")
    assert (hits(service, "new"), service.verify("v"), service.campaigns()[0]["state"]) == (
        [],
        [],
        "abandoned",
    )


def test_a_file_edited_as_the_branch_moves_is_left_alone_and_named(database, add):
    repo = add(TWO)

    class Colleague(Progress):
        def start(self, label, total=None):
            if label == "Writing files":
                write(repo, {"a.md": "mine\n"})

    with Service(progress=Colleague()) as service:
        reply = service.replace("old", "new")
        assert (reply["replacement_complete"], reply["left_alone"]) == (False, ["a.md"])
        assert (paths(service, "mine"), paths(service, "new")) == (["a.md"], ["sub/b.md"])


@pytest.mark.parametrize("seed", range(3))
def test_only_matched_spans_change_and_undo_restores_every_byte(service, add, seed):
    chance = random.Random(seed)
    saved = [
        ("", "utf-8"),
        ("\ufeff", "utf-8"),
        ("\ufeff", "utf-16-le"),
        ("\ufeff", "utf-16-be"),
        ("", "cp1252"),
    ]
    pieces = ["cat", "Cat", "concat", "CAT", " ", "\t", "\n", "\r\n", "\r\n", "\r", "\f", "€", "x"]
    texts = {
        f"{n}.md": (
            "ñ " + "".join(chance.choices(pieces, k=chance.randrange(60))),
            *chance.choice(saved),
        )
        for n in range(25)
    }
    repo = add(
        {path: (bom + text).encode(encoding) for path, (text, bom, encoding) in texts.items()}
    )
    before, new = contents(repo), ["perró", "", "cat cat"][seed]
    done = service.replace("cat", new)
    assert contents(repo) == {
        path: (bom + re.sub("(?i)cat", new, text)).encode(encoding)
        for path, (text, bom, encoding) in texts.items()
    }
    assert service.verify("v") == []
    service.undo(done["campaign_id"])
    assert (contents(repo), git(repo, "status", "--porcelain")) == (before, "")


def test_a_bare_branch_that_is_checked_out_is_refused(service, tmp_path):
    bare, _ = make_bare(tmp_path / "r.git", TWO)
    git(bare, "worktree", "add", "-q", tmp_path / "linked", "main")
    service.add_vault("v", bare)
    with refused("conflict", "checked out"):
        service.replace("old", "new")


def test_text_that_git_would_recode_wrongly_is_refused(service, add):
    repo = add({".gitattributes": "*.md working-tree-encoding=windows-1252\n", "a.md": "cafe\n"})
    with refused("conflict", "working-tree-encoding"):
        service.replace("cafe", "café")
    done = service.replace("cafe", "tea", message=" ")
    assert git(repo, "log", "-1", "--format=%(trailers)") == f"Campaign: {done['campaign_id']}"


def test_one_huge_diff_has_a_page_of_its_own(service, add):
    add({"a.md": "old" + "." * 600_000, "b.md": "old\n"})
    preview = service.replace("old", "new", dry_run=True)
    assert ([d["path"] for d in preview["diffs"]], preview["truncated"]) == (["a.md"], True)
    rest = service.replace("old", "new", dry_run=True, cursor=preview["next_cursor"])
    assert [d["path"] for d in rest["diffs"]] == ["b.md"]
