"""Users, roles and tokens."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import Any, TypedDict, cast
from urllib.parse import quote, urlencode

from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import dict_row

from beadgrep_pg.access import accounts, identities, sql_roles
from beadgrep_pg.access.caller import ROLES, Caller
from beadgrep_pg.access.identities import Identity
from beadgrep_pg.beads.layout import GUID
from beadgrep_pg.errors import BeadGrepError, invalid, not_found, require_text
from beadgrep_pg.options.where import Where
from beadgrep_pg.replies import Token, User
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.searcher import Searcher
from beadgrep_pg.store import vaults
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.uri import clean_path

FIRST_USER = "owner"
# The parts of our own connection string that a tenant's URL repeats.
_SHARED_WITH_TENANTS = ("host", "hostaddr", "port", "sslmode", "target_session_attrs")


class TokenKeywords(TypedDict, total=False):
    """A key that is absent leaves its setting as it is."""

    note: str | None
    expires: timedelta | None
    """From now. None means never."""


class Accounts:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller

    def authenticate(self, token: str) -> Caller:
        with self._runtime.connection() as conn:
            return accounts.authenticate(conn, token)

    def authenticate_identity(self, identity: Identity) -> Caller:
        with self._administering() as conn:
            return identities.as_caller(conn, identity)

    def open_session(self, identity: Identity) -> str:
        assert self._runtime.settings.oidc
        with self._administering() as conn:
            return identities.open_session(conn, identity, self._runtime.settings.oidc)

    def redeem(self, invitation: str) -> str:
        with self._runtime.connection() as conn:
            return accounts.redeem(conn, invitation)

    def sign_out(self, token: str) -> bool:
        with self._runtime.connection() as conn:
            return accounts.sign_out(conn, token)

    def grant(self, user: str, vault: str, role: str) -> None:
        if role not in ROLES:
            raise invalid(f"Unknown role {role!r}.", f"Use {', '.join(ROLES)}.")
        vault_id = self._registered_id(vault)
        with self._administering() as conn, conn.transaction():
            if group := accounts.group_named(user):
                conn.execute(queries("accounts")["grant_to_group"], [vault_id, group, role])
            else:
                accounts.add_user(conn, user)
                conn.execute(queries("accounts")["grant"], [vault_id, user, role])
        self._audit({"user": user, "role": role})

    def revoke(self, user: str, vault: str) -> None:
        vault_id = self._registered_id(vault)
        with self._administering() as conn:
            if group := accounts.group_named(user):
                self._revoke_from_group(conn, group, vault_id)
            else:
                accounts.require_user(conn, user)
                statement = "DELETE FROM grants WHERE vault = %s AND user_name = %s"
                conn.execute(statement, [vault_id, user])
        self._audit({"user": user})

    def _revoke_from_group(self, conn: Connection, group: str, vault_id: int | None) -> None:
        if not conn.execute("SELECT FROM group_grants WHERE group_name = %s", [group]).rowcount:
            raise not_found(f"The group {group!r} has no role.", "Check its name in the users.")
        statement = "DELETE FROM group_grants WHERE group_name = %s AND vault = coalesce(%s, vault)"
        conn.execute(statement, [group, vault_id])

    def set_user(self, user: str, name: str | None, email: str | None) -> None:
        if name and not re.fullmatch(r"[^<>\x00-\x1f\x7f]{1,200}", require_text("name", name)):
            remedy = "Use up to 200 characters on one line, with no < or >."
            raise invalid(f"Git cannot take {name[:100]!r} as an author's name.", remedy)
        if email and not (
            re.fullmatch(r"[^\s<>@]{1,64}@[^\s<>@]{1,255}", email) and email.isprintable()
        ):
            raise invalid(f"{email[:100]!r} is not an email address.", "Write it as NAME@HOST.")
        with self._administering() as conn:
            accounts.require_user(conn, user)
            accounts.set_profile(conn, user, name, email)
        self._audit({"user": user, "name": name, "email": email})

    def remove_user(self, user: str) -> None:
        with self._administering() as conn:
            if group := accounts.group_named(user):
                self._revoke_from_group(conn, group, None)
            else:
                # The role goes first, so that a removal that fails can be repeated.
                if role := accounts.database_role(conn, user):
                    sql_roles.drop(conn, role)
                accounts.remove_user(conn, user)
        self._audit({"user": user})

    def create_token(
        self,
        user: str,
        *,
        vault: str | None,
        collection: str | None,
        bead: str | None,
        read_only: bool,
        expires: timedelta | None,
        admin: bool,
        note: str | None,
    ) -> str:
        self._caller.must("administers")
        is_narrowed = any(limit is not None for limit in (vault, collection, bead))
        if admin and (read_only or is_narrowed):
            cause = "An admin token cannot be narrowed, since it could make a wider one."
            raise invalid(cause, "Make two tokens.")
        vault_id = None if vault is None else self._registered_id(vault)
        if "" in (bead, collection):
            cause = "An empty collection or bead would not narrow the token."
            raise invalid(cause, "Name one, or leave it out.")
        if bead and not re.fullmatch(GUID, bead):
            bead = Searcher(self._runtime, self._caller).bead_named(Where(vault=vault, bead=bead))
        scope = accounts.TokenScope(
            vault=vault_id,
            collection=clean_path(collection or ""),
            bead=bead and bead.lower(),
            read_only=read_only,
            admin=admin,
            note=_checked_note(note),
        )
        with self._administering() as conn:
            if admin:
                accounts.add_user(conn, user)
            token = accounts.create_token(conn, user, scope, expires)
        limits = {"collection": collection, "bead": bead, "read_only": read_only, "admin": admin}
        lasts = {"expires": expires and expires.total_seconds()}
        self._audit({"user": user, "token": accounts.id_of(token), **limits, **lasts})
        return token

    def set_token(self, token_id: str, given: TokenKeywords) -> None:
        note, expires = _checked_note(given.get("note")), given.get("expires")
        values: dict[str, Any] = {
            "id": require_text("id", token_id),
            "note": note,
            "expires": expires,
        }
        values |= {"sets_note": "note" in given, "sets_expires": "expires" in given}
        with self._administering() as conn:
            if not (row := conn.execute(queries("accounts")["set_token"], values).fetchone()):
                raise _no_such_token()
        self._audit({"user": row[0], "token": token_id, "note": note})
        if "expires" in given:
            self._audit({"expires": expires.total_seconds() if expires else "never"})

    def list_users(self) -> list[User]:
        with self._administering() as conn:
            rows = conn.cursor(row_factory=dict_row).execute(queries("accounts")["users"])
            return cast(list[User], rows.fetchall())

    def list_tokens(self) -> list[Token]:
        with self._administering() as conn:
            return accounts.list_tokens(conn)

    def revoke_token(self, token_id: str) -> None:
        with self._administering() as conn, conn.transaction():
            statement = "DELETE FROM tokens WHERE id = %s RETURNING user_name"
            if not (row := conn.execute(statement, [require_text("id", token_id)]).fetchone()):
                raise _no_such_token()
            conn.execute("DELETE FROM guide_reads WHERE token = %s", [token_id])
        self._audit({"user": row[0], "token": token_id})

    def invite_first_user(self) -> str | None:
        with self._administering() as conn, conn.transaction():
            # Several workers start at once, and only one of them may make the first user.
            conn.execute("LOCK users IN SHARE ROW EXCLUSIVE MODE")
            if conn.execute(queries("accounts")["anyone"], [FIRST_USER]).rowcount:
                return None
            accounts.add_user(conn, FIRST_USER)
            for vault in vaults.registered(conn):
                conn.execute(queries("accounts")["grant"], [vault.id, FIRST_USER, "owner"])
            conn.execute("DELETE FROM tokens WHERE invitation")
            scope = accounts.TokenScope(invitation=True)
            return accounts.create_token(conn, FIRST_USER, scope, timedelta(days=1))

    def database_login(self, user: str) -> str:
        with self._administering() as conn:
            name, password = sql_roles.login(conn, user)
            given = conninfo_to_dict(self._runtime.database.url())
            shared = {key: given[key] for key in _SHARED_WITH_TENANTS if key in given}
            place = f"{quote(conn.info.dbname, safe='')}?{urlencode(shared, quote_via=quote)}"
            return f"postgresql://{name}:{password}@/{place}"

    def _audit(self, details: Mapping[str, object]) -> None:
        """Tell the audit log what this call changed. Options that were not used are left out."""
        self._caller.trail.details.update({key: value for key, value in details.items() if value})

    def _administering(self) -> AbstractContextManager[Connection]:
        self._caller.must("administers")
        return self._runtime.connection()

    def _registered_id(self, name: str) -> int:
        vault = self._runtime.administered(self._caller, name)
        if vault.automatic:
            cause = f"{name} is an automatic vault, which serves only the command."
            raise invalid(cause, "Register its folder with `bead-vault add`.")
        return vault.id


def _checked_note(note: str | None) -> str | None:
    if note and not (len(note) <= 200 and note.isprintable()):
        raise invalid("The note is too long, or is not one line.", "Use up to 200 characters.")
    return note or None


def _no_such_token() -> BeadGrepError:
    return not_found("There is no such token.", "Give an id from `bead-vault token list`.")
