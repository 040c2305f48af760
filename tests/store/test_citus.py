"""What only a cluster can show. `make test-citus` runs these, and every other test, on one."""

import secrets
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from beadgrep_pg import Service, Settings
from beadgrep_pg.progress import Progress
from beadgrep_pg.store import citus as distribution
from beadgrep_pg.store import migrate
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.schema import declared
from tests.citus import Node
from tests.nodes import HOST
from tests.replace.destinations import test_crashes as crashes
from tests.support import commit, eventually, git, hits, make_bare, make_repo, refused, run, write

FILES = {
    "a.md": "---\nstatus: final\n---\n# Gadgets\nold word, [b](d/b.md#x) -> the\nvery end\n",
    "d/b.md": "old word\n" * 300,
    "c.py": "old word\n",
}
LINES = 301
ON_THE_COORDINATOR = {"grants", "guide_reads", "schedules", "campaigns", "campaign_files"}
ON_THE_COORDINATOR |= {"group_grants", "trigram_shares", "index_sizes"}
KILLED_DISTRIBUTING = """
import os, sys
from beadgrep_pg import Service
from beadgrep_pg.progress import Progress
steps = iter(range(int(sys.argv[1])))
class Kill(Progress):
    def advance(self, _=1):
        if next(steps, None) is None: os.kill(os.getpid(), 9)
Service(progress=Kill()).distribute()
"""


def answers(service, vault):
    """One of each kind of question."""
    name = vault if isinstance(vault, str) else vault[0]
    asked = [
        {"pattern": "old word", "context": 1},
        {"pattern": "->"},
        {"pattern": "ol", "word": True},
        {"pattern": r"w\w+d", "regex": True, "count_only": True, "include_text_files": True},
        {"pattern": "the very", "phrase": True},
        {"pattern": "word", "where": "status=final", "having": "gadgets", "lacking": "zebra"},
        {"pattern": "word", "collection": "d", "skip": "code"},
        {"pattern": "é"},
        {"pattern": "word", "invert": True},
        {"pattern": "gadgets", "files_without_match": True},
        {"pattern": "end\\n", "regex": True, "multiline": True},
        {"pattern": "the very"},
        {"pattern": "word", "kind": "notes", "glob": "*.md"},
        {"pattern": "word", "history": True},
        {"pattern": "gadgtes", "then_ranked": True},
    ]
    return [
        *(service.grep(vault=vault, **options) for options in asked),
        hits(service, "word", vault=vault),
        service.rank("old gadgets", vault=vault),
        service.properties(vault=vault),
        service.grep("word", vault=name, at="HEAD"),
        service.read(f"akb://{name}/doc/a.md"),
        service.links(name),
        service.browse(name),
        {**service.status(name), "synced_at": None},
    ]


def in_sql(url, where):
    views = ("documents", "lines", "links", "properties", "changes", "skipped_files")
    asked = [f"beadgrep.{view} WHERE vault = '{where}'" for view in views]
    asked += [f"beadgrep.{call}" for call in (f"grep('old', vault => '{where}')",)]
    asked += [f"beadgrep.grep_phrase('the very', vault => '{where}')"]
    with psycopg.connect(url) as conn:
        return [sorted(map(str, conn.execute(f"SELECT * FROM {what}"))) for what in asked]


def worker_of(citus, sql, name):
    [(vault,)] = sql("SELECT id FROM vaults WHERE name = %s", name)
    placed = "SELECT nodeport FROM pg_dist_shard_placement WHERE shardid = " + (
        f"get_shard_id_for_distribution_column('files', {vault})"
    )
    [(port,)] = sql(placed)
    return next(worker for worker in citus.workers if worker.port == port)


def move(citus, sql, name):
    old = worker_of(citus, sql, name)
    [new] = [worker for worker in citus.workers if worker is not old]
    shard = "(SELECT get_shard_id_for_distribution_column('files', id) FROM vaults WHERE name = %s)"
    [(shard,)] = sql(f"SELECT {shard}", name)
    asked = shard, HOST, old.port, HOST, new.port
    sql("SELECT citus_move_shard_placement(%s, %s, %s::int, %s, %s::int, 'block_writes')", *asked)


