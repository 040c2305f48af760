import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psycopg

from tests.gits import holding_hook, script
from tests.support import BIN, eventually, make_bare, paths, run


def kill_a_writer_after_its_push(service, tmp_path):
    bare, _ = make_bare(tmp_path / "o.git", {"a.md": "old\n"})
    service.add_vault("v", bare.as_uri())
    holding_hook(bare, tmp_path)
    with subprocess.Popen(
        [BIN / "bead-grep", "old", "-r", "new", "--write", "--vault=v"]
    ) as writer:
        eventually((tmp_path / "pushed").exists)
        writer.kill()
    (tmp_path / "go").touch()


def test_a_url_vault_is_not_stale_when_its_recovery_is_killed(service, database, tmp_path, sql):
    kill_a_writer_after_its_push(service, tmp_path)
    with psycopg.connect(database) as slow:
        slow.execute("LOCK beadgrep_store.blobs IN SHARE MODE")
        with subprocess.Popen([BIN / "bead-vault", "sync", "v"]) as recovering:
            waiting = "SELECT FROM pg_locks WHERE NOT granted AND relation = 'blobs'::regclass"
            eventually(lambda: sql(waiting).rowcount)
            recovering.kill()
    assert paths(service, "new") == ["a.md"]


def test_a_search_waits_for_whoever_settles_a_dead_writers_campaign(
    service, database, tmp_path, sql
):
    kill_a_writer_after_its_push(service, tmp_path)
    long_wait = """SELECT FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE waitstart < now() - interval '600 ms' AND datname = current_database()"""
    with ThreadPoolExecutor() as threads, psycopg.connect(database) as settler:
        settler.execute("SELECT FROM beadgrep_store.vaults FOR NO KEY UPDATE")
        search = threads.submit(paths, service, "new")
        eventually(lambda: search.done() or sql(long_wait).rowcount)
    assert search.result() == ["a.md"]


def test_a_git_that_is_killed_as_it_starts_is_a_plain_error(database, tmp_path):
    bare, _ = make_bare(tmp_path / "o.git", {"a.md": "old\n"})
    folder = script(tmp_path / "bin/git", "kill -9 $$").parent
    done = run("bead-vault", "add", "v", bare, env=os.environ | {"PATH": f"{folder}:/usr/bin:/bin"})
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
