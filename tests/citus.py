"""A Citus coordinator and its workers on this machine, for tests, benchmarks and trying it out.

python -m tests.citus start|stop FOLDER
"""

import os
import secrets
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psycopg

from beadgrep_pg.progress import Progress
from beadgrep_pg.store import binaries
from beadgrep_pg.store.private import tuning
from tests.nodes import HOST, RUN_AS, Server, hand_over

_SETTINGS = {
    "shared_preload_libraries": "citus",
    "citus.node_conninfo": "sslmode=disable",
    # For moving a shard while it takes writes.
    "wal_level": "logical",
    "max_wal_senders": 20,
    "max_worker_processes": 40,
}


def is_installed(programs):
    """Whether the PostgreSQL in this folder of programs can load Citus."""
    with suppress(OSError):
        asked = subprocess.run([programs / "pg_config", "--pkglibdir"], capture_output=True)
        return any(Path(os.fsdecode(asked.stdout.strip())).glob("citus.*"))
    return False


class Node(Server):
    def __init__(self, cluster, name):
        # Nodes log in to each other with the password in this file.
        env = {"PGPASSFILE": str(cluster.folder / "pgpass")}
        super().__init__(cluster.programs, cluster.folder / name, env)
        self._cluster = cluster
        if not self.data.exists():
            options = "-U beadgrep -A scram-sha-256 -E UTF8 --locale=C --lc-ctype=C.UTF-8 --no-sync"
            self.run("initdb", *options.split(), "--pwfile", cluster.folder / "password")
            self.configure(tuning() | _SETTINGS | cluster.settings)

    def start(self):
        super().start()
        with psycopg.connect(self.url(), autocommit=True) as conn:
            # Only recent servers have this setting. Splitting a shard needs Citus's plugin.
            if conn.execute(
                "SELECT FROM pg_settings WHERE name = 'output_plugin_libraries'"
            ).rowcount:
                conn.execute("ALTER SYSTEM SET output_plugin_libraries = pgoutput, citus")
                conn.execute("SELECT pg_reload_conf()")
        return self

    def url(self, database="postgres"):
        return f"postgresql://beadgrep:{self._cluster.password}@{HOST}:{self.port}/{database}"


class Cluster:
    def __init__(self, folder, programs, settings=None):
        self.folder, self.programs, self.settings = folder, programs, settings or {}
        if not (folder / "password").exists():
            self._keep_password(secrets.token_hex(16))
        self.password = (folder / "password").read_text()
        self.coordinator = Node(self, "coordinator")
        self.workers = [Node(self, "worker1"), Node(self, "worker2")]

    def _keep_password(self, password):
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, text in {"password": password, "pgpass": f"*:*:*:*:{password}"}.items():
            (self.folder / name).touch(0o600)
            (self.folder / name).write_text(text)
        hand_over(self.folder, *self.folder.iterdir())

    @property
    def nodes(self):
        return [self.coordinator, *self.workers]

    def __enter__(self):
        for node in self.nodes:
            node.start()
        return self

    def __exit__(self, *_):
        for node in self.nodes:
            node.stop()

    def everywhere(self, *statements):
        """Citus leaves the making and dropping of databases to each node."""
        for node in self.nodes:
            with psycopg.connect(node.url(), autocommit=True) as conn:
                conn.execute("SET citus.enable_ddl_propagation = off")
                for statement in statements:
                    conn.execute(statement)

    def shut(self, database):
        """End its sessions for good. Each node's maintenance daemon keeps some to every node."""
        self.everywhere(
            f"ALTER DATABASE {database} ALLOW_CONNECTIONS false",
            f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{database}'",
        )

    def drop(self, database):
        """A daemon that is connecting waits for DROP's lock, while DROP waits for it to end."""
        self.shut(database)
        statement = f"DROP DATABASE IF EXISTS {database} WITH (FORCE)"
        for _ in self.nodes:
            with suppress(psycopg.errors.ObjectInUse):
                return self.everywhere(statement)
        return self.everywhere(statement)

    def join(self, database):
        """Make one cluster of the nodes' databases of this name, and give its URL."""
        with psycopg.connect(self.coordinator.url(database), autocommit=True) as conn:
            conn.execute("CREATE EXTENSION IF NOT EXISTS citus")
            conn.execute("SELECT citus_set_coordinator_host(%s, %s)", [HOST, self.coordinator.port])
        for worker in self.workers:
            self.add(worker, database)
        return self.coordinator.url(database)

    def add(self, worker, database):
        with psycopg.connect(worker.url(database), autocommit=True) as conn:
            conn.execute("CREATE EXTENSION IF NOT EXISTS citus")
        with psycopg.connect(self.coordinator.url(database), autocommit=True) as conn:
            # Only a notice says why a worker refused something.
            conn.add_notice_handler(lambda said: print(said.message_primary, file=sys.stderr))
            conn.execute("SELECT citus_add_node(%s, %s)", [HOST, worker.port])


def programs_with_citus(folder):
    programs = binaries.find(folder, None, RUN_AS, Progress())
    if not is_installed(programs):
        sys.exit(f"The PostgreSQL in {programs} has no Citus. See docs/citus.md.")
    return programs


def main(verb, folder):
    cluster = Cluster(Path(folder).absolute(), programs_with_citus(Path(folder)))
    if verb == "stop":
        return cluster.__exit__()
    print(cluster.__enter__().join("postgres"))


if __name__ == "__main__":
    main(*sys.argv[1:])
