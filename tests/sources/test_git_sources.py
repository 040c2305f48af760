"""Vaults on repositories, and under git settings, that are not the default."""

import fcntl
import os
import shutil
import tempfile
import threading
from base64 import b64encode
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tests.gits import configure, kill_holding_locks, once_before, use_git
from tests.support import commit, git, make_bare, make_repo, paths, refused, write
from tests.sync.quick_check import paths_until_trusted, service_checking_by

FILES = {"a.md": "old one\n", "sub/b.md": "old two\n"}


@pytest.fixture(params=["any git", "a current git"])
def either_git(request, monkeypatch):
    if request.param == "a current git":
        use_git(monkeypatch, "2.54")


def takes_a_replace(service, bare):
    assert service.replace("old", "new")["replaced_docs"] == 2
    assert git(bare, "show", "main:a.md") == "new one"
    assert service.verify("v") == []


def test_a_shallow_remote(service, tmp_path, either_git):
    tree = make_repo(tmp_path / "tree", {})
    commit(tree, FILES)
    git(tmp_path, "clone", "-q", "--bare", "--depth=1", tree.as_uri(), "r.git")
    service.add_vault("v", (tmp_path / "r.git").as_uri())
    takes_a_replace(service, tmp_path / "r.git")


@pytest.mark.parametrize(("theirs", "default"), [("sha256", "sha1"), ("sha1", "sha256")])
def test_a_clone_has_its_remotes_hash(service, tmp_path, monkeypatch, either_git, theirs, default):
    monkeypatch.setenv("GIT_DEFAULT_HASH", theirs)
    bare, _ = make_bare(tmp_path / "r.git", FILES)
    monkeypatch.setenv("GIT_DEFAULT_HASH", default)
    other, _ = make_bare(tmp_path / "other.git", FILES)
    service.add_vault("v", bare.as_uri())
    takes_a_replace(service, bare)
    service.set_vault("v", source=other.as_uri())
    takes_a_replace(service, other)


