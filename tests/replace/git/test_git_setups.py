"""A replace beside git as other people set it up, and beside their own git commands."""

import os
import subprocess
from functools import partial

import pytest

from beadgrep_pg import Service
from beadgrep_pg.progress import Progress
from tests.gits import configure, once_before, script, use_git
from tests.support import commit, contents, git, make_bare, make_repo, need, paths, refused, write

FILES = {"a.md": "old one\n", "sub/b.md": "old two\n"}
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4d' * 32}\nsize 12345\n"


class At(Progress):
    """Does something, once, as a stage begins, and keeps the notes."""

    def __init__(self, stage=None, action=None):
        self.actions, self.notes = {stage: action}, []

    def start(self, label, total=None):
        self.actions.pop(label, lambda: None)()

    def note(self, message):
        self.notes.append(message)


def branches_with(repo, word):
    names = git(repo, "for-each-ref", "--format=%(refname:short)", "refs/heads").split()
    return [name for name in names if git(repo, "grep", word, name, check=False)]


@pytest.mark.parametrize("stage", ["Checking", "Moving the branch"])
def test_a_replace_goes_to_the_branch_that_was_switched_to(database, add, stage):
    repo = add(FILES)
    with Service(progress=At(stage, lambda: git(repo, "switch", "-qc", "topic"))) as service:
        assert service.replace("old", "new")["replacement_complete"]
    assert branches_with(repo, "new") == ["topic"]
    assert git(repo, "status", "--porcelain") == ""


def test_a_branch_made_from_the_new_commits_gets_the_files(database, add):
    repo = add(FILES)
    switch = At("Writing files", lambda: git(repo, "switch", "-qc", "topic"))
    with Service(progress=switch) as service:
        assert service.replace("old", "new")["replacement_complete"]
    assert branches_with(repo, "new") == ["main", "topic"]
    assert git(repo, "status", "--porcelain") == ""


@pytest.mark.parametrize("late", [False, True])
def test_a_switch_as_the_branch_moves_stages_nothing_and_is_reported(
    database, add, monkeypatch, tmp_path, late
):
    repo = add(FILES)
    git(repo, "branch", "topic")
    # The last step of a `git switch -c` that read HEAD just before the branch moved.
    switch = At("Staging", lambda: git(repo, "symbolic-ref", "HEAD", "refs/heads/topic"))
    if not late:
        once_before(monkeypatch, tmp_path, "update-ref", "$git symbolic-ref HEAD refs/heads/topic")
    with Service(progress=switch, watch=True) as service:
        reply = service.replace("old", "new")
        assert (reply["replacement_complete"], reply["left_alone"]) == (False, list(FILES))
        assert paths(service, "old") == list(FILES)
        assert service.verify("v") == []
    assert branches_with(repo, "new") == ["main"]
    assert git(repo, "status", "--porcelain") == ""
    assert "refs/heads/main" in switch.notes[-1]


@pytest.mark.parametrize("kind", ["folder", "bare", "url"])
def test_a_pointer_is_no_document_and_is_never_rewritten(service, tmp_path, kind):
    files = {
        "annexed.md": "/annex/objects/SHA256E-s12345--4d4d.md\n",
        "large.md": POINTER,
        "about.md": f"A pointer reads:\n{POINTER}",
    }
    bare, tree = make_bare(tmp_path / "r.git", files)
    service.add_vault("v", {"folder": tree, "bare": bare, "url": bare.as_uri()}[kind])
    assert service.status("v")["skipped"] == [
        {"path": "annexed.md", "reason": "a git-annex pointer"},
        {"path": "large.md", "reason": "a Git LFS pointer"},
    ]
    reply = service.replace("12345", "6")
    assert [each["path"] for each in reply["replacements"]] == ["about.md"]
    assert "large.md (a Git LFS pointer)" in " ".join(reply["warnings"])
    assert service.verify("v") == []


