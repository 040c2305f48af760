"""A replace that dies at any step leaves all of its change or none, once another command has
run."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from beadgrep_pg import Service
from beadgrep_pg.progress import Progress
from beadgrep_pg.store.private import PrivateServer
from tests.gits import kill_holding_locks, killing_hook, once_before, use_git
from tests.support import commit, contents, git, make_bare, make_repo, paths, refused, write

FILES = {f"d/{n}.md": f"old {n}\n" for n in range(4)}
# The stage and the steps into it at which the process dies, and whether the branch has moved by
# then.
BEFORE = [
    ("Planning", 1),
    ("Checking", 0),
    ("Committing", 0),
    ("Committing", 2),
    ("Reindexing", 0),
    ("Reindexing", 1),
    ("Moving the branch", 0),
]
AFTER = [("Writing files", 0), ("Writing files", 2), ("Staging", 0), ("Finishing", 0)]
DYING = """
import json, os, sys
from beadgrep_pg import Service
from beadgrep_pg.progress import Progress
os.environ["WRITER"] = str(os.getpid())
class Kill(Progress):
    def start(self, label, total=None):
        self.at = [label, -1]
        self.advance()
    def advance(self, steps=1):
        self.at[1] += 1
        if self.at == [sys.argv[1], int(sys.argv[2])]: os.kill(os.getpid(), 9)
Service(progress=Kill()).replace("old", "new", vault="v", **json.loads(sys.argv[3]))
"""


def die_at(stage="a signal from outside", steps=0, **options):
    command = [sys.executable, "-c", DYING, stage, str(steps), json.dumps(options)]
    assert subprocess.run(command).returncode == -signal.SIGKILL


def assert_whole(service, repo, applied):
    word = "new" if applied else "old"
    assert paths(service, word, vault="v") == list(FILES)
    assert service.verify("v") == []
    assert git(repo, "grep", "-l", word, "main").count("\n") == len(FILES) - 1
    git(repo, "fsck", "--strict")
    states = [campaign["state"] for campaign in service.campaigns()]
    assert states == ["applied"] if applied else states in ([], ["abandoned"])
    litter = ("*.lock", "*bead-grep*", "tmp_pack*")
    assert [file for name in litter for file in repo.rglob(name)] == []
    if (repo / ".git").exists():
        assert contents(repo) == {
            path: text.replace("old", word).encode() for path, text in FILES.items()
        }
        assert git(repo, "status", "--porcelain") == ""


@pytest.mark.parametrize("step", BEFORE + AFTER, ids=str)
def test_killed_in_a_work_tree(service, add, step):
    repo = add(FILES)
    die_at(*step)
    assert_whole(service, repo, step in AFTER)
    assert service.replace("old|new", "again", regex=True)["replaced_docs"] == 4


@pytest.mark.parametrize("by_url", [False, True])
@pytest.mark.parametrize("step", [BEFORE[3], BEFORE[-1], AFTER[-1]], ids=str)
def test_killed_in_a_branch_vault(service, tmp_path, step, by_url):
    bare, _ = make_bare(tmp_path / "r.git", FILES)
    service.add_vault("v", bare.as_uri() if by_url else bare)
    die_at(*step)
    assert_whole(service, bare, step in AFTER)


def test_another_vault_on_the_repository_finishes_it_and_keeps_an_edit(service, add):
    repo = add(FILES)
    service.add_vault("w", repo / "d")
    die_at("Writing files", 1)
    write(repo, {"d/3.md": "mine\n"})
    assert paths(service, "new", vault="w") == ["0.md", "1.md", "2.md"]
    assert (repo / "d/3.md").read_text() == "mine\n"
    assert service.campaign(service.campaigns()[0]["id"])["left_alone"] == ["d/3.md"]


def test_recovery_removes_no_lock_but_its_own(service, add):
    repo = add(FILES)
    die_at("Moving the branch", 0)
    write(repo, {".git/index.lock": "someone else's"})
    assert (service.campaigns()[0]["state"], (repo / ".git/index.lock").exists()) == (
        "abandoned",
        True,
    )


@pytest.mark.parametrize(
    ("command", "failure"),
    [
        ("merge-base", "exit 128"),
        ("merge-base", "kill -9 $$"),
        ("merge-base", "echo 'error: Could not read a commit' >&2; exit 1"),
        ("for-each-ref", "exit 128"),
    ],
)
def test_git_failing_in_recovery_abandons_nothing(service, tmp_path, monkeypatch, command, failure):
    bare, tree = make_bare(tmp_path / "r.git", FILES)
    service.add_vault("v", bare)
    die_at("Finishing", 0)
    git(tree, "pull", "-q", "origin", "main")
    commit(tree)
    git(tree, "push", "-q", "origin", "main")
    once_before(monkeypatch, tmp_path, command, failure)
    with refused("unavailable", command):
        service.grep("new", vault="v")
    assert_whole(service, bare, True)


def test_a_campaign_whose_commits_were_collected_is_abandoned(service, add):
    repo = add(FILES)
    die_at("Moving the branch", 0)
    git(repo, "prune")
    assert_whole(service, repo, False)


@pytest.mark.parametrize("with_writer", [False, True], ids=["alone", "with its writer"])
@pytest.mark.parametrize("kind", ["folder", "reftable", "bare", "clone", "remote"])
def test_git_killed_while_it_holds_the_branch(service, tmp_path, monkeypatch, kind, with_writer):
    if kind == "reftable":
        use_git(monkeypatch, "2.45")
        monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    bare, tree = make_bare(tmp_path / "r.git", FILES)
    repo = tree if kind in ("folder", "reftable") else bare
    service.add_vault("v", repo.as_uri() if kind in ("clone", "remote") else repo)
    others = "$WRITER" if with_writer else ""
    if kind == "remote":
        killing_hook(bare / "hooks", others)
    else:
        kill_holding_locks(monkeypatch, tmp_path, "update-ref", others)
    if with_writer:
        die_at()
    elif kind == "clone":  # The push is the commit point, and it has landed.
        service.replace("old", "new")
    else:
        with refused("conflict"):
            service.replace("old", "new")
    assert_whole(service, repo, kind == "clone")
    assert service.replace("old|new", "again", regex=True)["replaced_docs"] == 4


def test_git_killed_while_it_prepares_the_index(service, add, tmp_path, monkeypatch):
    repo = add(FILES)
    once_before(monkeypatch, tmp_path, "update-index", 'touch "$GIT_INDEX_FILE.lock"; kill -9 $$')
    with refused("unavailable", "update-index"):
        service.replace("old", "new")
    assert_whole(service, repo, False)


def test_git_killed_after_the_branch_has_moved(service, add, tmp_path, monkeypatch):
    repo = add(FILES)

    class Arm(Progress):
        def start(self, label, total=None):
            if label == "Staging":
                once_before(monkeypatch, tmp_path, "ls-files", "kill -9 $$")

    with Service(progress=Arm()) as writer, refused("unavailable", "is pending"):
        writer.replace("old", "new")
    assert not (repo / ".git/index.lock").exists()
    assert_whole(service, repo, True)


@pytest.mark.parametrize("whose", ["an earlier one", "for another commit"])
def test_recovery_leaves_someone_elses_lock_on_the_branch(
    service, add, tmp_path, monkeypatch, whose
):
    repo = add(FILES)
    once_before(monkeypatch, tmp_path, "update-ref", "kill -9 $WRITER $$")
    die_at()
    lock = repo / ".git/refs/heads/main.lock"
    lock.write_text("" if whose == "an earlier one" else f"{'1' * 40}\n")
    if whose == "an earlier one":
        os.utime(lock, (time.time() - 60,) * 2)
    assert (service.campaigns()[0]["state"], lock.exists()) == ("abandoned", True)


def test_a_push_that_outlives_its_writer_is_waited_for(service, tmp_path, monkeypatch):
    bare, _ = make_bare(tmp_path / "r.git", FILES)
    service.add_vault("v", bare.as_uri())
    once_before(monkeypatch, tmp_path, "push", "kill -9 $WRITER; sleep 1")
    die_at()
    assert_whole(service, bare, True)


def test_a_silent_push_that_outlives_its_writer_is_ended(service, tmp_path, monkeypatch):
    bare, _ = make_bare(tmp_path / "r.git", FILES)
    service.add_vault("v", bare.as_uri())
    monkeypatch.setenv("GIT_HTTP_LOW_SPEED_TIME", "3")
    # Were it left to run, this push would hold the clone's lock for a minute, and then land.
    once_before(monkeypatch, tmp_path, "push", "kill -9 $WRITER; sleep 60")
    die_at()
    assert_whole(service, bare, False)


def test_a_repository_that_is_moved_after_a_kill_is_finished_there(service, add, tmp_path):
    repo = add(FILES)
    die_at("Writing files", 2)
    service.set_vault("v", source=repo.rename(tmp_path / "moved"))
    assert_whole(service, tmp_path / "moved", True)


def test_postgresql_stopping_in_mid_transaction(private_home, tmp_path):
    for stage, applied in (("Reindexing", False), ("Writing files", True)):

        class Stop(Progress):
            def start(self, label, total=None, stage=stage):
                if label == stage:
                    PrivateServer(private_home).stop()

        repo = make_repo(tmp_path / stage, FILES)
        with Service(progress=Stop()) as service:
            service.add_vault("v", repo)
            with refused("unavailable", "next command"):
                service.replace("old", "new")
        with Service() as service:
            assert_whole(service, repo, applied)
            service.remove_vault("v")


WRITER = """
import sys
from beadgrep_pg import BeadGrepError, Service
service, n = Service(), int(sys.argv[1])
for turn in range(3):
    while True:
        try:
            done = service.replace(f"w{n}t{turn}", f"w{n}t{turn + 1}", vault="vw"[n % 2])
            assert done["replaced_docs"] == 5
            break
        except BeadGrepError as error:
            assert error.code == "conflict", error
