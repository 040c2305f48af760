"""`/metrics` and the shipped alerts when things fail."""

import json
import os
import re
import signal
import subprocess

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from tests.support import ROOT, eventually, need


@pytest.mark.one_server
def test_metrics_say_that_the_database_is_down_and_no_more(
    add, serve, token_for, cluster, database
):
    add({"a.md": "word\n"})
    server, token, name = serve(), token_for(), conninfo_to_dict(database)["dbname"]
    assert "beadgrep_database_up 1.0" in server.get("/metrics", token).text
    assert server.get("/metrics", "wrong").status == 401
    with psycopg.connect(cluster, autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        ending = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s"
        admin.execute(ending, [name])
        down = server.get("/metrics", token)
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert down.status == 200
    assert re.findall(r"(?m)^\w.*", down.text) == ["beadgrep_database_up 0.0"]
    assert "beadgrep_database_up 1.0" in server.get("/metrics", token).text


@pytest.mark.parametrize(
    ("values", "firing"),
    [("1x20", None), ("1 0x20", "BeadGrepDatabaseDown"), ("1 stale", "BeadGrepDown")],
)
def test_an_outage_fires_an_alert(tmp_path, values, firing):
    samples = [{"labels": f'{{alertname="{firing}"}}', "value": 1}] if firing else []
    asked = {"expr": 'count by (alertname) (ALERTS{alertstate="firing"})', "eval_time": "5m"}
    case = {
        "interval": "1m",
        "input_series": [{"series": "beadgrep_database_up", "values": values}],
        "promql_expr_test": [asked | {"exp_samples": samples}],
    }
    file = tmp_path / "test.yml"
    file.write_text(json.dumps({"rule_files": [str(ROOT / "deploy/alerts.yml")], "tests": [case]}))
    done = subprocess.run([need("promtool"), "test", "rules", file], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_dead_worker_leaves_the_pools_gauges(add, serve, token_for, tmp_path):
    add({"a.md": "word\n"})
    server = serve("--workers", "2", BEAD_GREP_POOL_SIZE="3", TMPDIR=str(tmp_path))
    token = token_for()

    def workers():
        files = tmp_path.glob("bead-grep-metrics-*/gauge_livesum_*.db")
        return {int(file.stem.rpartition("_")[2]) for file in files}

    def counts_two_pools():
        return "beadgrep_pool_size 6.0" in server.get("/metrics", token).text

    eventually(counts_two_pools)
    before = workers()
    os.kill(min(before), signal.SIGKILL)
    # If it died during a health check, uvicorn notices only when that times out, after a minute.
    eventually(lambda: workers() - before, 120)
    eventually(counts_two_pools)
    assert min(before) not in workers()
