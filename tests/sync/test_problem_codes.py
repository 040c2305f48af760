import runpy
from pathlib import Path

import psycopg
import sqlalchemy as sa
from alembic.migration import MigrationContext
from alembic.operations import Operations

from beadgrep_pg.notices import notices_in
from beadgrep_pg.sources.problems import Problem

MIGRATION = Path(__file__).parents[2] / "migrations/versions/0023_problem_codes.py"
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"


def test_a_problem_is_stored_as_a_code_and_shown_as_text(service, add, sql):
    add({"a.md": POINTER})
    assert sql("SELECT problem FROM files").fetchall() == [("lfs_pointer",)]
    assert sql("SELECT reason FROM beadgrep.skipped_files").fetchall() == [("a Git LFS pointer",)]
    [warning] = service.grep("word")["warnings"]
    assert warning == "Not searched in v: a.md (a Git LFS pointer)."
    [notice] = notices_in(warning)
    assert (notice.code, notice.facts["problem"]) == ("not_searched", "lfs_pointer")


def test_the_migration_turns_each_stored_sentence_into_its_code(service, add, sql, database):
    add({f"{problem}.md": b"\0\0\0x" for problem in Problem})
    for problem in Problem:
        sql("UPDATE files SET problem = %s WHERE path = %s", problem.text, f"{problem}.md")
    engine = sa.create_engine(
        "postgresql+psycopg://", creator=lambda: psycopg.connect(database), poolclass=sa.NullPool
    )
    with engine.begin() as conn, Operations.context(MigrationContext.configure(conn)):
        runpy.run_path(str(MIGRATION))["upgrade"]()
    stored = dict(sql("SELECT path, problem FROM files").fetchall())
    assert stored == {f"{problem}.md": problem.value for problem in Problem}