"""


def test_eight_writers_and_plain_git_lose_nothing(service, add):
    def text(turn):
        return "".join(f"w{n}t{turn}\n" for n in range(8))

    repo = add({f"d/{n}.md": text(0) for n in range(5)})
    service.add_vault("w", repo / "d")
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, str(n)]) for n in range(8)]
    committed = []
    while any(writer.poll() is None for writer in writers):
        name = f"plain{len(committed)}.md"
        write(repo, {name: "plain\n"})
        with suppress(AssertionError):  # Git refuses while a replace holds its lock.
            git(repo, "add", name)
            git(repo, "commit", "-qm", "Plain")
            committed.append(name)
        for vault in "vw":
            reply = service.grep(r"w\dt\d", regex=True, vault=vault)
            assert (
                len({tuple(m["text"] for m in result["matches"]) for result in reply["results"]})
                == 1
            )
        time.sleep(0.02)
    assert [writer.returncode for writer in writers] == [0] * 8
    assert {git(repo, "show", f"HEAD:d/{n}.md") + "\n" for n in range(5)} == {text(3)}
    assert committed and set(committed) <= set(git(repo, "ls-tree", "--name-only", "HEAD").split())
    assert git(repo, "log", "--format=", "--name-only", "--grep=^Plain", "--", "d") == ""
    assert git(repo, "status", "--porcelain", "d") == ""
    assert service.verify("v") == service.verify("w") == []
