import re
import shutil

import pytest

from beadgrep_pg import Service, Settings
from beadgrep_pg.store import migrate
from beadgrep_pg.store.schema import declared
from tests.released.releases import RELEASES
from tests.support import ROOT, hits, refused, run, write

PER_VAULT = {table.name: table for table in declared().tables.values() if "vault" in table.c}


def test_the_migrations_make_the_declared_schema(database, tmp_path):
    with Service(Settings(own_table_bytes=1)) as service:
        service.add_vault("v", write(tmp_path, {"a.md": "word\n"}))
    done = run("alembic", "-c", ROOT / "migrations/alembic.ini", "check")
    assert done.returncode == 0, done.stdout + done.stderr


def test_alembic_drafts_the_migration_that_the_declared_schema_needs(sql, tmp_path):
    sql("ALTER TABLE vaults DROP poll_seconds")
    folder = shutil.copytree(ROOT / "migrations", tmp_path / "migrations")
    options = ("--autogenerate", "--rev-id", "9999", "-m", "Poll")
    done = run("alembic", "-c", folder / "alembic.ini", "revision", *options)
    assert done.returncode == 0, done.stderr
    draft = (folder / "versions/9999_poll.py").read_text()
    assert re.findall(r"op\.(\w+)\('(\w+)'", draft) == [("add_column", "vaults")]


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda release: release.name)
def test_the_routines_version_is_above_each_releases(release):
    dump = (release / "database.sql").read_text("utf-8")
    [released] = re.findall(r"COPY beadgrep_store.installation .*\n\w+\t(\d+)", dump)
    assert int(released) < migrate.ROUTINES_VERSION


def test_no_migration_imports_the_package():
    for migration in (ROOT / "migrations/versions").glob("*.py"):
        assert "beadgrep_pg" not in migration.read_text("utf-8"), migration.name


def test_a_later_releases_routines_are_refused_and_left_alone(database, sql):
    sql("UPDATE installation SET fingerprint = 'later', routines_version = routines_version + 1")
    sql("CREATE OR REPLACE FUNCTION common_pairs() RETURNS text RETURN 'later'")
    with Service() as service:
        for call in (lambda: service.grep("x"), service.database.migrate):
            with refused("unavailable", "later release"):
                call()
    assert sql("SELECT common_pairs()").fetchone() == ("later",)


def test_an_earlier_releases_routines_are_replaced(database, sql):
    sql("UPDATE installation SET fingerprint = 'earlier', routines_version = routines_version - 1")
    sql("CREATE OR REPLACE FUNCTION common_pairs() RETURNS text RETURN 'earlier'")
    with Service() as service:
        service.list_vaults()
    assert sql("SELECT common_pairs()").fetchone()[0].startswith("ab ac")


def test_every_key_of_a_per_vault_table_starts_with_the_vault(sql):
    keys = sql(
        """SELECT c.relname, pg_get_indexdef(i.indexrelid, 1, true)
           FROM pg_index i JOIN pg_class c ON c.oid = i.indrelid WHERE i.indisunique
           UNION ALL SELECT c.relname, a.attname
           FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid
           JOIN pg_attribute a ON (a.attrelid, a.attnum) = (k.conrelid, k.conkey[1])
           WHERE k.contype = 'f' AND k.confrelid <> 'users'::regclass"""
    ).fetchall()
    assert {first for table, first in keys if table in PER_VAULT} == {"vault"}
    assert {"files", "blobs", "blob_lines", "campaigns"} < PER_VAULT.keys()


def test_every_join_of_per_vault_rows_starts_with_the_vault():
    """Blob and campaign ids mean nothing outside their vault, so each such join must name it
    first."""
    joins = 0
    for file in (ROOT / "beadgrep_pg").rglob("*"):
        text = file.read_text("utf-8") if file.suffix in (".py", ".sql") else ""
        for join in re.finditer(
            r"\b(?:\w+\.)?(?:blob|id|campaign|undoes) = \w+\.(?:blob|id)\b", text
        ):
            condition = re.split(r"\b(?:ON|WHERE)\b", text[: join.start()])[-1]
            if not text[: join.start()].endswith("self."):
                assert re.match(r" (?:\w+\.)?vault(?:_id)? = ", condition), (file.name, join[0])
                joins += 1
    assert joins > 15


def test_a_database_with_the_wrong_locale_or_encoding_gets_one_clear_line(
    new_database, tmp_path, monkeypatch
):
    for options in ("LOCALE 'C'", "LOCALE 'C' ENCODING 'LATIN1'"):
        with new_database(f"TEMPLATE template0 {options}") as url:
            monkeypatch.setenv("BEAD_GREP_DATABASE_URL", url)
            done = run("bead-grep", "x", tmp_path)
        assert (done.returncode, done.stderr.count("\n"), "CREATE DATABASE" in done.stderr) == (
            2,
            1,
            True,
        )


def test_a_database_from_a_later_release_is_refused(database, sql):
    sql(
        "UPDATE alembic_version SET version_num = '9999'; UPDATE installation SET "
        "fingerprint = 'later'"
    )
    with Service() as service, refused("unavailable", "later release"):
        service.grep("x")


def test_migrating_again_keeps_the_data(service, add):
    add({"a.md": "word\n"})
    service.database.migrate()
    assert hits(service, "word", sync=False) == [("a.md", 1)]


def test_an_owner_who_is_no_superuser_can_do_everything(new_database, sql, tmp_path):
    name = sql("SELECT current_database()").fetchone()[0] + "_owner"
    sql(f"CREATE ROLE {name} LOGIN CREATEROLE PASSWORD 'p'")
    with new_database(f"TEMPLATE template0 OWNER {name}") as url:
        settings = Settings(database_url=f"{url} user={name} password=p", own_table_bytes=1)
        with Service(settings) as service:
            service.add_vault("v", write(tmp_path, {"a.md": "word\n"}))
            service.grant("ann", "v", "reader")
            assert service.database_login("ann").startswith("postgresql://beadgrep_ann_")
            service.remove_user("ann")
            assert hits(service, "word") == [("a.md", 1)]


def test_the_views_show_registered_vaults_only(service, add, sql, tmp_path):
    add({"a/b.md": "# Title\nword\n", "c.py": "word\n", "d.md": b"\0"})
    service.grep("word", paths=str(write(tmp_path / "other", {"e.md": "word\n"})))
    row = ("v", "a", "a/b.md", "akb://v/coll/a/doc/b.md")
    assert sql("SELECT * FROM beadgrep.grep('WORD')").fetchall() == [(*row, 2, "word")]
    assert sql(
        "SELECT * FROM beadgrep.grep('w.rd', regex => true, vault => 'v', collection => 'a/')"
    ).fetchall() == [(*row, 2, "word")]
    assert sql("SELECT * FROM beadgrep.grep('word', collection => 'b')").fetchall() == []
    documents = sql("SELECT * FROM beadgrep.documents ORDER BY path").fetchall()
    assert [d[:6] for d in documents] == [
        (*row, "Title", "document"),
        ("v", "", "c.py", "akb://v/file/c.py", "c.py", "file"),
    ]
    assert sql("SELECT name, documents, text_files, lines FROM beadgrep.vaults").fetchall() == [
        ("v", 1, 1, 3)
    ]
    assert sql("SELECT * FROM beadgrep.skipped_files").fetchall() == [("v", "d.md", "binary")]
