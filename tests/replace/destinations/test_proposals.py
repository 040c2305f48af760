"""A campaign on a branch of its own."""

import pytest

from tests.gits import configure, script
from tests.remotes import PASSWORD, hosted
from tests.replace.destinations.test_crashes import AFTER, BEFORE, FILES, die_at
from tests.support import commit, contents, eventually, git, make_bare, paths, refused, write

RULES = 'vaults = ["v"]\n[[rule]]\npattern = "old"\nreplace = "new"\n'
LINK = "https://git.example/compare/rename?expand=1"


@pytest.fixture
def host(service, tmp_path):
    bare, tree = make_bare(tmp_path / "r.git", FILES)
    with hosted(bare) as url:
        service.add_vault("v", url)
        yield bare, tree


def states(service):
    return [campaign["state"] for campaign in service.campaigns()]


def test_proposed_without_two_hits_then_merged_then_checked(service, host, tmp_path, bead_vault):
    (bare, tree), file = host, write(tmp_path, {"c.toml": RULES}) / "c.toml"
    script(bare / "hooks/post-receive", f"echo 'Open a pull request: {LINK}'")
    main = git(bare, "rev-parse", "main")
    planned = bead_vault("campaign", "plan", file, "--json").json
    left = planned["vaults"][0]["hits"][1:3]
    excluded = [f"--exclude-hit={hit['id']}" for hit in left]
    more = ("--branch", "rename", "--plan", planned["plan_id"])
    done = bead_vault("campaign", "apply", file, *more, *excluded)
    assert f"remote: Open a pull request: {LINK}\n" in done.out, done.err
    assert git(bare, "rev-parse", "main") == main
    service.sync_vault("v")
    assert (states(service), paths(service, "new")) == (["proposed"], [])

    git(tree, "pull", "-q", "--no-ff", "--no-rebase", "origin", "rename")
    git(tree, "push", "-q", "origin", "main")
    service.sync_vault("v")
    assert (states(service), paths(service, "new")) == (["applied"], ["d/0.md", "d/3.md"])
    checked = bead_vault("campaign", "check", file)
    assert checked.code == 1
    assert checked.out.splitlines() == [f"{hit['path']}:1:1: old → new" for hit in left]
    assert "already applied" in bead_vault("campaign", "apply", file).out
    assert bead_vault("campaign", "apply", file, "--again").code == 0
    assert bead_vault("campaign", "check", file).code == 0


def test_a_rejected_push_says_why_and_loses_nothing(service, host):
    bare, _ = host
    hook = script(bare / "hooks/pre-receive", "echo 'Branches need a ticket number'; exit 1")
    with refused("conflict", "Branches need a ticket number") as caught:
        service.replace("old", "new", branch="rename")
    assert PASSWORD not in str(caught.value) and "objects" not in str(caught.value)
    assert (states(service), git(bare, "branch")) == (["abandoned"], "* main")
    hook.unlink()
    assert service.replace("old", "new", branch="rename")["replaced_docs"] == 4


@pytest.mark.parametrize("branch", ["rename", None])
def test_a_push_that_hangs_is_ended_and_recorded_if_it_arrives(service, host, monkeypatch, branch):
    bare, _ = host
    monkeypatch.setenv("GIT_HTTP_LOW_SPEED_TIME", "3")
    git(bare, "config", "receive.keepAlive", "1")
    script(bare / "hooks/pre-receive", "for _ in $(seq 300); do [ -e go ] || sleep 0.1; done")
    with refused("timeout", "silent for 3 s,"):
        service.replace("old", "new", branch=branch)
    assert (states(service), paths(service, "old")) == (["abandoned"], list(FILES))
    write(bare, {"go": ""})
    eventually(lambda: git(bare, "grep", "new", branch or "main", check=False))
    service.sync_vault("v")
    assert states(service) == ["proposed" if branch else "applied"]


def test_a_password_may_come_from_a_credential_helper(service, tmp_path, monkeypatch):
    bare, _ = make_bare(tmp_path / "r.git", FILES)
    with hosted(bare) as url:
        plain = "http://" + url.partition("@")[2]
        with refused("unavailable", "without a prompt"):
            service.add_vault("v", plain)
        store = write(tmp_path, {"passwords": url + "\n"}) / "passwords"
        configure(monkeypatch, tmp_path, f"[credential]\nhelper = store --file {store}\n")
        service.add_vault("v", plain)
        assert service.replace("old", "new", branch="a/b")["branch"] == "a/b"


def test_the_work_tree_and_both_indexes_stay(service, add):
    repo = add(FILES)
    before = contents(repo), (repo / ".git/index").read_bytes(), git(repo, "rev-parse", "HEAD")
    done = service.replace("old", "new", branch="rename")
    assert (contents(repo), (repo / ".git/index").read_bytes()) == before[:2]
    assert (git(repo, "rev-parse", "HEAD"), paths(service, "new")) == (before[2], [])
    with refused("conflict", "not merged"):
        service.undo(done["campaign_id"])
    git(repo, "switch", "-q", "rename")
    assert (paths(service, "new"), states(service)) == (list(FILES), ["proposed"])


@pytest.mark.parametrize("how", ["fast-forward", "squash", "squash, edit beside", "rebase, edit"])
def test_any_kind_of_merge_is_found_and_one_commit_of_many_is_not(service, add, how):
    repo = add({path: f"{text}\n\nend\n" for path, text in FILES.items()})
    done = service.replace("old", "new", branch="rename")
    if how == "fast-forward":
        git(repo, "merge", "-q", "rename")
    else:
        commit(repo)
        git(repo, "cherry-pick", "rename~3")
        assert states(service) == ["proposed"]
        squash = ("merge", "-q", "--squash", "rename")
        git(repo, *squash if "squash" in how else ("cherry-pick", "rename~3..rename"))
        edits = {"squash, edit beside": "new 1\n\n\nmore\n", "rebase, edit": "newer\n"}
        commit(repo, {"d/1.md": edits[how]} if how in edits else {})
    assert states(service) == ["applied"]
    if how != "rebase, edit":
        assert "warnings" not in service.undo(done["campaign_id"])
        assert paths(service, "old") == list(FILES)


