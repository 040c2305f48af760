"""Two servers, a primary and a streaming standby, all real and on loopback."""

import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import psycopg
import pytest

from beadgrep_pg import Service, Settings
from tests.gits import holding_hook
from tests.nodes import HOST, Server, hand_over
from tests.support import ON_CITUS, eventually, git, hits, make_bare

FILES = {f"{n}.md": f"word0 {n}\n" for n in range(5)}


class Node(Server):
    @property
    def url(self):
        return f"postgresql://test@{HOST}:{self.port}/postgres"

    def sql(self, statement):
        with psycopg.connect(self.url, autocommit=True) as conn:
            return conn.execute(statement).fetchone()[0]


@pytest.fixture
def fleet(programs, private_home, serve, tmp_path, monkeypatch):
    folder = private_home.with_name("nodes")
    folder.mkdir()
    hand_over(folder)
    primary, standby = Node(programs, folder / "primary"), Node(programs, folder / "standby")
    try:
        primary.run("initdb", "-N", "-U", "test", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8")
        primary.configure({"fsync": "off"})
        primary.start()
        standby.run(
            "pg_basebackup", "-d", primary.url, "-D", standby.data, "-R", "-N", "-c", "fast"
        )
        standby.configure({})
        standby.start()
        monkeypatch.setenv(
            "BEAD_GREP_DATABASE_URL",
            f"postgresql://test@127.0.0.1:{standby.port},127.0.0.1:{primary.port}/postgres",
        )
        bare, _ = make_bare(tmp_path / "r.git", FILES)
        with Service() as service:
            service.add_vault("v", bare.as_uri(), poll=1000)
            service.grant("ann", "v", "owner")
            servers = [
                serve(BEAD_GREP_HOME=str(tmp_path / name), BEAD_GREP_STANDBY_URLS=standby.url)
                for name in "ab"
            ]
            yield SimpleNamespace(
                primary=primary,
                standby=standby,
                servers=servers,
                service=service,
                bare=bare,
                token=service.create_token("ann"),
            )
            for server in servers:  # With no database, each would wait to write its last records.
                server.stop()
    finally:
        standby.stop("immediate")
        primary.stop("immediate")


def replace(fleet, server, old, new):
    return server.request("POST", "/api/v1/replace", fleet.token, {"pattern": old, "replace": new})


def served_by_standby(fleet, word):
    """Also checks that both servers find all of `word`."""
    replies = [server.grep(fleet.token, word, stats=True) for server in fleet.servers]
    assert [reply["total_docs"] for reply in replies] == [5] * len(replies)
    return [reply["stats"]["standby"] for reply in replies]


def test_a_standby_serves_only_while_it_is_current_and_can_be_promoted(fleet):
    a, b = fleet.servers
    eventually(lambda: all(served_by_standby(fleet, "word0")))
    fleet.standby.sql("SELECT pg_wal_replay_pause()")
    eventually(lambda: fleet.standby.sql("SELECT pg_get_wal_replay_pause_state()") == "paused")
    assert replace(fleet, a, "word0", "word1").status == 200
    assert served_by_standby(fleet, "word1") == [False, False]
    fleet.standby.sql("SELECT pg_wal_replay_resume()")
    eventually(lambda: all(served_by_standby(fleet, "word1")))

    fleet.standby.stop("immediate")
    assert replace(fleet, b, "word1", "word2").status == 200
    assert served_by_standby(fleet, "word2") == [False, False]
    fleet.standby.start()
    eventually(lambda: all(served_by_standby(fleet, "word2")))

    fleet.primary.stop("immediate")
    fleet.standby.run("pg_ctl", "promote")
    eventually(lambda: all(server.get("/healthz").status == 200 for server in fleet.servers))
    assert replace(fleet, a, "word2", "word3").status == 200
    assert served_by_standby(fleet, "word3") == [False, False]
    assert (git(fleet.bare, "rev-list", "--count", "main"), fleet.service.verify("v")) == ("16", [])


def test_servers_take_turns_and_one_that_dies_blocks_nobody(fleet, tmp_path):
    a, b = fleet.servers
    with ThreadPoolExecutor(6) as pool:
        statuses = pool.map(
            lambda n: replace(fleet, fleet.servers[n % 2], "word0", "word0+").status, range(6)
        )
    assert list(statuses) == [200] * 6
    assert git(fleet.bare, "show", "main:0.md") == "word0++++++ 0"

    # The remote's hook holds the push after the branch has moved, so the server dies in mid-
    # replace.
    holding_hook(fleet.bare, tmp_path)
    with ThreadPoolExecutor(1) as pool, suppress(OSError):
        dying = pool.submit(replace, fleet, a, "word0", "word1")
        eventually((tmp_path / "pushed").exists)
        a.process.send_signal(signal.SIGKILL)
        dying.result()
    (tmp_path / "go").touch()
    assert eventually(lambda: b.grep(fleet.token, "word1")["total_docs"]) == 5
    assert {campaign["state"] for campaign in fleet.service.campaigns()} == {"applied"}
    assert replace(fleet, b, "word1", "word2").status == 200
    assert (git(fleet.bare, "rev-list", "--count", "main"), fleet.service.verify("v")) == ("41", [])


@pytest.mark.parametrize(
    "left_out",
    [[], ["--exclude-table-data=beadgrep_store.blob_lines*"]],
    ids=["whole", "without lines"],
)
def test_a_dump_restores_users_tokens_and_campaigns(
    either_service, database, new_database, programs, tmp_path, left_out
):
    service = either_service
    service.add_vault("v", make_bare(tmp_path / "r.git", FILES)[0])
    service.grant("ann", "v", "admin")
    token, campaign = service.create_token("ann"), service.replace("word0", "word1")["campaign_id"]
    subprocess.run(
        [programs / "pg_dump", "-Fc", "-f", tmp_path / "dump", *left_out, database], check=True
    )
    with new_database("TEMPLATE template0") as url, Service(Settings(database_url=url)) as restored:
        subprocess.run(
            [programs / "pg_restore", "--exit-on-error", "-d", url, tmp_path / "dump"], check=True
        )
        if ON_CITUS:  # Its dump has come to a single server.
            restored.database.migrate()
        ann = restored.acting_as(restored.authenticate(token))
        assert (
            len(hits(ann, "word1"))
            == ann.undo(campaign)["replaced_docs"]
            == len(hits(ann, "word0"))
            == 5
        )
        assert restored.verify("v") == []