@contextmanager
def crashed(worker):
    worker.stop("immediate")
    try:
        yield
    finally:
        worker.start()


@pytest.fixture
def undistributed(citus_database, tmp_path, monkeypatch):
    with citus_database("TEMPLATE template0") as url:
        monkeypatch.setenv("BEAD_GREP_DATABASE_URL", url)
        monkeypatch.setenv("BEAD_GREP_HOME", str(tmp_path / "home"))
        yield url


@pytest.fixture
def tenants(citus, service, tmp_path):
    """Eight vaults, of which every other one is large."""
    names = [f"v{number}" for number in range(8)]
    with Service(Settings(own_table_bytes=1)) as large:
        for number, name in enumerate(names):
            (large if number % 2 else service).add_vault(name, make_repo(tmp_path / name, FILES))
    return names


@pytest.mark.one_server
def test_distributing_says_what_is_missing(bead_vault):
    ran = bead_vault("db", "distribute")
    assert (ran.code, "CREATE EXTENSION citus" in ran.err) == (2, True)


def test_each_table_of_vaults_rows_has_its_place():
    per_vault = {table.name for table in declared().tables.values() if "vault" in table.c}
    assert per_vault - ON_THE_COORDINATOR == set(distribution.TABLES)


def test_stored_data_is_distributed_whole_after_any_interruption(undistributed, tmp_path):
    names = ["large", "small"]
    with Service() as service, Service(Settings(own_table_bytes=1)) as large:
        large.add_vault("large", make_repo(tmp_path / "large", FILES))
        service.add_vault("small", make_repo(tmp_path / "small", FILES))
        done = service.replace("end", "close", vault="large")
        service.grant("ann", "small", "reader")
        ann = service.database_login("ann")

        def everything():
            found = [answers(service, vault) for vault in (*names, names)]
            return found, in_sql(undistributed, "large"), in_sql(ann, "small")

        before = everything()
        for steps in (1, len(distribution.TABLES)):
            killed = subprocess.run([sys.executable, "-c", KILLED_DISTRIBUTING, str(steps)])
            assert killed.returncode == -signal.SIGKILL
            assert everything() == before
        workers = large.distribute()
        assert [worker.shards for worker in workers] == [2, 2]
        assert large.distribute() == workers
        assert everything() == before
        with service.database.connection() as conn:
            kept = "SELECT sum(pg_relation_size(oid)) FROM pg_class WHERE relname ~ %s"
            assert conn.execute(kept, [r"^blob_lines(_\d+_\w{6})?$"]).fetchall() == [(0,)]
        with psycopg.connect(ann) as conn:
            assert conn.execute("SELECT DISTINCT vault FROM lines").fetchall() == [("small",)]
        service.undo(done["campaign_id"])
        assert hits(service, "very end", vault="large") == [("a.md", 6)]
        assert [service.verify(name) for name in names] == [[], []]


def test_an_owner_who_is_no_superuser_can_distribute(citus, citus_database, tmp_path):
    owner = f"owner_{secrets.token_hex(4)}"
    citus.everywhere(f"CREATE ROLE {owner} LOGIN CREATEROLE PASSWORD '{citus.password}'")
    with citus_database(f"TEMPLATE template0 OWNER {owner}") as url:
        settings = Settings(database_url=make_conninfo(url, user=owner), own_table_bytes=1)
        with Service(settings) as service:
            service.add_vault("v", make_repo(tmp_path / "v", FILES))
            before = answers(service, "v")
            service.distribute()
            assert answers(service, "v") == before
            service.grant("ann", "v", "reader")
            assert all(in_sql(service.database_login("ann"), "v")[:5])
            service.remove_user("ann")
            assert service.replace("old", "new", vault="v")["replaced_docs"] == 2


