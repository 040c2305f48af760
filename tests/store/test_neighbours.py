"""Other people's databases, and other sessions in ours."""

from contextlib import contextmanager

import psycopg
import pytest

from beadgrep_pg import Service, Settings
from tests.support import hits, refused, write


@pytest.fixture
def large(database, tmp_path):
    """Two vaults with tables of their own. Ann may read only `hers`."""
    with Service(Settings(own_table_bytes=1)) as service:
        for name in ("hers", "other"):
            service.add_vault(name, write(tmp_path / name, {"a.md": f"word {name}\n"}))
        service.grant("ann", "hers", "reader")
        yield service
        service.remove_user("ann")


@contextmanager
def idle_tenant(service):
    with psycopg.connect(service.database_login("ann")) as conn:
        # If anything waits for her, she is cut off, and her next statement fails the test.
        conn.execute("SET idle_in_transaction_session_timeout = '20s'")
        assert conn.execute("SELECT text FROM lines").fetchall() == [("word hers",)]
        yield
        assert conn.execute("SELECT text FROM lines").fetchall() == [("word hers",)]


def own_tables(sql):
    return sql("SELECT count(*) FROM pg_inherits").fetchone()[0]


@pytest.mark.one_server
def test_an_idle_tenant_does_not_hold_up_a_rebuild(large, sql):
    with idle_tenant(large):
        large.sync_vault("other", rebuild=True)
        assert hits(large, "word", vault="other") == [("a.md", 1)]
        rows = sql("SELECT text FROM beadgrep.lines WHERE vault = 'other'").fetchall()
        assert rows == [("word other",)]
    large.prune()
    assert own_tables(sql) == 4


@pytest.mark.one_server
def test_an_idle_tenant_does_not_hold_up_a_removal_nor_keep_its_text(large, sql, tmp_path):
    with idle_tenant(large):
        large.sync_vault("other", rebuild=True)
        large.remove_vault("other")
        assert sql("SELECT text FROM blob_lines").fetchall() == [("word hers",)]
    write(tmp_path / "hers", {"b.md": "more\n"})
    large.sync_vault("hers")
    assert own_tables(sql) == 2


def test_an_upgrade_gives_way_to_an_idle_tenant_and_says_why(large):
    with idle_tenant(large), refused("unavailable", "while a transaction holds"):
        large.database.migrate()


def test_a_database_with_no_public_schema_serves(new_database, tmp_path):
    with new_database("TEMPLATE template0") as url:
        with psycopg.connect(url) as conn:
            conn.execute("DROP SCHEMA public")
        with Service(Settings(database_url=url, own_table_bytes=1)) as service:
            service.add_vault("v", write(tmp_path, {"a.md": "word\n"}))
            assert hits(service, "word") == [("a.md", 1)]


def test_a_roles_own_settings_do_not_end_a_sync(database, sql, tmp_path):
    settings = {
        "statement_timeout": "100ms",
        "idle_in_transaction_session_timeout": "20ms",
        "default_transaction_isolation": "serializable",
        "DateStyle": "German",
    }
    name = sql("SELECT current_database()").fetchone()[0]
    for setting, value in settings.items():
        sql(f"ALTER ROLE current_user IN DATABASE {name} SET {setting} = '{value}'")
    text = "".join(f"word {n} of many\n" for n in range(60_000))
    with Service() as service:
        service.add_vault("v", write(tmp_path, {"a.md": text}))
        assert service.grep("word", count_only=True)["total_matches"] == 60_000