@pytest.mark.parametrize("how", ["merge -s ours", "directly", "by hand, then merged"])
def test_a_proposal_that_brought_nothing_is_not_applied_and_undoes_nothing(service, add, how):
    repo = add(FILES)
    proposal = service.replace("old", "new", branch="rename")["campaign_id"]
    if how == "directly":
        service.replace("old", "new", single_commit=True)
    else:
        if "hand" in how:
            commit(repo, {path: text.replace("old", "new") for path, text in FILES.items()})
        git(repo, "merge", "-q", "--no-edit", *how.split()[1:] * ("ours" in how), "rename")
    commit(repo, {"later.md": "text\n"})
    before = contents(repo)
    assert {each["id"]: each["state"] for each in service.campaigns()}[proposal] == "superseded"
    with refused("conflict"):
        service.undo(proposal)
    assert contents(repo) == before


def test_an_undo_keeps_what_the_branch_had_before_the_merge(service, add):
    repo = add(FILES)
    proposal = service.replace("old", "new", branch="rename")["campaign_id"]
    service.replace("old", "new", glob="1.md")
    git(repo, "merge", "-q", "--no-edit", "rename")
    commit(repo)
    assert service.undo(proposal)["replaced_docs"] == 3
    assert paths(service, "new") == ["d/1.md"]


def test_another_change_does_not_take_a_waiting_proposals_branch(service, add, token_for):
    repo = add({"open/a.md": "old five\n", "closed/a.md": "old\n"})
    whole, narrow = (
        service.acting_as(service.authenticate(token_for(**scope)))
        for scope in ({}, {"collection": "open"})
    )
    whole.replace("old", "new", branch="review")
    for caller, pattern in ((whole, "five"), (narrow, "old")):
        with refused("conflict", "waits on"):
            caller.replace(pattern, "new", branch="review")
    assert git(repo, "show", "review:closed/a.md") == "new"


def test_a_squash_is_seen_after_git_has_pruned_the_proposal(service, add):
    repo = add({"a.md": "old\n\n\n\n\nrest\n"})
    done = service.replace("old", "new", branch="rename")
    message = git(repo, "log", "-1", "--format=%B", "rename")
    write(repo, {"a.md": "new\n\n\n\n\nedited\n"})
    git(repo, "commit", "-qam", message)
    for command in ("branch -D rename", "reflog expire --expire=now --all", "gc -q --prune=now"):
        git(repo, *command.split())
    assert states(service) == ["applied"]
    with refused("conflict", "no longer has"):
        service.undo(done["campaign_id"])


@pytest.mark.parametrize("by_url", [False, True])
def test_running_it_again_moves_the_branch_unless_someone_else_has(service, tmp_path, by_url):
    bare, tree = make_bare(tmp_path / "r.git", FILES)
    service.add_vault("v", bare.as_uri() if by_url else bare)
    plan = service.replace("old", "new", dry_run=True)["plan_id"]
    first = service.replace("old", "new", branch="rename", plan_id=plan)
    assert service.replace("old", "new", branch="rename", plan_id=plan) == first
    git(bare, "branch", "-D", "rename")
    service.replace("old", "new", branch="rename", plan_id=plan)
    assert git(bare, "show", "rename:d/0.md") == "new 0"
    service.replace("old", "newer", branch="rename")
    assert git(bare, "show", "rename:d/0.md") == "newer 0"
    assert states(service) == ["proposed", "superseded", "superseded"]
    git(tree, "fetch", "-q", "origin")
    git(tree, "switch", "-q", "rename")
    theirs = commit(tree)
    git(tree, "push", "-q", "origin", "rename")
    with refused("conflict", "Someone else"):
        service.replace("old", "new", branch="rename")
    assert git(bare, "rev-parse", "rename") == theirs


def test_one_user_does_not_move_anothers_proposal(service, add, token_for):
    add(FILES)
    service.replace("old", "new", branch="rename")
    with refused("conflict", "Someone else"):
        writer = service.acting_as(service.authenticate(token_for("writer")))
        writer.replace("old", "mine", branch="rename")


def test_a_branch_that_git_would_not_take_is_refused(service, add):
    add(FILES)
    for name in ("main", "-x", "a b", "a..b", "a/", "a.lock", "HEAD", "a\nb", "a/.b"):
        with refused("invalid_argument", "branch"):
            service.replace("old", "new", branch=name)
    with refused("conflict", "another name"):
        service.replace("old", "new", branch="main/below")


@pytest.mark.parametrize("kind", ["folder", "url"])
@pytest.mark.parametrize("step", [BEFORE[3], BEFORE[-1], AFTER[-1]], ids=str)
def test_killed_it_is_proposed_whole_or_not_at_all(service, tmp_path, step, kind):
    bare, tree = make_bare(tmp_path / "r.git", FILES)
    service.add_vault("v", bare.as_uri() if kind == "url" else tree)
    die_at(*step, branch="rename")
    repo = bare if kind == "url" else tree
    assert paths(service, "old") == list(FILES)
    assert states(service) == ["proposed" if step in AFTER else "abandoned"]
    changed = git(repo, "grep", "-l", "new", "rename", check=False).split()
    assert len(changed) == (4 if step in AFTER else 0)
    assert service.replace("old", "new", branch="rename")["replaced_docs"] == 4
