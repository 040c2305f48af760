"""A tenant's database role, in a database whose owner is no superuser."""

import secrets
import threading
from contextlib import ExitStack, suppress

import psycopg
import pytest
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from beadgrep_pg import Service, Settings
from beadgrep_pg.access import sql_roles
from tests.support import eventually, write

pytestmark = pytest.mark.one_server


@pytest.fixture
def owner(new_database, sql, tmp_path):
    """The service, with a vault that ann may read, and a superuser's connection to its database."""
    name = f"owner_{secrets.token_hex(4)}"
    sql(f"CREATE ROLE {name} LOGIN CREATEROLE PASSWORD 'p'")
    with (
        new_database(f"TEMPLATE template0 OWNER {name}") as url,
        Service(Settings(database_url=f"{url} user={name} password=p")) as service,
        psycopg.connect(url, autocommit=True) as superuser,
    ):
        service.add_vault("v", write(tmp_path / "v", {"a.md": "word\n"}))
        service.grant("ann", "v", "reader")
        yield service, superuser


def connect(url):
    return psycopg.connect(url, autocommit=True)


def shown(conn, setting):
    return conn.execute(f"SHOW {setting}").fetchone()[0]


def test_a_role_is_limited(owner):
    service, _ = owner
    url = service.database_login("ann")
    with ExitStack() as stack:
        conn, *_ = [stack.enter_context(connect(url)) for _ in range(5)]
        with pytest.raises(psycopg.OperationalError, match="too many connections for role"):
            connect(url)
        with pytest.raises(errors.InsufficientPrivilege):
            conn.execute(f"ALTER ROLE {conn.info.user} CONNECTION LIMIT 99")
        with pytest.raises(errors.InsufficientPrivilege):
            conn.execute("CREATE TEMP TABLE t ()")
        assert shown(conn, "statement_timeout") == "1min"
        assert conn.execute("SELECT path FROM grep('word')").fetchall() == [("a.md",)]
    with service.database.apart() as ours:
        ours.execute("CREATE TEMP TABLE t ()")


def test_temporary_files_are_limited_where_that_is_allowed(owner):
    service, superuser = owner
    name = conninfo_to_dict(service.settings.database_url)["user"]
    superuser.execute(f"GRANT SET ON PARAMETER temp_file_limit TO {name}")
    with connect(service.database_login("ann")) as conn:
        assert shown(conn, "temp_file_limit") == "1GB"


def test_another_application_keeps_its_temporary_tables(owner):
    service, superuser = owner
    superuser.execute("CREATE TABLE public.orders ()")
    service.database_login("ann")
    asked = "SELECT has_database_privilege('public', current_database(), 'TEMP')"
    assert superuser.execute(asked).fetchone() == (True,)


def test_an_upgrade_limits_earlier_roles_but_keeps_the_operators_limits(owner):
    service, superuser = owner
    role = conninfo_to_dict(service.database_login("ann"))["user"]
    for before, after in ((-1, 5), (9, 9)):
        superuser.execute(f"ALTER ROLE {role} CONNECTION LIMIT {before}")
        service.database.migrate()
        found = superuser.execute("SELECT rolconnlimit FROM pg_roles WHERE rolname = %s", [role])
        assert found.fetchone() == (after,)


def test_only_a_tenants_long_transaction_is_ended(owner):
    service, _ = owner
    with connect(service.database_login("ann")) as conn, service.database.apart() as ours:
        conn.execute(
            "SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; BEGIN"
        )
        ours.execute("BEGIN")
        with service.database.connection() as watcher:
            sql_roles.end_long_transactions(watcher)
            conn.execute("SELECT")
            sql_roles.end_long_transactions(watcher, seconds=0)
        with pytest.raises(psycopg.OperationalError):
            conn.execute("SELECT pg_sleep(30)")
        ours.execute("SELECT")


def test_a_user_is_removed_while_their_clients_hold_on_and_reconnect(owner):
    service, superuser = owner
    url, stop = service.database_login("ann"), threading.Event()
    role = conninfo_to_dict(url)["user"]
    sessions = f"SELECT FROM pg_stat_activity WHERE usename = '{role}'"

    def hold_on():
        while not stop.wait(0.01):
            with suppress(psycopg.Error), connect(url) as conn:
                conn.execute("BEGIN; SELECT FROM lines; SELECT pg_sleep(30)")

    locking = connect(url)
    locking.execute(f"BEGIN; ALTER ROLE {role} PASSWORD 'mine'")
    for _ in range(4):
        threading.Thread(target=hold_on, daemon=True).start()
    try:
        eventually(lambda: superuser.execute(sessions).rowcount == 5)
        service.remove_user("ann")
    finally:
        stop.set()
        locking.close()
    assert service.list_users() == []
    assert not superuser.execute("SELECT FROM pg_roles WHERE rolname = %s", [role]).rowcount
    asleep = "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = %s"
    assert not superuser.execute(asleep, [superuser.info.dbname]).rowcount


def test_an_object_in_another_database_does_not_keep_a_user(owner, database):
    service, _ = owner
    url = service.database_login("ann")
    with connect(make_conninfo(url, dbname=conninfo_to_dict(database)["dbname"])) as elsewhere:
        elsewhere.execute("SELECT lo_create(0)")
    service.remove_user("ann")
    assert service.list_users() == []
    with pytest.raises(psycopg.OperationalError, match="not permitted to log in"):
        connect(url)


def test_a_server_that_refuses_a_hashed_password_gets_the_password(owner):
    service, superuser = owner
    # Like Neon, this server fails the commit. It hashes with MD5, so SCRAM must be the client's.
    superuser.execute(f"""
        ALTER DATABASE {superuser.info.dbname} SET password_encryption = md5;
        CREATE FUNCTION public.refuse() RETURNS trigger SECURITY DEFINER LANGUAGE plpgsql AS $$
        BEGIN
            IF (SELECT rolpassword ~ '^SCRAM' FROM pg_authid WHERE rolname = NEW.database_role) THEN
                RAISE internal_error;
            END IF;
            RETURN NULL;
        END $$;
        CREATE CONSTRAINT TRIGGER refuse AFTER UPDATE ON beadgrep_store.users INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION public.refuse()""")
    with Service(service.settings) as anew:
        given = conninfo_to_dict(anew.database_login("ann"))
    is_right = "SELECT rolpassword = 'md5' || md5(%s || rolname) FROM pg_authid WHERE rolname = %s"
    assert superuser.execute(is_right, [given["password"], given["user"]]).fetchone() == (True,)
