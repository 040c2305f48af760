"""Git URLs that hold a secret, and hosts that never answer."""

import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from beadgrep_pg import Service, Settings
from tests.gits import configure, use_git
from tests.remotes import PASSWORD, USER, hosted, redirecting, silent
from tests.support import eventually, git, make_bare, need, paths, refused

FILES = {"a.md": "old word\n"}


@pytest.fixture
def bare(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return make_bare(tmp_path / "r.git", FILES)[0]


def command_lines_naming(text):
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            found.append(file.read_text(errors="replace"))
    return [line for line in found if text in line]


@pytest.mark.parametrize("version", ["2.0", "2.54"])
@pytest.mark.parametrize(
    ("in_url", "sent"),
    [
        ("ana:t0ken", "ana:t0ken"),
        ("a%40b:t0ken%20%25s$'%5C", "a@b:t0ken %s$'\\"),
        ("t0ken", "t0ken:"),
        (":t0ken", "git:t0ken"),
    ],
)
def test_a_secret_is_in_no_process_arguments(service, bare, monkeypatch, version, in_url, sent):
    use_git(monkeypatch, version)
    seen, host = [], None
    with hosted(bare, sent, lambda: seen.extend(command_lines_naming(host))) as url:
        host = url.rpartition("@")[2]
        service.add_vault("v", f"http://{in_url}@{host}")
        service.replace("old", "new")
    assert git(bare, "show", "main:a.md") == "new word"
    assert any("remote-http" in line for line in seen)
    assert [line for line in seen if "t0ken" in line] == []


def test_the_users_git_settings_neither_replace_nor_store_a_password(
    service, bare, tmp_path, monkeypatch
):
    with hosted(bare) as url:
        origin = url.rpartition("@")[2].partition("/")[0]
        stored = tmp_path / "stored"
        stored.write_text(before := f"http://{USER}:stale@{origin}\n")
        rewriting = f'[url "{tmp_path}/nowhere/"]\ninsteadOf = http://{origin}/\n'
        configure(
            monkeypatch, tmp_path, f"[credential]\nhelper = store --file={stored}\n{rewriting}"
        )
        service.add_vault("v", url)
    assert stored.read_text() == before


def test_a_redirect_to_another_host_gets_no_password(service, bare):
    with (
        hosted(bare) as url,
        redirecting(f"http://{url.rpartition('@')[2]}") as moved,
        refused("unavailable", "could not read Username"),
    ):
        service.add_vault("v", moved.replace("://", f"://{USER}:{PASSWORD}@") + "/r.git")


@pytest.mark.parametrize(
    "form", ["http://{}/r.git?key=t0ken", "ssh://ana:t0ken@{}/r.git", "http://a:t0ken%0Ax@{}/r.git"]
)
def test_a_secret_that_cannot_be_hidden_is_refused(service, form):
    with silent() as (_, host), refused("invalid_argument") as caught:
        service.add_vault("v", form.format(host))
    assert "t0ken" not in str(caught.value)


@pytest.mark.parametrize("scheme", ["git", "ssh", "http", "https"])
def test_a_silent_host_fails_the_sync(service, sql, bare, monkeypatch, scheme):
    if scheme == "ssh":
        need("ssh")
    # With its branch named, a sync asks for no default branch, and so reaches the fetch.
    service.add_vault("v", bare.as_uri(), branch="main")
    monkeypatch.setenv("GIT_HTTP_LOW_SPEED_TIME", "1")
    with silent() as (_, host):
        sql("UPDATE vaults SET source = %s", f"{scheme}://{host}/r.git")
        with refused("unavailable", "fetch failed: no answer for 1 s"):
            service.sync_vault("v")
        with refused("unavailable", "ls-remote failed: no answer for 1 s"):
            service.add_vault("w", f"{scheme}://{host}/r.git")
    assert service.vault_states("v")[0]["state"] == "failed"


def test_a_slow_download_that_reports_no_progress_goes_on(service, tmp_path, monkeypatch):
    class Slow(SimpleHTTPRequestHandler):
        def copyfile(self, source, target):
            while some := source.read(2**15):
                target.write(some)
                time.sleep(0.1)

    noise = random.Random(0).randbytes(2**20 * 3 // 2)
    bare, _ = make_bare(tmp_path / "r.git", FILES | {"a.png": noise})
    git(bare, "update-server-info")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("GIT_HTTP_LOW_SPEED_TIME", "3")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Slow, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            service.add_vault("v", f"http://127.0.0.1:{server.server_port}/r.git")
        finally:
            server.shutdown()
    assert paths(service, "word") == ["a.md"]


def hangs_up(connection):
    with connection:
        connection.settimeout(45)
        while connection.recv(4096):
            pass
    return True


@pytest.fixture
def waiting(service, serve, bare, tmp_path):
    """A server that waits for vault v's silent host, an admin's PUT, and git's connection."""
    with silent() as (listener, host):
        allowed = f"git://{host} {tmp_path.as_uri()}"
        server = serve(BEAD_GREP_ALLOWED_SOURCES=allowed, GIT_HTTP_LOW_SPEED_TIME="600")
        token = service.create_token("root", admin=True)
        put = partial(server.request, "PUT", "/api/v1/admin/vaults/v", token)
        assert put({"source": f"git://{host}/r.git", "branch": "main"}).status == 200
        yield server, put, listener.accept()[0]


def test_correcting_a_silent_url_takes_effect_at_once(service, bare, waiting):
    _, put, connection = waiting
    assert put({"source": bare.as_uri()}).status == 200
    assert hangs_up(connection)
    eventually(lambda: service.vault_states("v")[0]["state"] == "ready")
    assert paths(service, "word") == ["a.md"]


def test_correcting_a_silent_url_locally_ends_the_servers_fetch(service, bare, waiting):
    _, _, connection = waiting
    with ThreadPoolExecutor() as threads:
        corrected = threads.submit(service.set_vault, "v", source=bare.as_uri())
        assert hangs_up(connection)
        corrected.result()
    assert paths(service, "word") == ["a.md"]


def test_a_search_that_waits_for_a_silent_host_does_not_block_the_correction(service, bare):
    with (
        silent() as (listener, host),
        Service(Settings(allowed_sources=(f"git://{host}", bare.as_uri()), timeout=5)) as admin,
        ThreadPoolExecutor() as threads,
    ):
        admin.put_vault("v", source=f"git://{host}/r.git", branch="main")
        threads.submit(service.grep, "word", vault="v")
        with listener.accept()[0]:
            admin.put_vault("v", source=bare.as_uri())
    assert paths(service, "word") == ["a.md"]


def test_a_killed_server_leaves_no_git_holding_the_clone(service, bare, waiting):
    server, _, connection = waiting
    server.process.send_signal(signal.SIGKILL)
    assert hangs_up(connection)
    service.set_vault("v", source=bare.as_uri())
    assert paths(service, "word") == ["a.md"]
