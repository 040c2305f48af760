"""Users, roles and tokens."""

import re
from contextlib import AbstractContextManager
from datetime import timedelta
from urllib.parse import quote, urlencode

from psycopg.conninfo import conninfo_to_dict

from beadgrep_pg.access import accounts, sql_roles
from beadgrep_pg.access.caller import ROLES, Caller
from beadgrep_pg.beads.layout import GUID
from beadgrep_pg.errors import invalid, not_found, require_text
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


class Accounts:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller

    def authenticate(self, token: str) -> Caller:
        with self._runtime.connection() as conn:
            return accounts.authenticate(conn, token)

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
            accounts.add_user(conn, user)
            conn.execute(queries("accounts")["grant"], [vault_id, user, role])

    def revoke(self, user: str, vault: str) -> None:
        vault_id = self._registered_id(vault)
        with self._administering() as conn:
            accounts.require_user(conn, user)
            conn.execute("DELETE FROM grants WHERE vault = %s AND user_name = %s", [vault_id, user])

    def remove_user(self, user: str) -> None:
        with self._administering() as conn:
            # The role goes first, so that a removal that fails can be repeated.
            if role := accounts.database_role(conn, user):
                sql_roles.drop(conn, role)
            accounts.remove_user(conn, user)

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
        )
        with self._administering() as conn:
            if admin:
                accounts.add_user(conn, user)
            return accounts.create_token(conn, user, scope, expires)

    def list_users(self) -> list[User]:
        with self._administering() as conn:
            rows = conn.execute(queries("tenants")["users"])
            return [{"name": name, "grants": grants} for name, grants in rows]

    def list_tokens(self) -> list[Token]:
        with self._administering() as conn:
            return accounts.list_tokens(conn)

    def revoke_token(self, token_id: str) -> None:
        with self._administering() as conn, conn.transaction():
            require_text("id", token_id)
            if not conn.execute("DELETE FROM tokens WHERE id = %s", [token_id]).rowcount:
                remedy = "Give an id from `bead-vault token list`."
                raise not_found("There is no such token.", remedy)
            conn.execute("DELETE FROM guide_reads WHERE token = %s", [token_id])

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

    def _administering(self) -> AbstractContextManager[Connection]:
        self._caller.must("administers")
        return self._runtime.connection()

    def _registered_id(self, name: str) -> int:
        vault = self._runtime.administered(self._caller, name)
        if vault.automatic:
            cause = f"{name} is an automatic vault, which serves only the command."
            raise invalid(cause, "Register its folder with `bead-vault add`.")
        return vault.id
