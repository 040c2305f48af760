"""The vault's guide, which an agent must have been shown before it writes."""

import hashlib

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.replies import Error
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.uri import is_within

GUIDE = "overview/vault-skill.md"
_MAX_BODY = 16 * 2**10


class GuideRequired(BeadGrepError):
    def __init__(self, guide: dict[str, object]) -> None:
        super().__init__(
            "vault_skill_required",
            "Read this vault's guide before you write to it.",
            "Follow vault_skill.body, and repeat the call with _vault_skill_ack set to "
            "vault_skill.ack_token.",
            {"retryable": True},
        )
        self._guide = guide

    def body(self) -> Error:
        return {**super().body(), "vault_skill": self._guide}


def require_read(conn: Connection, vault: VaultRow, caller: Caller) -> None:
    """Raise `GuideRequired` unless this token has acknowledged the guide as it is now."""
    # A narrowed token is shown nothing outside its scope, the guide included.
    if not caller.guided or caller.bead or not is_within(GUIDE, caller.collection):
        return
    sql = queries("accounts")
    if not (row := conn.execute(sql["guide"], [vault.id, GUIDE]).fetchone()):
        return
    content_hash, blob = row
    read_before = conn.execute(sql["guide_last_read"], [vault.id, caller.token_id]).fetchone()
    if read_before == (content_hash,):
        return
    ack = hashlib.sha256(f"{vault.key} {caller.token_id} {content_hash}".encode()).hexdigest()[:32]
    if caller.guide_ack == ack:
        conn.execute(sql["guide_was_read"], [vault.id, caller.token_id, content_hash])
        return
    statement = queries("sync")["blob_texts"].format(lines=vault.tables.lines)
    body = "".join(text for _, text, _ in conn.execute(statement, [vault.id, [blob]])).encode()
    raise GuideRequired(
        {
            "vault": vault.name,
            "version": content_hash[:16],
            "reason": "updated" if read_before else "first_touch",
            "body": body[:_MAX_BODY].decode(errors="ignore"),
            "truncated": len(body) > _MAX_BODY,
            "ack_token": ack,
        }
    )
