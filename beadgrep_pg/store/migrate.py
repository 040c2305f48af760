"""Bringing a database up to this release: tables by Alembic, then functions and views."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

import psycopg
from psycopg import errors

from beadgrep_pg.errors import unavailable
from beadgrep_pg.store.queries import queries

ROUTINES_VERSION = 23
"""Goes up once for each release, so that no release puts its own over later ones."""

_PACKAGE = Path(__file__).parent.parent
# Inside the package in a wheel, and beside it in a checkout.
MIGRATIONS = next(
    p for p in (_PACKAGE / "migrations", _PACKAGE.parent / "migrations") if p.is_dir()
)
_LOCALE_REMEDY = (
    "Create one with: CREATE DATABASE beadgrep TEMPLATE template0 ENCODING 'UTF8' "
    "LOCALE_PROVIDER libc LOCALE 'C.UTF-8'."
)


def routines() -> list[str]:
    files = sorted((_PACKAGE / "store" / "routines").glob("*.sql"))
    return [file.read_text("utf-8") for file in files]


@cache
def fingerprint() -> str:
    versions = sorted(name for name in os.listdir(MIGRATIONS / "versions") if name.endswith(".py"))
    return hashlib.sha256("\0".join(versions + routines()).encode()).hexdigest()


def check_server(conn: psycopg.Connection[Any]) -> None:
    """Refuse a database on which searches would miss matches."""
    if conn.info.server_version < 150000:
        raise unavailable("The database server is too old.", "Use PostgreSQL 15 or later.")
    if (encoding := conn.info.parameter_status("server_encoding")) != "UTF8":
        raise unavailable(f"The database's encoding is {encoding}, not UTF8.", _LOCALE_REMEDY)
    ctype, folds = conn.execute(
        "SELECT datctype, lower('ÉЖI') = 'éжi' FROM pg_database WHERE datname = current_database()"
    ).fetchall()[0]
    if ctype in ("C", "POSIX") or not folds:
        raise unavailable(
            f"The database's locale ({ctype}) does not fold case as Unicode does.", _LOCALE_REMEDY
        )


def is_current(conn: psycopg.Connection[Any]) -> bool:
    try:
        with nullcontext() if conn.autocommit else conn.transaction():
            found = conn.execute("SELECT fingerprint FROM beadgrep_store.installation")
    except errors.UndefinedTable:
        return False
    return found.fetchall() == [(fingerprint(),)]


def apply_routines(conn: psycopg.Connection[Any]) -> None:
    # Functions pin this path, which can name the extensions' schema only once they are there.
    [(_, _, search_path)] = conn.execute(queries("session")["identify"])
    conn.execute("SELECT set_config('search_path', %s, true)", [search_path])
    for routine in routines():
        conn.execute(routine)


@contextmanager
def changing_tables(how: str) -> Iterator[None]:
    try:
        yield
    # Citus ends a deadlock across nodes by a cancel.
    except (errors.LockNotAvailable, errors.DeadlockDetected, errors.QueryCanceled) as error:
        raise unavailable(
            f"The database cannot be {how} while a transaction holds its tables.",
            "Try again when that has ended. pg_stat_activity shows whose it is.",
        ) from error


@changing_tables("upgraded")
def migrate(conn: psycopg.Connection[Any], *, again: bool) -> None:
    """Upgrade in one transaction, on a connection that is closed afterwards. `again` applies the
    routines even if they are current."""
    import sqlalchemy as sa
    from alembic import command, config, util

    conn.autocommit = False
    engine = sa.create_engine("postgresql+psycopg://", creator=lambda: conn, poolclass=sa.NullPool)
    settings = config.Config()
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        with engine.begin() as connection:
            # There may be no row to lock yet. A role that takes this can only delay an upgrade.
            conn.execute("SELECT pg_advisory_xact_lock(hashtext('beadgrep migrate'))")
            if not again and is_current(conn):  # Whoever held the lock has done it.
                return
            conn.execute(queries("session")["begin_upgrade"])
            settings.attributes["connection"] = connection
            command.upgrade(settings, "head")
            later = "SELECT FROM beadgrep_store.installation WHERE routines_version > %s"
            if conn.execute(later, [ROUTINES_VERSION]).rowcount:
                raise util.CommandError("its SQL routines are newer")
            apply_routines(conn)
            conn.execute("DELETE FROM installation")
            installed = [fingerprint(), ROUTINES_VERSION]
            conn.execute("INSERT INTO installation VALUES (%s, %s)", installed)
    except util.CommandError as error:
        raise unavailable(
            f"The database is from a later release: {error}.", "Upgrade bead-grep."
        ) from None
    except sa.exc.DBAPIError as error:
        raise error.orig or error from None
