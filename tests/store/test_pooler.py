"""Behind PgBouncer, where a role and its sessions are shared with other applications."""

import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from beadgrep_pg import Service, Settings
from tests.released.releases import HERE, restore
from tests.support import eventually, hits, make_repo, need

ROLE_SETTINGS = """SELECT unnest(setconfig) FROM pg_db_role_setting
    JOIN pg_database d ON d.oid = setdatabase WHERE datname = current_database() ORDER BY 1"""


@pytest.fixture
def pooled(new_database, tmp_path):
    """The URL of an empty database behind PgBouncer, which hands its sessions round in turn."""
    program = need("pgbouncer")
    with new_database("TEMPLATE template0") as url, socket.socket() as held:
        # Bound but not listening, the port goes to nobody else, yet PgBouncer can take it.
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))
        port, target = held.getsockname()[1], conninfo_to_dict(url)
        given = " ".join(
            f"{k}={v}" for k, v in target.items() if k in "host port user password dbname"
        )
        (tmp_path / "pooler.ini").write_text(
            f"[databases]\npooled = {given}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {port}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\n"
            "server_round_robin = 1\n"
        )
        user = [] if os.geteuid() else ["-u", _owner(target["host"])]
        with subprocess.Popen([program, "-q", *user, tmp_path / "pooler.ini"]) as pooler:
            try:
                eventually(lambda: _answers(port))
                yield f"postgresql://anyone@127.0.0.1:{port}/pooled"
            finally:
                pooler.terminate()


def _owner(host):
    """PgBouncer will not run as root, and must reach the server's socket."""
    return Path(host).owner() if host.startswith("/") else "nobody"


def _answers(port):
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))


@pytest.mark.parametrize("own_table_bytes", [1, 2**20])
def test_pgbouncer_in_transaction_mode(pooled, tmp_path, own_table_bytes):
    repo = make_repo(tmp_path / "r", {f"{n}.md": f"old word{n}\n" for n in range(9)})
    settings = Settings(tmp_path / "home", pooled, own_table_bytes=own_table_bytes)
    with Service(settings, pool_size=4) as service, ThreadPoolExecutor(4) as threads:
        service.add_vault("v", repo)
        totals = threads.map(lambda _: service.grep("word")["total_matches"], range(60))
        assert set(totals) == {9}
        campaign = service.replace("old", "new")["campaign_id"]
        assert len(hits(service, "new")) == service.undo(campaign)["replaced_docs"] == 9
        assert service.rank("word3")["results"]
        service.sync_vault("v", rebuild=True)
        service.database.migrate()
        assert service.verify("v") == []


def set_on_role(url, **settings):
    with psycopg.connect(url, autocommit=True) as conn:
        [(name,)] = conn.execute("SELECT current_database()")
        for setting, value in settings.items():
            conn.execute(f"ALTER ROLE current_user IN DATABASE {name} SET {setting} = {value}")


def settings_of_every_session(url):
    """Open transactions hold a session each, so together these reach all that the pooler has."""
    asked = "SELECT name, setting FROM pg_settings WHERE source IN ('session', 'database user')"
    asked += " AND name <> 'application_name'"  # PgBouncer sets this itself, for each client.
    with ExitStack() as stack:
        others = [stack.enter_context(psycopg.connect(url)) for _ in range(8)]
        return {row for other in others for row in other.execute(asked)}


def test_nothing_of_ours_outlasts_a_transaction(pooled, tmp_path):
    set_on_role(pooled, statement_timeout="'7s'", search_path="theirs")
    repo = make_repo(tmp_path / "r", {"a.md": "old word\n" * 30_000})
    with Service(Settings(tmp_path / "home", pooled, own_table_bytes=1)) as service:
        service.add_vault("v", repo)
        service.grant("ann", "v", "reader")
        service.undo(service.replace("old", "new")["campaign_id"])
        assert service.rank("word")["results"]
        assert service.grep("word", count_only=True)["total_matches"] == 30_000
        with service.database.connection() as conn:
            assert conn.execute("SHOW statement_timeout").fetchone() == ("0",)

    with psycopg.connect(pooled) as other:
        stored = other.execute(ROLE_SETTINGS).fetchall()
    assert stored == [("search_path=theirs",), ("statement_timeout=7s",)]
    seen = settings_of_every_session(pooled)
    assert seen == {("search_path", "theirs"), ("statement_timeout", "7000")}


def test_an_upgrade_takes_back_what_an_earlier_release_set(new_database, programs, tmp_path):
    with new_database("TEMPLATE template0") as url:
        restore(HERE / "0.2.0", url, tmp_path, programs / "psql")
        set_on_role(url, search_path="beadgrep_store, public, pg_temp", statement_timeout=0)
        set_on_role(url, jit="off", DateStyle="'ISO, MDY'", work_mem="'64MB'")
        set_on_role(url, lock_timeout="'3s'", enable_seqscan="off")
        with Service(Settings(tmp_path / "home", url)) as service:
            service.vault_names()
        with psycopg.connect(url) as other:
            stored = other.execute(ROLE_SETTINGS).fetchall()
    assert stored == [("enable_seqscan=off",), ("lock_timeout=3s",)]
