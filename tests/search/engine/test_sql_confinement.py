"""A tenant's regex must never run on another tenant's lines, or its timeouts would reveal them."""

import psycopg
import pytest

from tests.support import write

# It fails at once on a line that lacks the guessed start, and runs for minutes on one that has it.
SLOW = r"^secret(x*)(x*)(x*)(x*)(x*)(x*)\6\5\4\3\2\1y"
SECRET_LINE = "secret" + "x" * 301 + "y\n"


@pytest.mark.parametrize("own_vaults", [1, 9])
def test_a_tenants_sql_regex_never_runs_on_another_vaults_lines(
    either_service, tmp_path, sql, own_vaults
):
    service = either_service
    service.add_vault("other", write(tmp_path / "other", {"a.md": SECRET_LINE}))
    for number in range(own_vaults):
        service.add_vault(f"v{number}", write(tmp_path / str(number), {"a.md": "secretxxy\n"}))
        service.grant("ann", f"v{number}", "reader")
    sql("ANALYZE")
    with psycopg.connect(service.database_login("ann"), autocommit=True) as conn:
        conn.execute("SET statement_timeout = '5s'")
        statement = "SELECT vault FROM grep(%s, regex => true, case_sensitive => true)"
        found = conn.execute(statement, [SLOW]).fetchall()
    assert found == [(f"v{number}",) for number in range(own_vaults)]


def test_the_regex_is_slow_on_the_line_that_is_hidden(sql):
    sql("SET statement_timeout = '500ms'")
    with pytest.raises(psycopg.errors.QueryCanceled):
        sql("SELECT %s ~ %s", SECRET_LINE, SLOW)