@pytest.mark.parametrize("spec", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_its_blobs_at_once(
    service, tmp_path, monkeypatch, either_git, spec
):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    tree = make_repo(tmp_path / "tree", FILES | {f"d{n}/c.md": f"word {n}\n" for n in range(20)})
    git(tree, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--bare", f"--filter={spec}", tree.as_uri(), "r.git")
    service.add_vault("v", tmp_path / "r.git")
    assert len(paths(service, "word")) == 20
    assert len(list(tmp_path.glob("r.git/objects/pack/*.pack"))) <= 3
    takes_a_replace(service, tmp_path / "r.git")


class WithPassword(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.headers["Authorization"] == f"Basic {b64encode(b'me:pw').decode()}":
            return super().do_GET()
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="r"')
        self.end_headers()


def test_a_credential_cache_does_not_keep_the_clone_locked(service, tmp_path, monkeypatch):
    bare, _ = make_bare(tmp_path / "r.git", FILES)
    git(bare, "update-server-info")
    with (
        HTTPServer(("127.0.0.1", 0), partial(WithPassword, directory=tmp_path)) as server,
        tempfile.TemporaryDirectory() as short,
    ):
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        socket = f"--socket={short}/socket"
        helpers = f"helper = cache --timeout=120 {socket}\nhelper = !echo password=pw && :\n"
        configure(monkeypatch, tmp_path, f"[credential]\n{helpers}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        try:
            url = f"http://me@127.0.0.1:{server.server_port}/r.git"
            service.add_vault("v", url, branch="main")
            git(tmp_path, "credential-cache", socket, "exit")
            service.sync_vault("v")  # This time it is the fetch that starts the daemon.
            assert os.path.exists(f"{short}/socket")
            assert is_free(*service.settings.home.glob("clones/*"))
        finally:
            git(tmp_path, "credential-cache", socket, "exit")
            server.shutdown()


def is_free(clone):
    descriptor = os.open(clone, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    finally:
        os.close(descriptor)
    return True


def test_a_daemon_that_keeps_gits_error_pipe_is_not_waited_for(service, tmp_path, monkeypatch):
    bare, _ = make_bare(tmp_path / "r.git", FILES)
    wait = "for n in $(seq 600); do [ -e stop ] && exit; sleep 0.1; done; touch outlasted"
    once_before(monkeypatch, tmp_path, "fetch", f"(cd {tmp_path}; {wait}) >/dev/null &")
    service.add_vault("v", bare.as_uri())
    write(tmp_path, {"stop": ""})
    assert not (tmp_path / "outlasted").exists()


def test_a_killed_fetch_leaves_nothing_in_the_next_ones_way(service, tmp_path, monkeypatch):
    bare, tree = make_bare(tmp_path / "r.git", FILES)
    service.add_vault("v", bare.as_uri())
    commit(tree, {"c.md": "late\n"})
    git(tree, "push", "-q", "origin", "main")
    kill_holding_locks(monkeypatch, tmp_path, "fetch")
    with refused("unavailable"):
        service.sync_vault("v")
    assert list(service.settings.home.glob("clones/*/refs/heads/main.lock"))
    service.sync_vault("v")
    assert paths(service, "late") == ["c.md"]


def test_a_half_made_clone_is_made_again(service, tmp_path, monkeypatch):
    bare, _ = make_bare(tmp_path / "r.git", FILES)
    service.add_vault("v", bare.as_uri())
    shutil.rmtree(service.settings.home / "clones")
    once_before(monkeypatch, tmp_path, "init", "touch HEAD config.lock; kill -9 $$")
    with refused("unavailable"):
        service.sync_vault("v")
    takes_a_replace(service, bare)


@pytest.fixture(params=["stats", "watcher"])
def watching(request, database, monkeypatch):
    with service_checking_by(request.param, monkeypatch) as opened:
        yield opened


def found(service):
    return paths_until_trusted(service, "word")


def test_the_users_own_ignore_file_applies_as_in_git(watching, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(write(tmp_path / "xdg", {"git/ignore": "a.md\n"})))
    monkeypatch.setenv("HOME", str(tmp_path))
    configure(monkeypatch, tmp_path, "")
    repo = write(make_repo(tmp_path / "v", {}), dict.fromkeys(("a.md", "b.md", "c.md"), "word\n"))
    watching.add_vault("v", repo)
    (tmp_path / "link").symlink_to(write(tmp_path, {"linked": "c.md\n"}) / "linked")
    steps = [
        ({}, ["b.md", "c.md"]),
        ({"xdg/git/ignore": "b.md\n"}, ["a.md", "c.md"]),
        ({"gitconfig": "[include]\npath = more\n"}, ["a.md", "c.md"]),
        ({"more": "[core]\nexcludesFile = ~/link\n"}, ["a.md", "b.md"]),
        ({"linked": "*.md\n"}, []),
        ({"v/.git/info/exclude": "!b.md\n"}, ["b.md"]),
    ]
    for files, expected in steps:
        write(tmp_path, files)
        assert git(repo, "ls-files", "-o", "--exclude-standard").split() == expected
        assert found(watching) == expected, files


def test_a_folder_that_is_made_again_is_followed(watching, tmp_path):
    site = write(tmp_path / "site", {"0.md": "word\n"})
    watching.add_vault("v", site)
    for turn in range(1, 4):
        found(watching)
        shutil.rmtree(site)
        write(site, {f"{turn}.md": "word\n"})
        assert found(watching) == [f"{turn}.md"]
        write(site, {"later.md": "word\n"})
        assert found(watching) == [f"{turn}.md", "later.md"]


def test_a_folder_that_becomes_a_link_is_followed(watching, tmp_path):
    site = write(tmp_path / "site", {"a.md": "word\n"})
    watching.add_vault("v", site)
    found(watching)
    shutil.rmtree(site)
    site.symlink_to(write(tmp_path / "release", {"b.md": "word\n"}))
    assert found(watching) == ["b.md"]
    write(site, {"c.md": "word\n"})
    assert found(watching) == ["b.md", "c.md"]
