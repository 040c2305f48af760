"""The database roles with which tenants run SQL of their own."""

import re
import secrets
from contextlib import suppress

from psycopg import errors, sql

from beadgrep_pg.access.accounts import database_role
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries

MAX_TRANSACTION_SECONDS = 600


def login(conn: Connection, user: str) -> tuple[str, str]:
    """The user's database role, made if need be, with a new password."""
    # Random, so that a later user of the same name, or another database's, shares nothing.
    name = (
        database_role(conn, user)
        or f"beadgrep_{re.sub(r'[^a-z0-9]', '_', user.lower())[:30]}_{secrets.token_hex(4)}"
    )
    password = secrets.token_hex(24)
    # Hashed here, so that the password reaches no log of statements.
    hashed = conn.pgconn.encrypt_password(password.encode(), name.encode(), b"scram-sha-256")
    try:
        _admit(conn, user, name, hashed.decode())
    except errors.InternalError_:  # Neon refuses a hash with this code, at the commit.
        _admit(conn, user, name, password)
    return name, password


def _admit(conn: Connection, user: str, name: str, password: str) -> None:
    with conn.transaction():
        verb = sql.SQL("ALTER" if _exists(conn, name) else "CREATE")
        statement = sql.SQL("{} ROLE {} LOGIN PASSWORD {}")
        conn.execute(statement.format(verb, sql.Identifier(name), password))
        conn.execute("CALL admit_tenant(%s)", [name])
        conn.execute("UPDATE users SET database_role = %s WHERE name = %s", [name, user])


def drop(conn: Connection, name: str) -> None:
    """End the role's sessions, and drop it."""
    if not _exists(conn, name):
        return
    role = sql.Identifier(name)
    conn.execute("CALL join_tenant(%s)", [name])
    # End its sessions first: one could hold a lock on the role's row, and block the ALTER.
    conn.execute(queries("accounts")["end_sessions"], [name])
    conn.execute(sql.SQL("ALTER ROLE {} NOLOGIN").format(role))
    # End them again, since a client may have reconnected before NOLOGIN was committed.
    conn.execute(queries("accounts")["end_sessions"], [name])
    conn.execute(sql.SQL("DROP OWNED BY {}").format(role))
    # It may own something in another database. It then stays, with no login and no rights here.
    with suppress(errors.DependentObjectsStillExist):
        conn.execute(sql.SQL("DROP ROLE {}").format(role))


def end_long_transactions(conn: Connection, seconds: float = MAX_TRANSACTION_SECONDS) -> None:
    """A tenant can lift their role's own time limits, so this one is enforced from outside."""
    conn.execute(queries("accounts")["end_long_transactions"], [seconds])


def _exists(conn: Connection, name: str) -> bool:
    return bool(conn.execute("SELECT FROM pg_roles WHERE rolname = %s", [name]).rowcount)
