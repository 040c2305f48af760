import psycopg
import pytest

from beadgrep_pg import Service, Settings
from beadgrep_pg.errors import DatabaseError
from tests.support import write


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("SELECT no_such_column FROM files", "internal"),
        ("SELECT 1 / 0", "internal"),
        ("SELECT %s, %s", "internal"),
        ("SELECT pg_terminate_backend(pg_backend_pid())", "unavailable"),
        ("SET ROLE pg_monitor; DELETE FROM beadgrep_store.files", "unavailable"),
        ("BEGIN READ ONLY; DELETE FROM files", "unavailable"),
    ],
)
def test_a_fault_in_our_sql_is_told_from_a_fault_of_the_database(service, statement, code):
    with pytest.raises(DatabaseError) as caught, service.database.apart() as conn:
        conn.execute(statement, [1] if "%s" in statement else None)
    assert caught.value.code == code
    assert isinstance(caught.value.__cause__, psycopg.Error)


def test_a_url_that_cannot_be_read_is_not_repeated():
    with Service(Settings(database_url="hunter2")) as service:
        with pytest.raises(DatabaseError, match="cannot be read") as caught:
            service.grep("x")
        assert "hunter2" not in str(caught.value)


@pytest.mark.one_server
def test_the_planner_learns_of_the_files_that_a_new_source_brings(service, sql, tmp_path):
    service.add_vault("old", write(tmp_path / "old", {f"{n}.md": "" for n in range(3000)}))
    service.add_vault("new", write(tmp_path / "few", {"a.md": ""}))
    service.set_vault("new", source=write(tmp_path / "many", {f"{n}.md": "" for n in range(1000)}))
    [plan] = sql("EXPLAIN (FORMAT json) SELECT FROM files WHERE vault = 2").fetchone()[0]
    assert plan["Plan"]["Plan Rows"] == pytest.approx(1000, rel=0.1)
