"""A replace that dies at any step leaves all of its change or none, once another command has
run."""

import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from beadgrep_pg import Service
from beadgrep_pg.progress import Progress
from beadgrep_pg.store.private import PrivateServer
from tests.support import contents, git, make_bare, make_repo, paths, refused, write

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
import os, sys
from beadgrep_pg import Service
from beadgrep_pg.progress import Progress
class Kill(Progress):
    def start(self, label, total=None):
        self.at = [label, -1]
        self.advance()
    def advance(self, steps=1):
        self.at[1] += 1
        if self.at == [sys.argv[1], int(sys.argv[2])]: os.kill(os.getpid(), 9)
Service(progress=Kill()).replace("old", "new", vault="v")
"""


def die_at(stage, steps):
    assert (
        subprocess.run([sys.executable, "-c", DYING, stage, str(steps)]).returncode
        == -signal.SIGKILL
    )


def assert_whole(service, repo, applied):
    word = "new" if applied else "old"
    assert paths(service, word, vault="v") == list(FILES)
    assert service.verify("v") == []
    assert git(repo, "grep", "-l", word, "main").count("\n") == len(FILES) - 1
    git(repo, "fsck", "--strict")
    states = [campaign["state"] for campaign in service.campaigns()]
    assert states == ["applied"] if applied else states in ([], ["abandoned"])
    if (repo / ".git").exists():
        assert contents(repo) == {
            path: text.replace("old", word).encode() for path, text in FILES.items()
        }
        assert (git(repo, "status", "--porcelain"), list(repo.rglob("*.lock"))) == ("", [])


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