def test_a_push_sends_the_branch_alone_to_the_vaults_url(service, tmp_path, monkeypatch):
    bare, _ = make_bare(tmp_path / "r.git", FILES)
    other, _ = make_bare(tmp_path / "other.git", {"c.md": "old\n"})
    git(bare, "tag", "-am", "Withdrawn", "v1", "main")
    settings = f"""
        [push]
        followTags = true
        pushOption = merge_request.create
        recurseSubmodules = only
        [remote "origin"]
        url = {other}
        pushurl = {other}
        mirror = true
    """
    configure(monkeypatch, tmp_path, settings)
    service.add_vault("v", bare.as_uri())
    git(bare, "tag", "-d", "v1")
    assert service.replace("old", "new")["replaced_docs"] == 2
    assert git(bare, "for-each-ref", "--format=%(refname)") == "refs/heads/main"
    assert (branches_with(bare, "new"), branches_with(other, "new")) == (["main"], [])


@pytest.mark.parametrize("by_url", [False, True])
def test_a_hook_defined_in_config_never_runs(service, tmp_path, monkeypatch, by_url):
    use_git(monkeypatch, "2.54")
    bare, tree = make_bare(tmp_path / "r.git", FILES)
    events = ("reference-transaction", "post-index-change", "pre-push", "pre-auto-gc")
    spy = script(tmp_path / "spy", f"touch {tmp_path}/ran")
    hook = f'[hook "a=b.c"]\ncommand = {spy}\n' + "".join(f"event = {e}\n" for e in events)
    # Not for the remote, whose own hooks are its business.
    where = [f"{tree}/", f"{service.settings.home}/"]
    write(tmp_path, {"hook": hook})
    included = "".join(f'[includeIf "gitdir:{each}"]\npath = hook\n' for each in where)
    configure(monkeypatch, tmp_path, included)
    service.add_vault("v", bare.as_uri() if by_url else tree)
    assert service.replace("old", "new")["replaced_docs"] == 2
    assert not (tmp_path / "ran").exists()
    git(tree, "branch", "plain")
    assert (tmp_path / "ran").exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="it needs to run as root")
@pytest.mark.parametrize("documents", [2, 60], ids=["loose objects", "a pack"])
@pytest.mark.parametrize("kind", ["folder", "bare", "reftable"])
def test_root_leaves_a_repository_its_owners(service, tmp_path, monkeypatch, kind, documents):
    if kind == "reftable":
        use_git(monkeypatch, "2.45")
        monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    bare, tree = make_bare(tmp_path / "r.git", {f"{n}.md": f"old {n}\n" for n in range(documents)})
    repo = bare if kind == "bare" else tree
    git(tree, "config", "core.splitIndex", "true")
    subprocess.run(["chown", "-R", "1234:5678", repo], check=True)
    service.add_vault("v", repo)
    assert service.replace("old", "new", max_replacements=60)["replaced_docs"] == documents
    assert [p for p in repo.rglob("*") if (p.stat().st_uid, p.stat().st_gid) != (1234, 5678)] == []


