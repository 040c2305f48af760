"""What a vault's `max_bytes` lets its past take in the database."""

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.notices import Wording
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync import tables

PAST_FACTOR = 10
"""Loaded revisions may take this many times `max_bytes`, and so may the history."""
# A search may still be about to read a revision that was asked for more recently than this.
_IN_USE = "5 minutes"
_EVERY_BLOB = 2**31


def past_too_large(what: str) -> BeadGrepError:
    # With no figure, since that would tell a narrowed token about files outside its scope.
    cause = Wording("{what} is larger than the vault's {option:max_bytes} allows.", what=what)
    return BeadGrepError("too_large", cause, Wording("Have its {option:max_bytes} raised."))


def make_room_for_revision(conn: Connection, vault: VaultRow, size: int) -> None:
    """Forget idle revisions if need be, or refuse. The caller holds the vault's row lock."""
    if not vault.max_bytes:
        return
    if size > vault.max_bytes:
        raise past_too_large(f"That revision of {vault.name}")
    most_stored = PAST_FACTOR * vault.max_bytes - size
    if _stored_bytes(conn, vault) > most_stored:
        tables.collect(conn, vault, _IN_USE, _EVERY_BLOB)
        if _stored_bytes(conn, vault) > most_stored:
            cause = Wording(
                "The revisions of {vault} that are in use fill what its {option:max_bytes} allows.",
                vault=vault.name,
            )
            raise BeadGrepError("busy", cause, f"Try again in {_IN_USE}.")


def _stored_bytes(conn: Connection, vault: VaultRow) -> int:
    found = conn.execute(queries("sync")["bytes_with_revisions"], {"vault": vault.id})
    return int(found.fetchall()[0][0])
