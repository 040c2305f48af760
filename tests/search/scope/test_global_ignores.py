"""Callers with different global ignore files share a vault, and each gets their own answer."""

import os
import time

import pytest

from beadgrep_pg import Service
from beadgrep_pg.service.scoping import Scoping
from tests.support import contents, make_repo, paths, run, write

NAMES = ("a.md", "b.md", "c.md")
SEEN = {"ann": ["b.md", "c.md"], "bob": ["a.md", "c.md"]}


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.chdir(write(make_repo(tmp_path / "v", {}), dict.fromkeys(NAMES, "word\n")))
    time.sleep(0.06)  # So that the stats are old enough to be trusted.
    return tmp_path / "v"


@pytest.fixture(params=["XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"])
def become(request, tmp_path, monkeypatch):
    """Takes on a user's settings, which ignore the one file that they are not to see."""

    def becoming(user):
        home = tmp_path / user
        if not home.exists():
            config = f"[core]\nexcludesFile = {home}/git/ignore\n"
            write(home, {"git/ignore": f"{user[0]}.md\n", "gitconfig": config})
            time.sleep(0.06)
        is_folder = request.param == "XDG_CONFIG_HOME"
        monkeypatch.setenv(request.param, str(home if is_folder else home / "gitconfig"))

    return becoming


@pytest.mark.parametrize("watch", [False, True])
def test_each_caller_finds_their_own_files(database, repo, become, watch):
    with Service(watch=watch) as ann, Service(watch=watch) as bob:
        ann.add_vault("v", repo)
        ann.grant("reader", "v", "reader")
        # Only for a token is so small a folder watched.
        reader = ann.authenticate(ann.create_token("reader"))
        services = {"ann": ann.acting_as(reader), "bob": bob.acting_as(reader)}
        for turn, user in enumerate(["ann", "bob", "ann", "bob", "bob", "ann"]):
            become(user)
            if turn > 2:
                write(repo, {"c.md": f"word {turn}\n"})
            assert paths(services[user], "word", sync=turn != 1) == SEEN[user], turn
            assert services[user].status("v")["documents"] == 2


def test_a_sync_by_another_caller_just_before_the_snapshot_changes_nothing(
    service, repo, become, monkeypatch
):
    service.add_vault("v", repo)
    scope, synced = Scoping.scope, []

    def then_bob_syncs(*args, **options):
        found = scope(*args, **options)
        become("bob")
        synced.append(service.sync_vault("v")["written"])
        become("ann")
        return found

    become("ann")
    monkeypatch.setattr(Scoping, "scope", then_bob_syncs)
    with Service() as ann:
        assert paths(ann, "word") == SEEN["ann"]
    assert synced[0] > 0


@pytest.mark.parametrize("through", ["daemon", "server"])
def test_each_command_finds_and_rewrites_its_own_files(database, repo, become, serve, through):
    def grep(*args):
        env = os.environ | {
            "BEAD_GREP_DAEMON": str(int(through == "daemon")),
            "BEAD_GREP_IDLE": "60",
        }
        done = run("bead-grep", *args, ".", env=env)
        assert done.returncode == 0, done.stderr
        return sorted(line.removeprefix("./") for line in done.stdout.split())

    become("ann")
    if through == "server":
        serve()
    try:
        for user in ("ann", "bob", "ann"):
            become(user)
            assert grep("-l", "word") == SEEN[user]
        become("bob")
        grep("word", "-r", "term", "--write", "--no-commit")
    finally:
        run("bead-vault", "db", "stop")
    assert sorted(name for name, data in contents(repo).items() if b"term" in data) == SEEN["bob"]