def test_a_later_migration_changes_a_distributed_table(database, add, sql, tmp_path, monkeypatch):
    add(FILES)
    folder = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
    [(head,)] = sql("SELECT version_num FROM alembic_version")
    later = f"""
import sqlalchemy as sa
from alembic import op
revision, down_revision = "9999", "{head}"
def upgrade():
    op.add_column("blobs", sa.Column("twice", sa.Integer), schema="beadgrep_store")
    op.execute("UPDATE beadgrep_store.blobs SET twice = 2 * lines")
    op.create_index("blobs_twice", "blobs", ["vault", "twice"], schema="beadgrep_store")
"""
    write(folder, {"versions/9999_later.py": later})
    monkeypatch.setattr(migrate, "MIGRATIONS", folder)
    with Service() as service:
        service.database.migrate()
        assert service.grep("old")["total_matches"] == LINES
    assert sql("SELECT max(twice) FROM blobs").fetchall() == [(600,)]


def test_with_a_worker_down_only_its_own_tenants_are_refused(
    citus, service, sql, tenants, tmp_path
):
    dead = worker_of(citus, sql, tenants[0])
    lost = [name for name in tenants if worker_of(citus, sql, name) is dead]
    spared = [name for name in tenants if name not in lost]
    assert len(spared) > 1
    before = [answers(service, vault) for vault in (*spared, spared)]
    rows = in_sql(service.database.url(), spared[0])
    with crashed(dead), Service() as another:
        assert [answers(another, vault) for vault in (*spared, spared)] == before
        assert in_sql(service.database.url(), spared[0]) == rows
        for name in spared:
            commit(tmp_path / name, {"new.md": "old word\n" * 9000})
            done = service.replace("old", "new", vault=name)
            assert service.grep("new word", vault=name)["total_matches"] == LINES + 9000
            service.undo(done["campaign_id"])
            service.sync_vault(name, rebuild=True)
            assert service.verify(name) == []
        service.grant("ann", spared[0], "reader")
        service.create_token("ann")
        service.backup(tmp_path / "backup")
        for vault in (lost[0], lost, tenants, ()):
            with refused("unavailable", "A worker of the database"):
                service.grep("word", vault=vault)
            with refused("unavailable"):
                hits(service, "word", vault=vault)
        with refused("unavailable"):
            service.replace("old", "new", vault=lost[0])
        with pytest.raises(psycopg.OperationalError):
            sql("SELECT count(*) FROM beadgrep.grep('word')")
        failing = [check["name"] for check in service.doctor() if not check["ok"]]
        assert f"worker {HOST}:{dead.port}" in failing
        service.remove_vault(spared[0])
    assert service.grep("old word", vault=lost)["total_matches"] == LINES * len(lost)


@pytest.mark.parametrize("step", crashes.BEFORE + crashes.AFTER, ids=str)
def test_a_replace_whose_worker_dies_is_whole_or_absent(citus, service, add, sql, step):
    repo = add(crashes.FILES)
    worker = worker_of(citus, sql, "v")

    class Crash(Progress):
        def start(self, label, total=None):
            self.at = (label, -1)
            self.advance()

        def advance(self, steps=1):
            self.at = (self.at[0], self.at[1] + 1)
            if self.at == step:
                worker.stop("immediate")

    with Service(progress=Crash()) as dying, refused("unavailable"):
        try:
            dying.replace("old", "new", vault="v")
        finally:
            worker.start()
    # Once the lines are loaded, nothing that comes before the branch moves needs the worker.
    crashes.assert_whole(service, repo, step in (crashes.BEFORE[-1], *crashes.AFTER))


def test_standard_input_needs_no_worker(citus, service):
    service.vault_names()  # The first connection to this copy stores the role's settings.
    with crashed(citus.workers[0]), crashed(citus.workers[1]):
        ran = run("bead-grep", "--where", "a=b", "é", "-", input="---\na: b\n---\né\n")
    assert (ran.returncode, ran.stdout.strip()[-1:]) == (0, "é"), ran.stderr


def test_a_sync_that_was_asked_for_outlasts_a_workers_absence(citus, service, sql, serve, tmp_path):
    bare, tree = make_bare(tmp_path / "r.git", FILES)
    service.add_vault("v", bare.as_uri(), poll=3600)
    serve()
    with crashed(worker_of(citus, sql, "v")):
        commit(tree, {"new.md": "pushed\n"})
        git(tree, "push", "-q", "origin", "main")
        sql(queries("tenants")["ask"], 1)
        tried = "SELECT FROM schedules WHERE claimed_at < now() - interval '1 minute'"
        eventually(lambda: sql(tried).rowcount)
    eventually(lambda: service.grep("pushed")["total_matches"])


