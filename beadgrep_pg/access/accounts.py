"""Users, their grants and their tokens."""

import hashlib
import re
import secrets
from datetime import timedelta
from typing import NamedTuple, cast

from psycopg.rows import dict_row

from beadgrep_pg.access.caller import Caller, highest_roles
from beadgrep_pg.errors import BeadGrepError, invalid, not_found, require_text
from beadgrep_pg.replies import Token
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries

TOKEN_PREFIX = "bg_"
ISSUER_PREFIX = "oidc:"
"""Begins the name of each user who comes from an issuer. A local user's name has no colon."""
GROUP_PREFIX = "group:"
_USER_NAME = re.compile(r"\w[\w.@+-]{0,99}")


class TokenScope(NamedTuple):
    """What a token is narrowed to, and its kind. The fields are in the order of its columns."""

    vault: int | None = None
    collection: str = ""
    bead: str | None = None
    read_only: bool = False
    invitation: bool = False
    admin: bool = False
    by_link: bool = False
    """Only a browser has it, so signing out ends it."""
    is_session: bool = False
    """It stands for a sign-in at the issuer, so it has the roles of the user's groups too."""
    note: str | None = None


def _hash(token: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def add_user(conn: Connection, user: str) -> bool:
    """Create the user if need be. Returns whether they are new."""
    if user.startswith(ISSUER_PREFIX):
        require_user(conn, user)
        return False
    if not _USER_NAME.fullmatch(user):
        raise invalid(
            f"{user[:100]!r} is not a user name.", "Use up to 100 letters, digits and . _ @ + -"
        )
    return bool(
        conn.execute("INSERT INTO users (name) VALUES (%s) ON CONFLICT DO NOTHING", [user]).rowcount
    )


def database_role(conn: Connection, user: str) -> str | None:
    """The user's PostgreSQL role, if they have one. Refuses an unknown user."""
    row = conn.execute(
        "SELECT database_role FROM users WHERE name = %s", [require_text("user", user)]
    ).fetchone()
    if not row:
        remedy = "A grant creates one."
        if user.startswith(ISSUER_PREFIX):
            remedy = f"They must sign in once first. Or grant the role to {GROUP_PREFIX}NAME."
        raise not_found(f"There is no user {user!r}.", remedy)
    return str(row[0]) if row[0] else None


def require_user(conn: Connection, user: str) -> None:
    database_role(conn, user)


def group_named(grantee: str) -> str | None:
    """The group, if `grantee` is written as `group:NAME`."""
    if not grantee.startswith(GROUP_PREFIX):
        return None
    group = grantee.removeprefix(GROUP_PREFIX)
    if not (0 < len(group) <= 500 and group.isprintable()):
        raise invalid(f"{grantee[:100]!r} names no group.", "Write the name that the issuer gives.")
    return group


def set_profile(conn: Connection, user: str, full_name: str | None, email: str | None) -> None:
    """None leaves a value as it is, and an empty one removes it."""
    values = {"user": user, "full_name": full_name, "email": email}
    conn.execute(queries("accounts")["set_profile"], values)


def create_token(conn: Connection, user: str, scope: TokenScope, expires: timedelta | None) -> str:
    require_user(conn, user)
    token_id = secrets.token_hex(4)
    token = f"{TOKEN_PREFIX}{token_id}_{secrets.token_urlsafe(32)}"
    conn.execute(
        queries("accounts")["create_token"], [token_id, _hash(token), user, *scope, expires]
    )
    return token


def id_of(token: str) -> str:
    return token.split("_")[1]


def list_tokens(conn: Connection) -> list[Token]:
    rows = conn.cursor(row_factory=dict_row).execute(queries("accounts")["list_tokens"])
    return cast(list[Token], rows.fetchall())


def authenticate(conn: Connection, token: str) -> Caller:
    """Asked of the database on every call, so that a revocation holds at once."""
    rows = conn.execute(queries("accounts")["authenticate"], [_hash(token)]).fetchall()
    if not rows:
        raise unauthenticated()
    # There is a row for each grant, and every row repeats the token's own columns.
    token_id, user, full_name, email, collection, bead, read_only, admin, *_ = rows[0]
    roles = highest_roles(
        (vault, "reader" if read_only else role) for *_, vault, role in rows if vault
    )
    return Caller(
        user=user,
        full_name=full_name,
        email=email,
        roles=roles,
        collection=collection,
        bead=bead,
        token_id=token_id,
        administers=admin,
    )


def redeem(conn: Connection, invitation: str) -> str:
    """A token, in exchange for an invitation that is then spent."""
    with conn.transaction():
        row = conn.execute(queries("accounts")["spend_invitation"], [_hash(invitation)]).fetchone()
        if not row:
            raise unauthenticated()
        return create_token(conn, row[0], TokenScope(by_link=True), None)


def sign_out(conn: Connection, token: str) -> bool:
    """End the token if it came from an invitation or is a session. Returns whether it did."""
    token_id = authenticate(conn, token).token_id
    return bool(conn.execute(queries("accounts")["sign_out"], [token_id]).rowcount)


def unauthenticated() -> BeadGrepError:
    return BeadGrepError(
        "unauthenticated",
        "The token is missing, unknown, expired or revoked.",
        "Send `Authorization: Bearer TOKEN`, with a token from the operator.",
    )


def remove_user(conn: Connection, user: str) -> None:
    with conn.transaction():
        conn.execute("DELETE FROM users WHERE name = %s", [user])
        # A later user of that name must not be able to undo these as their own.
        conn.execute("UPDATE campaigns SET user_name = NULL WHERE user_name = %s", [user])
