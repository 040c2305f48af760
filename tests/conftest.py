"""One real PostgreSQL for the run, and for each test a database cloned from a template."""

import gc
import json
import os
import secrets
import shutil
from contextlib import contextmanager
from typing import NamedTuple

import psycopg
import pytest
from hypothesis.internal.conjecture import providers
from psycopg.conninfo import make_conninfo

from beadgrep_pg import Service, Settings
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.grep import grep_command
from beadgrep_pg.faces.cli.vault import vault_command
from beadgrep_pg.progress import Progress
from beadgrep_pg.store import binaries
from beadgrep_pg.store.private import PrivateServer
from tests.citus import Cluster, is_installed
from tests.support import ON_CITUS, ROOT, Server, make_repo, reachable_folder

_PROGRAMS_NAMED = "BEAD_GREP_PG_BIN" in os.environ
_QUICK = {"fsync": "off", "shared_buffers": "128MB"}

# Hypothesis mixes in the constants of whichever of our modules are imported by then, so a seed's
# examples would depend on the tests that a worker has run before. It has no setting for that.
if hasattr(providers, "_get_local_constants"):
    providers._get_local_constants = lambda: providers._local_constants


def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests often wait for another process."""
    return os.cpu_count() + 1


def pytest_collection_finish():
    """The garbage collector need not scan all that has been imported, again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def programs():
    """PostgreSQL's folder of programs, found or fetched once, in an environment of our own."""
    with reachable_folder() as folder, pytest.MonkeyPatch.context() as patch:
        run_as = {} if os.geteuid() else {"user": 65534, "cwd": "/"}
        found = binaries.find(folder, None, run_as, Progress())
        for name in [name for name in os.environ if name.startswith(("BEAD_GREP_", "GIT_"))]:
            patch.delenv(name)
        patch.setenv("BEAD_GREP_PG_BIN", str(found))
        patch.setenv("BEAD_GREP_HOME", str(folder / "unused"))
        patch.setenv("BEAD_GREP_DEBUG", "1")
        patch.setenv("BEAD_GREP_IDLE", "3")
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("OPENBLAS_NUM_THREADS", "1")  # Or numpy's idle threads spin in each process.
        yield found


def _container():
    import docker.errors
    from testcontainers.community.postgres import PostgresContainer

    try:
        return PostgresContainer("postgres:18", driver=None)
    except docker.errors.DockerException:
        return None


@pytest.fixture(scope="session")
def citus(programs):
    """A coordinator and two workers."""
    if not ON_CITUS:
        pytest.skip("Citus is tested by `make test-citus`")
    assert is_installed(programs), f"The PostgreSQL in {programs} has no Citus."
    settings = _QUICK | {"citus.shard_count": 4}
    with reachable_folder() as folder, Cluster(folder / "citus", programs, settings) as nodes:
        nodes.join("postgres")
        yield nodes


@pytest.fixture(scope="session")
def cluster(programs, request):
    """A superuser's URL: of a container where a Docker engine answers, else of a private server."""
    if ON_CITUS:
        yield request.getfixturevalue("citus").coordinator.url()
        return
    if container := not _PROGRAMS_NAMED and _container():
        with container:
            yield container.get_connection_url()
        return
    with reachable_folder() as folder:
        server = PrivateServer(folder)
        with psycopg.connect(server.url(), autocommit=True) as conn:
            for name, value in _QUICK.items():
                conn.execute(f"ALTER SYSTEM SET {name} = '{value}'")
        server.stop()
        yield server.url()


@pytest.fixture(scope="session")
def citus_database(citus):
    """Makes a database on every node: a distributed one, or with options an empty one."""

    @contextmanager
    def make(options=None):
        name = f"test_{secrets.token_hex(4)}"
        citus.everywhere(
            f"CREATE DATABASE {name} {options or 'TEMPLATE spread'} STRATEGY file_copy"
        )
        try:
            yield citus.join(name) if options else make_conninfo(citus.coordinator.url(name))
        finally:
            citus.drop(name)

    citus.everywhere("CREATE DATABASE spread TEMPLATE template0")
    with Service(Settings(database_url=citus.join("spread"))) as service:
        service.distribute()
    citus.shut("spread")  # A template may have no session.
    return make


@pytest.fixture(scope="session")
def new_database(cluster, request):
    """Makes a database that is ready for use, or with options one that is on a single server."""

    @contextmanager
    def make(options="TEMPLATE migrated"):
        name = f"test_{secrets.token_hex(4)}"
        admin.execute(f"CREATE DATABASE {name} {options} STRATEGY file_copy")
        try:
            yield make_conninfo(cluster, dbname=name)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")

    with psycopg.connect(cluster, autocommit=True) as admin:
        admin.execute("CREATE DATABASE migrated TEMPLATE template0")
        with Service(Settings(database_url=make_conninfo(cluster, dbname="migrated"))) as service:
            service.database.migrate()
        usual = request.getfixturevalue("citus_database") if ON_CITUS else make
        yield lambda options=None: make(options) if options else usual()


@pytest.fixture
def database(request, new_database, tmp_path_factory, monkeypatch):
    with new_database(request.node.get_closest_marker("one_server") and "TEMPLATE migrated") as url:
        monkeypatch.setenv("BEAD_GREP_DATABASE_URL", url)
        monkeypatch.setenv("BEAD_GREP_HOME", str(tmp_path_factory.mktemp("home")))
        yield url


@pytest.fixture
def private_home(monkeypatch):
    """A home folder that does not exist yet, and no database URL."""
    with reachable_folder() as folder:
        monkeypatch.setenv("BEAD_GREP_HOME", str(folder / "home"))
        yield folder / "home"


@pytest.fixture
def service(database):
    with Service() as opened:
        yield opened


@pytest.fixture(params=["shared tables", "own tables"])
def either_service(request, database):
    with Service(Settings(own_table_bytes=1) if request.param == "own tables" else None) as opened:
        yield opened


@pytest.fixture
def sql(service):
    """One session. On Citus too, a `BEGIN` or a `SET` outlasts its statement."""
    with service.database.apart() as conn:
        if not conn.is_direct:
            conn.execute_alone("SET search_path = beadgrep_store, public")
        yield lambda statement, *values: psycopg.Cursor(conn).execute(statement, values or None)


@pytest.fixture
def add(service, tmp_path):
    """Commit files to a new repository, and register it as a folder vault."""

    def adding(files, name="v", **options):
        repo = make_repo(tmp_path / name, files)
        service.add_vault(name, repo, **options)
        return repo

    return adding


@pytest.fixture
def commons(tmp_path, monkeypatch):
    """The example commons, in a repository that is the working folder."""
    repo = make_repo(shutil.copytree(ROOT / "examples", tmp_path / "examples"), {})
    monkeypatch.chdir(repo)
    return repo


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def records(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


def _in_process(command, capsys):
    def call(*args):
        code = console.run(command, list(map(str, args)))
        return Ran(code, *capsys.readouterr())

    return call


@pytest.fixture
def bead_grep(database, capsys):
    return _in_process(grep_command.command, capsys)


@pytest.fixture
def bead_vault(database, capsys):
    return _in_process(vault_command.command, capsys)


@pytest.fixture
def serve(tmp_path_factory):
    started = []

    def start(*args, **env):
        started.append(Server(tmp_path_factory.mktemp("server"), *args, **env))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture
def token_for(service):
    def make(role="owner", vault="v", user=None, **narrowing):
        service.grant(user or role, vault, role)
        return service.create_token(user or role, **narrowing)

    return make