def test_a_clusters_dump_is_distributed_again(citus_database, service, add, programs, tmp_path):
    add(FILES)
    before, dump = answers(service, "v"), tmp_path / "dump"
    subprocess.run([programs / "pg_dump", "-Fc", "-f", dump, service.database.url()], check=True)
    with citus_database("TEMPLATE template0") as url, Service(Settings(database_url=url)) as new:
        subprocess.run([programs / "pg_restore", "--no-owner", "-d", url, dump], check=True)
        new.database.migrate()
        new.distribute()
        assert answers(new, "v") == before


def test_a_worker_keeps_statistics_and_searches_by_its_trigram_index(citus, service, add, sql):
    add({f"{n}.md": "".join(f"{n}x{m} and more\n" for m in range(30)) for n in range(1000)} | FILES)
    [plan] = sql("EXPLAIN (FORMAT json) SELECT FROM files WHERE vault = 1").fetchone()[0]
    [task] = plan["Plan"]["Distributed Query"]["Job"]["Tasks"]
    assert task["Remote Plan"][0][0]["Plan"]["Plan Rows"] == pytest.approx(1000, rel=0.1)
    with Service() as passing:
        assert passing.grep("gadgets", vault="v")["total_matches"] == 1
    database = conninfo_to_dict(service.database.url())["dbname"]
    with psycopg.connect(worker_of(citus, sql, "v").url(database), autocommit=True) as worker:
        worker.execute("SET citus.override_table_visibility = off")
        scans = "SELECT FROM pg_stat_user_indexes WHERE idx_scan > 0 AND indexrelname ~ %s"
        eventually(lambda: worker.execute(scans, ["lines_trigrams"]).rowcount)


def test_a_sync_commits_in_two_phases(citus, service, add, sql):
    repo = add(FILES)
    sql("SELECT recover_prepared_transactions()")
    assert sql("SELECT FROM pg_dist_transaction").rowcount == 0
    (repo / "c.py").unlink()
    service.sync_vault("v")
    assert sql("SELECT FROM pg_dist_transaction").rowcount == 1


def test_a_worker_that_lacks_the_last_sync_is_never_read(citus, service, add, sql):
    add(FILES)
    sql("UPDATE index_marks SET generation = generation - 1 WHERE vault = 1")
    sql("DELETE FROM files WHERE vault = 1 AND path = 'a.md'")
    with refused("unavailable", "last sync"):
        service.grep("old", vault="v")
    for asked in ("grep('old')", "grep_phrase('old word')", "lines", "links", "vaults"):
        with pytest.raises(psycopg.Error, match="last sync of v"):
            sql(f"SELECT * FROM beadgrep.{asked}")
    assert [check["name"] for check in service.doctor() if not check["ok"]] == ["workers' rows"]
    service.sync_vault("v")
    assert service.grep("old", vault="v")["total_matches"] == LINES


def test_a_stream_whose_shard_moves_does_not_end_as_if_whole(citus, service, add, sql):
    add(FILES)
    events = []
    with closing(service.stream("old", vault="v")) as stream:
        events.append(next(stream))
        move(citus, sql, "v")
        with refused("unavailable", "moved"):
            events.extend(stream)
    assert "end" not in [event["type"] for event in events]
    assert len(hits(service, "old", vault="v")) == LINES


def test_nothing_is_kept_from_a_search_whose_shard_moved(citus, service, add, sql):
    add(FILES | {"picture.md": b"\0old"})
    add(FILES, "w")
    # So that the search has a snapshot on the other worker from before the rows came.
    if worker_of(citus, sql, "v") is worker_of(citus, sql, "w"):
        move(citus, sql, "w")
    with closing(service.stream("old")) as stream:
        next(stream)
        move(citus, sql, "v")
        with refused("unavailable"):
            list(stream)
    [warning] = service.grep("old")["warnings"]
    assert warning == "Not searched: picture.md in v (binary)."


