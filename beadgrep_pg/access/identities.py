"""The users who come from an OpenID Connect issuer, and their sessions."""

import hashlib
import re
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from beadgrep_pg.access import accounts
from beadgrep_pg.access.caller import Caller, highest_roles
from beadgrep_pg.settings import OidcSettings
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries


class Identity(NamedTuple):
    """What an issuer says of a person. Only the issuer and the subject identify them."""

    issuer: str
    subject: str
    nickname: str
    """What to call them the first time. They may be able to choose it, so it proves nothing."""
    full_name: str | None
    email: str | None
    groups: Sequence[str]
    client: str
    """The application to which the issuer gave the token."""


def as_caller(conn: Connection, identity: Identity) -> Caller:
    """The bearer of an access token. Their groups are those that this token names."""
    user, full_name, email = _user(conn, identity)
    grants = conn.execute(queries("identities")["roles"], [user, list(identity.groups)])
    # An application gets new tokens often, but stays one reader of a vault's guide.
    application = hashlib.sha256(f"{user} {identity.client}".encode()).hexdigest()[:8]
    return Caller(
        user=user,
        full_name=full_name,
        email=email,
        roles=highest_roles(grants),
        token_id=f"{accounts.ISSUER_PREFIX}{application}",
    )


def open_session(conn: Connection, identity: Identity, settings: OidcSettings) -> str:
    """A token for the page's cookie."""
    with conn.transaction():
        user, *_ = _user(conn, identity)
        conn.execute(queries("identities")["set_groups"], [list(identity.groups), user])
        conn.execute(queries("identities")["forget_expired_sessions"])
        scope = accounts.TokenScope(
            admin=settings.admin_group in identity.groups, is_session=True, by_link=True
        )
        return accounts.create_token(conn, user, scope, settings.session)


def _user(conn: Connection, identity: Identity) -> tuple[str, str | None, str | None]:
    """The subject's user name, full name and email. A new subject becomes a user."""
    sql, values = queries("identities"), identity._asdict()
    stem = accounts.ISSUER_PREFIX + re.sub(r"[^\w.@+-]", "-", identity.nickname)[:80]
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    while not (row := conn.execute(sql["user"], values).fetchone()):
        conn.execute(sql["add_user"], values | {"name": next(names)})
    user, *stored = row
    full_name, email = identity.full_name or stored[0], identity.email or stored[1]
    if [full_name, email] != stored:
        accounts.set_profile(conn, user, full_name, email)
    return user, full_name, email
