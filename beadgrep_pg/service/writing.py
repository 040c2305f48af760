"""What replace, edit, undo and campaigns share: one way to hold a vault and write to it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from beadgrep_pg.access.guide import GUIDE, require_read
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.search.reply import LIMITS, within_bytes
from beadgrep_pg.service.searching import Searching
from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.sync.run import sync
from beadgrep_pg.sync.tables import tidy
from beadgrep_pg.uri import make_uri

if TYPE_CHECKING:
    from beadgrep_pg.replace.apply import Intent
    from beadgrep_pg.replace.journal import Campaign
    from beadgrep_pg.replace.plan import Changes

_TRIES = 5
_Result = TypeVar("_Result")


class Desk(NamedTuple):
    """A vault that is held and synced, and room for the changes to it."""

    conn: Connection
    vault: Vault
    source: Folder | Branch
    changes: "Changes"


class Writing(Searching):
    def _write(
        self, vault: Vault, work: Callable[[Desk], _Result], *, dry_run: bool = False
    ) -> _Result:
        """Run `work` again if someone commits with plain git at the wrong instant."""
        from beadgrep_pg.replace.apply import BranchMoved

        self._require(vault, "writer")
        vault = self._fresh(vault)  # Apart, so that a refused write does not roll the sync back.
        if not dry_run:
            with self.database.connection() as conn:
                require_read(conn, vault, self.caller)
        for tries_left in reversed(range(_TRIES)):
            try:
                with self._desk(vault, dry_run) as desk:
                    result = work(desk)
                break
            except BranchMoved:
                if not tries_left:
                    raise
        return result

    @contextmanager
    def _desk(self, vault: Vault, dry_run: bool) -> Iterator[Desk]:
        from beadgrep_pg.replace.plan import Changes

        desk = None
        try:
            with (
                closing(Changes()) as changes,
                self._holding(vault, alone=not dry_run) as (conn, vault, source),
            ):
                if not vault.state or source.state() != vault.state:
                    vault = sync(conn, vault, source, self.database, self.progress).vault
                desk = Desk(conn, vault, source, changes)
                yield desk
        except BeadGrepError as error:
            if not desk and not error.__cause__:
                raise self._source_error(vault, error) from None
            if desk and not dry_run and error.code == "unavailable":
                error.hint = (
                    "The next command will finish the change or drop it whole; the list of "
                    "campaigns says which."
                )
            raise
        finally:
            self.progress.finish()
        if not dry_run:
            with suppress(BeadGrepError), self.database.connection() as conn:
                tidy(conn, vault)

    def _guard_guide(self, desk: Desk, paths: Iterable[str]) -> None:
        if GUIDE in paths and not self.caller.may(desk.vault.id, "owner"):
            raise BeadGrepError(
                "permission_denied",
                f"Only an owner may change the vault's guide, {GUIDE}.",
                f"Leave it out with the glob !{GUIDE}.",
            )

    def _commit(self, desk: Desk, intent: "Intent") -> "Campaign":
        from beadgrep_pg.replace.apply import apply

        self._guard_guide(desk, (change.path for change in desk.changes.listed))
        desk.conn.execute("SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0")
        with self.database.apart() as log:
            return apply(
                desk.conn, log, desk.vault, desk.source, desk.changes, intent, self.progress
            )

    def _outcome(
        self,
        conn: Connection,
        vault: Vault,
        campaign: "Campaign",
        shown: Callable[[str], str] = str,
        start: int = 0,
    ) -> dict[str, Any]:
        """What a reply says of an applied campaign."""
        from beadgrep_pg.replace import journal

        listed = [
            {
                "uri": make_uri(vault.name, entry.path, entry.is_document),
                "path": shown(entry.path),
                "title": entry.title,
                "commit": entry.commit,
                "previous_commit": entry.previous_commit,
            }
            for entry in journal.entries(conn, campaign)
        ]
        some = list(within_bytes(listed[start:], lambda row: len(str(row).encode())))
        outcome: dict[str, Any] = {
            "replaced_docs": len(listed),
            "replacement_complete": not campaign.left_alone,
            "campaign_id": campaign.id,
            "replacements": some,
        }
        if campaign.left_alone:
            outcome["left_alone"] = list(map(shown, campaign.left_alone))
        if (end := start + len(some)) < len(listed):
            outcome |= {
                "truncated": True,
                "truncation": {
                    "reasons": ["resource_limit"],
                    "limits": {"resources": len(some)} | LIMITS,
                },
                "hint": (
                    f"The list of replacements is cut. For the rest, see `bead-vault campaign "
                    f"show {campaign.id}` or GET /api/v1/campaigns/{campaign.id}?start={end}."
                ),
            }
        return outcome


def off_branch(desk: Desk, campaign: "Campaign") -> list[str]:
    """A warning, not a refusal: a rebase keeps a campaign's changes under other names."""
    git, head = desk.source.repository, desk.vault.commit
    if git and head and git.is_ancestor(str(campaign.new_head), head):
        return []
    return [f"The commits of {campaign.id} are no longer on the branch, so its changes may not be."]
