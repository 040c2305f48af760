"""The database that a run uses: the private server, or a Citus cluster."""

import os
from contextlib import contextmanager

import psycopg

from beadgrep_pg import Service
from soak.faces import Command
from tests.citus import Cluster, programs_with_citus

# A killed process loses nothing that the kernel has, so these only make restarts quick.
_QUICK = {"fsync": "off", "shared_buffers": "64MB"}


@contextmanager
def private_server(root):
    command = Command()
    with psycopg.connect(command.run("bead-vault", "db", "url").strip(), autocommit=True) as conn:
        for name, value in _QUICK.items():
            conn.execute(f"ALTER SYSTEM SET {name} = '{value}'")
    command.run("bead-vault", "db", "stop")
    yield


@contextmanager
def citus(root):
    # A vault is unavailable until Citus has finished a commit that a kill has cut short.
    settings = _QUICK | {"citus.recover_2pc_interval": "250ms"}
    with Cluster(root / "citus", programs_with_citus(root), settings) as cluster:
        os.environ["BEAD_GREP_DATABASE_URL"] = cluster.join("postgres")
        with Service() as service:
            service.distribute()
        yield