def test_many_vaults_answer_as_on_one_server(citus, service, new_database, tmp_path):
    names = [f"v{number:02}" for number in range(12)]
    with new_database("TEMPLATE migrated") as url, Service(Settings(database_url=url)) as plain:
        for name in names:
            repo = make_repo(tmp_path / name, FILES | {"own.md": f"old {name}\r", "bin.md": b"\0"})
            for each in (service, plain):
                each.add_vault(name, repo)
        for vaults in (names, names[:2]):
            assert answers(service, vaults) == answers(plain, vaults)
        grep = "SELECT * FROM beadgrep.grep('ol') UNION ALL SELECT * FROM beadgrep.grep('old v')"
        with service.database.connection() as ours, plain.database.connection() as theirs:
            for asked in (grep, "SELECT * FROM beadgrep.grep_phrase('the very')"):
                assert ours.execute(asked).fetchall() == theirs.execute(asked).fetchall() != []


def test_a_vault_is_given_a_shard_of_its_own(citus, service, sql, tenants, bead_vault):
    before = answers(service, tenants)
    for _ in range(2):
        ran = bead_vault("db", "distribute", "--isolate", "v1")
        assert ran.code == 0, ran.err
    shard = "get_shard_id_for_distribution_column('blob_lines', id)"
    shared = (
        f"SELECT array_agg(name) FROM vaults GROUP BY {shard} HAVING 'v1' = ANY(array_agg(name))"
    )
    assert sql(shared).fetchall() == [(["v1"],)]
    assert answers(service, tenants) == before


@pytest.mark.parametrize("mode", ["force_logical", "block_writes"])
def test_a_third_worker_takes_shards_under_searches_and_replaces(
    citus, service, sql, tenants, mode
):
    database = conninfo_to_dict(service.database.url())["dbname"]
    done, counts = threading.Event(), {"searches": 0, "replaces": 0}

    def search():
        with Service() as own:
            while not done.is_set():
                for vault in (*tenants, tenants):
                    reply = own.grep("(old|new) word", regex=True, vault=vault, limit=1000)
                    vaults = 1 if isinstance(vault, str) else len(vault)
                    assert reply["total_matches"] == LINES * vaults
                    assert own.grep("old", vault=vault)["total_matches"] % LINES == 0
                    counts["searches"] += 2

    def replace():
        with Service() as own:
            for turn in range(10**6):
                for vault in tenants:
                    if done.is_set():
                        return
                    old, new = ("old", "new")[:: -1 if turn % 2 else 1]
                    assert own.replace(old, new, vault=vault)["replaced_docs"] == 2
                    assert own.grep(new, vault=vault)["total_matches"] == LINES
                    counts["replaces"] += 1

    # This database is a copy, in which Citus still names the original.
    sql("DELETE FROM pg_dist_object WHERE classid = 'pg_database'::regclass")
    third = Node(citus, f"worker3-{mode}").start()
    try:
        with psycopg.connect(third.url(), autocommit=True) as conn:
            conn.execute(f"CREATE DATABASE {database} TEMPLATE template0")
        with ThreadPoolExecutor() as threads:
            running = [threads.submit(work) for work in (search, replace)]
            try:
                eventually(lambda: all(counts.values()) or any(job.done() for job in running))
                before = dict(counts)
                citus.add(third, database)
                sql("SELECT rebalance_table_shards(shard_transfer_mode => %s, "
                    "rebalance_strategy => 'by_shard_count')", mode)  # fmt: skip
                after = dict(counts)
            finally:
                done.set()
            for job in running:
                job.result()
        assert all(after[kind] > before[kind] for kind in counts)
        assert sorted(worker.shards for worker in service.distribute()) == [1, 1, 2]
        assert [service.verify(name) for name in tenants] == [[]] * len(tenants)
    finally:
        third.stop()


def test_workers_get_our_settings_and_no_role_keeps_them(citus, service, add, sql):
    add({"a.md": "word\n"})
    with service.database.connection() as conn:
        [(vault,)] = conn.execute("SELECT id FROM vaults")
        asked = "SELECT pg_backend_pid(), current_setting('random_page_cost') FROM index_marks"
        [(pid, cost)] = conn.execute(f"{asked} WHERE vault = {vault}")
        assert pid != conn.info.backend_pid, "it did not run on a worker"
    assert cost == "1.1"
    assert not sql("SELECT FROM pg_db_role_setting WHERE setrole = current_user::regrole").rowcount