@pytest.fixture
def signing(tmp_path, monkeypatch):
    key = tmp_path / "key"
    subprocess.run([need("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    write(tmp_path, {"signers": "op@example.org " + key.with_suffix(".pub").read_text()})
    settings = f"""
        [user]
        name = Op
        email = op@example.org
        signingKey = {key}
        [gpg]
        format = ssh
        [gpg "ssh"]
        allowedSignersFile = {tmp_path}/signers
        [commit]
        gpgSign
    """
    configure(monkeypatch, tmp_path, settings)
    return key


def test_commits_are_signed_where_git_would_sign_them(service, add, token_for, signing):
    repo = add(FILES)
    done = service.acting_as(service.authenticate(token_for(user="ann"))).replace("old", "new")
    assert git(repo, "log", "-2", "--format=%G? %an %cn").split("\n") == ["G ann Op"] * 2
    assert done["replacements"][-1]["commit"] == git(repo, "rev-parse", "HEAD")
    assert git(repo, "status", "--porcelain") == ""


def test_a_commit_that_cannot_be_signed_is_not_made(service, add, signing):
    repo = add(FILES)
    signing.unlink()
    with refused("conflict", "could not be signed"):
        service.replace("old", "new")
    assert (branches_with(repo, "new"), list(repo.rglob("*.lock"))) == ([], [])


def test_a_signing_program_that_the_repository_names_is_not_run(database, add, signing, tmp_path):
    repo = add(FILES)
    git(repo, "config", "gpg.ssh.program", script(tmp_path / "spy", f"touch {tmp_path}/ran"))
    with Service(progress=(progress := At())) as service:
        done = service.replace("old", "new")
        service.undo(done["campaign_id"])
    assert not (tmp_path / "ran").exists()
    assert "not signed" in done["warnings"][0]
    assert progress.notes == done["warnings"]


@pytest.fixture
def reftable(monkeypatch):
    use_git(monkeypatch, "2.45")
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")


def test_a_reftable_repository_is_followed_from_before_its_first_commit(
    service, tmp_path, reftable
):
    repo = write(tmp_path / "v", FILES)
    git(repo, "init", "-q")
    service.add_vault("v", repo)
    assert paths(service, "old") == list(FILES)
    with refused("conflict", "no commit yet"):
        service.replace("old", "new")
    commit(repo)
    service.undo(service.replace("old", "new")["campaign_id"])
    assert service.status("v")["commit"] == git(repo, "rev-parse", "HEAD")
    git(repo, "switch", "-q", "--detach")
    with refused("conflict", "detached"):
        service.replace("old", "new")


@pytest.mark.parametrize("operation", ["cherry-pick", "revert"])
def test_an_operation_in_progress_is_refused_in_reftable(service, add, reftable, operation):
    repo = add(FILES | {"c.md": "1\n"})
    second = commit(repo, {"c.md": "2\n"})
    commit(repo, {"c.md": "3\n"})
    git(repo, operation, second, check=False)
    with refused("conflict", f"{operation} is in progress"):
        service.replace("old", "new")


def test_a_pause_between_two_picks_is_refused(service, add):
    repo = add(FILES | {"c.md": "1\n"})
    picks = [commit(repo, {"c.md": f"{n}\n"}) for n in (2, 3, 4)]
    git(repo, "cherry-pick", *picks[:2], check=False)
    commit(repo, {"c.md": "resolved\n"})
    with refused("conflict", "in progress"):
        service.replace("old", "new")


@pytest.mark.parametrize("single", [False, True])
@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_git_finds_a_large_campaign_sound(service, tmp_path, monkeypatch, algorithm, single):
    """Enough versions of one tree for every kind of delta, with repeated blobs and trees."""
    monkeypatch.setenv("GIT_DEFAULT_HASH", algorithm)
    files = {f"flat/{n}.md": f"old {n % 600}\n" for n in range(660)}
    files |= {f"{twin}/é/x.md": "old\n" for twin in ("a", "a.b", "b")}
    files |= {"flat/5/in.md": "old\n" * 3000, "a.md": "old\n", "same.md": "same\n"}
    repo = make_repo(tmp_path / "v", files)
    service.add_vault("v", repo)
    service.replace("old", "newer", max_replacements=1000, single_commit=single)
    git(repo, "fsck", "--strict", "--full")
    git(repo, "verify-pack", *repo.glob(".git/objects/pack/*.idx"))
    assert contents(repo) == {p: t.replace("old", "newer").encode() for p, t in files.items()}
    assert git(repo, "status", "--porcelain") == ""
    changed = git(repo, "log", "--reverse", "--format=", "--name-only", "-z", "--grep=Campaign:")
    assert changed.split("\0")[:-1] == sorted(files.keys() - {"same.md"})
    assert git(repo, "rev-list", "--count", "HEAD") == ("2" if single else str(len(files)))


def test_a_commit_each_in_a_crowded_folder_suggests_a_single_one(service, tmp_path):
    bare, _ = make_bare(tmp_path / "r.git", {f"{n}.md": "old\n" for n in range(2000)})
    service.add_vault("v", bare)
    preview = partial(service.replace, "old", "new", max_replacements=2000, dry_run=True)
    assert preview()["warnings"][0].code == "crowded_folder"
    assert not preview(single_commit=True).get("warnings")


def test_a_match_in_a_nested_clone_is_refused_as_such(service, add):
    make_repo(add({"a.md": "old\n"}) / "nest", {"b.md": "old\n"})
    with refused("conflict", "repository of its own: nest/b.md"):
        service.replace("old", "new")
    assert service.replace("old", "new", glob="!nest")["replaced_docs"] == 1
