"""Users, roles and tokens."""

import re
from datetime import timedelta
from typing import Any
from urllib.parse import quote, urlencode

from psycopg.conninfo import conninfo_to_dict

from beadgrep_pg.access import accounts
from beadgrep_pg.access.caller import ROLES, Caller
from beadgrep_pg.beads.layout import GUID
from beadgrep_pg.errors import BeadGrepError, require_text
from beadgrep_pg.search.query import Query
from beadgrep_pg.search.run import with_bead
from beadgrep_pg.service.searching import Searching
from beadgrep_pg.store import vaults
from beadgrep_pg.store.queries import queries
from beadgrep_pg.uri import clean_path

FIRST_USER = "owner"
_SHARED_WITH_TENANTS = ("host", "hostaddr", "port", "sslmode", "target_session_attrs")


class Accounts(Searching):
    def authenticate(self, token: str) -> Caller:
        """The bearer of a token, for `acting_as`."""
        with self.database.connection() as conn:
            return accounts.authenticate(conn, token)

    def grant(self, user: str, vault: str, role: str) -> None:
        """Set a user's role in a vault, creating the user if need be."""
        self._require_operator()
        if role not in ROLES:
            raise BeadGrepError(
                "invalid_argument", f"Unknown role {role!r}.", f"Use {', '.join(ROLES)}."
            )
        vault_id = self._registered_id(vault)
        with self.database.connection() as conn, conn.transaction():
            accounts.add_user(conn, user)
            conn.execute(queries("accounts")["grant"], [vault_id, user, role])

    def revoke(self, user: str, vault: str) -> None:
        self._require_operator()
        vault_id = self._registered_id(vault)
        with self.database.connection() as conn:
            accounts.database_role(conn, user)
            conn.execute("DELETE FROM grants WHERE vault = %s AND user_name = %s", [vault_id, user])

    def remove_user(self, user: str) -> None:
        """End a user's grants, tokens and database role."""
        self._require_operator()
        with self.database.connection() as conn:
            accounts.remove_user(conn, user)

    def create_token(
        self,
        user: str,
        *,
        vault: str | None = None,
        collection: str | None = None,
        bead: str | None = None,
        read_only: bool = False,
        expires: timedelta | None = None,
    ) -> str:
        """The only time that the token is seen: the database keeps its hash."""
        self._require_operator()
        vault_id = None if vault is None else self._registered_id(vault)
        if "" in (bead, collection):
            raise BeadGrepError(
                "invalid_argument",
                "An empty collection or bead would not narrow the token.",
                "Name one, or leave it out.",
            )
        if bead and not re.fullmatch(GUID, bead):
            query = Query("-", vault=vault, bead=bead)
            bead = self._once(
                query, self._parts(query)[0], lambda conn, scope: [with_bead(conn, scope).bead]
            )
        with self.database.connection() as conn:
            return accounts.create_token(
                conn,
                user,
                vault=vault_id,
                collection=clean_path(collection or ""),
                bead=bead and bead.lower(),
                read_only=read_only,
                expires=expires,
            )

    def list_tokens(self) -> list[dict[str, Any]]:
        self._require_operator()
        with self.database.connection() as conn:
            return accounts.list_tokens(conn)

    def revoke_token(self, token_id: str) -> None:
        self._require_operator()
        with self.database.connection() as conn, conn.transaction():
            if not conn.execute(
                "DELETE FROM tokens WHERE id = %s", [require_text("id", token_id)]
            ).rowcount:
                raise BeadGrepError(
                    "not_found",
                    "There is no such token.",
                    "Give an id from `bead-vault token list`.",
                )
            conn.execute("DELETE FROM guide_reads WHERE token = %s", [token_id])

    def invite_first_user(self) -> str | None:
        """Until someone can sign in, a one-time invitation for an owner of every vault."""
        self._require_operator()
        with self.database.connection() as conn, conn.transaction():
            conn.execute("LOCK users IN SHARE ROW EXCLUSIVE MODE")
            if conn.execute(queries("accounts")["anyone"], [FIRST_USER]).rowcount:
                return None
            accounts.add_user(conn, FIRST_USER)
            for vault in vaults.registered(conn):
                conn.execute(queries("accounts")["grant"], [vault.id, FIRST_USER, "owner"])
            conn.execute("DELETE FROM tokens WHERE invitation")
            return accounts.create_token(
                conn, FIRST_USER, invitation=True, expires=timedelta(days=1)
            )

    def redeem(self, invitation: str) -> str:
        with self.database.connection() as conn:
            return accounts.redeem(conn, invitation)

    def database_login(self, user: str) -> str:
        """A URL for a database role that sees only the user's vaults. Earlier ones stop working."""
        self._require_operator()
        with self.database.connection() as conn:
            name, password = accounts.login(conn, user)
            given = conninfo_to_dict(self.database.url())
            place = urlencode(
                {key: given[key] for key in _SHARED_WITH_TENANTS if key in given}, quote_via=quote
            )
            return f"postgresql://{name}:{password}@/{quote(conn.info.dbname, safe='')}?{place}"

    def _registered_id(self, name: str) -> int:
        [vault] = self._vaults([name])
        if vault.automatic:
            raise BeadGrepError(
                "invalid_argument",
                f"{name} is an automatic vault, which serves only the command.",
                "Register its folder with `bead-vault add`.",
            )
        return vault.id
