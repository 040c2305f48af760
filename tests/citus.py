"""A Citus coordinator and its workers on this machine, for tests, benchmarks and trying it out.

python -m tests.citus start|stop FOLDER
"""

import os
import secrets
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psycopg

from beadgrep_pg.progress import Progress
from beadgrep_pg.store import binaries
from beadgrep_pg.store.private import tuning

HOST = "127.0.0.1"
# PostgreSQL does not run as root.
RUN_AS = {} if os.geteuid() else {"user": 65534, "group": 65534, "extra_groups": [], "cwd": "/"}


def is_installed(programs):
    """Whether the PostgreSQL in this folder of programs can load Citus."""
    with suppress(OSError):
        asked = subprocess.run([programs / "pg_config", "--pkglibdir"], capture_output=True)
        return any(Path(os.fsdecode(asked.stdout.strip())).glob("citus.*"))
    return False


class Node:
    def __init__(self, cluster, name):
        self._cluster, self.data = cluster, cluster.folder / name
        if not self.data.exists():
            self._create()
        self.port = int((self.data / "port").read_text())

    def _create(self):
        password = self._cluster.folder / "password"
        options = "-U beadgrep -A scram-sha-256 -E UTF8 --locale=C --lc-ctype=C.UTF-8 --no-sync"
        self._run("initdb", *options.split(), "--pwfile", password)
        with socket.create_server((HOST, 0)) as free:
            port = free.getsockname()[1]
        (self.data / "port").write_text(str(port))
        settings = tuning() | {
            "port": port,
            "listen_addresses": HOST,
            "unix_socket_directories": "",
            "shared_preload_libraries": "citus",
            "citus.node_conninfo": "sslmode=disable",
            # For moving a shard while it takes writes.
            "wal_level": "logical",
            "max_wal_senders": 20,
            "max_worker_processes": 40,
        }
        with open(self.data / "postgresql.conf", "a") as file:
            for name, value in (settings | self._cluster.settings).items():
                file.write(f"{name} = '{value}'\n")

    def _run(self, program, *args):
        # Nodes log in to each other with the password in this file.
        env = {"PGDATA": str(self.data), "PGPASSFILE": str(self._cluster.folder / "pgpass")}
        done = subprocess.run(
            [self._cluster.programs / program, *args], env=env, capture_output=True, **RUN_AS
        )
        return done.returncode == 0 or program == "pg_ctl" or done.check_returncode()

    @property
    def pid(self):
        return int((self.data / "postmaster.pid").read_text().split()[0])

    def start(self):
        self._run("pg_ctl", "start", "--log", self.data / "log")
        with psycopg.connect(self.url(), autocommit=True) as conn:
            # Only recent servers have this setting. Splitting a shard needs Citus's plugin.
            if conn.execute(
                "SELECT FROM pg_settings WHERE name = 'output_plugin_libraries'"
            ).rowcount:
                conn.execute("ALTER SYSTEM SET output_plugin_libraries = pgoutput, citus")
                conn.execute("SELECT pg_reload_conf()")
        return self

    def stop(self, mode="fast"):
        """The mode `immediate` is a crash: nothing is written, and no client is told in time."""
        self._run("pg_ctl", "stop", "--mode", mode)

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
        for path in (self.folder, *self.folder.iterdir()) if RUN_AS else ():
            os.chown(path, RUN_AS["user"], RUN_AS["group"])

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

    def everywhere(self, statement):
        """Citus leaves the making and dropping of databases to each node."""
        for node in self.nodes:
            with psycopg.connect(node.url(), autocommit=True) as conn:
                conn.execute("SET citus.enable_ddl_propagation = off")
                conn.execute(statement)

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


def main(verb, folder):
    programs = binaries.find(Path(folder), None, RUN_AS, Progress())
    if not is_installed(programs):
        sys.exit(f"The PostgreSQL in {programs} has no Citus. See docs/citus.md.")
    cluster = Cluster(Path(folder).absolute(), programs)
    if verb == "stop":
        return cluster.__exit__()
    print(cluster.__enter__().join("postgres"))


if __name__ == "__main__":
    main(*sys.argv[1:])
