"""Reading the journal, and undoing what it holds."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC
from functools import partial

from beadgrep_pg import replies
from beadgrep_pg.access.caller import Caller, Role
from beadgrep_pg.errors import BeadGrepError, DatabaseError, invalid, not_found, require_text
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.destinations.destination import Intent
from beadgrep_pg.replace.destinations.proposals import branch_tip
from beadgrep_pg.replace.git.commits import versions
from beadgrep_pg.replace.git.target import Target, refusal
from beadgrep_pg.replace.journal import CampaignRecord
from beadgrep_pg.replace.planning.diff import unified
from beadgrep_pg.replace.planning.undo import plan_undo
from beadgrep_pg.search.results.budget import MAX_LIST_BYTES
from beadgrep_pg.service.campaign_run import campaign_id_for
from beadgrep_pg.service.freshness import Freshness, SourceError
from beadgrep_pg.service.outcomes import outcome
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.vaults import VaultManager
from beadgrep_pg.service.write_session import WriteSession, in_write_session
from beadgrep_pg.store import vaults
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync.source import open_source
from beadgrep_pg.uri import make_uri


class CampaignHistory:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller

    def listed(self, vault: str | None, limit: int) -> list[replies.Campaign]:
        if not 1 <= limit <= 100_000:
            raise invalid(f"The limit is {limit}.", "Use 1 to 100000.")
        return [_row(*pair) for pair in self._visible([vault] if vault else (), "writer", limit)]

    def detail(self, campaign_id: str, start: int) -> replies.CampaignDetail:
        vault, campaign = self._find(campaign_id)
        with self._runtime.connection() as conn:
            written = outcome(conn, vault, campaign, start=max(start, 0))
            rules = journal.stored_rules(conn, campaign)
        return {**_row(vault, campaign), "rules": rules, **written}

    def named(self, name: str, write_id: str) -> replies.CampaignDetail:
        [vault] = self._runtime.vaults(self._caller, [name], "writer")
        campaign_id = campaign_id_for(self._caller, require_text("write_id", write_id))
        # A write holds the vault until it has ended, and taking the vault settles one that died.
        with Freshness(self._runtime, self._caller).holding(vault) as (conn, _, _):
            found = journal.find(conn, vault.id, campaign_id)
        if not found or found.state == "abandoned":
            raise not_found("No write of that name was made.", "It is safe to send it again.")
        return self.detail(campaign_id, 0)

    def diffs(self, campaign_id: str, start: int) -> replies.Diffs:
        vault, campaign = self._find(campaign_id)
        start = max(start, 0)
        page: replies.Diffs = {"diffs": [], "next_start": None}
        with Freshness(self._runtime, self._caller).reporting(vault):
            git = open_source(vault, self._runtime.settings.home).repository
        with self._runtime.connection() as conn:
            listed = journal.entries(conn, campaign)[start:]
            room = MAX_LIST_BYTES
            for entry, (old, new) in zip(
                listed, versions(conn, git, campaign, listed), strict=True
            ):
                if old is None or new is None:
                    cause = f"Git no longer has the commits of {campaign.id}."
                    raise not_found(cause, "Their branch was deleted or rewritten.")
                diff = unified(entry.path, old, new, entry.old_path)
                room -= len(diff.encode())
                if room < 0 and page["diffs"]:
                    return {**page, "next_start": start + len(page["diffs"])}
                uri = make_uri(vault.name, entry.path, entry.is_document)
                page["diffs"].append(
                    {"uri": uri, "path": entry.path, "title": entry.title, "diff": diff}
                )
                if entry.moved_from:
                    page["diffs"][-1]["moved_from"] = entry.moved_from
        return page

    def undo(self, campaign_id: str) -> replies.Outcome:
        vault, found = self._find(campaign_id)
        if found.user_name != self._caller.user:
            self._caller.require(vault, "admin")
        if found.state == "withdrawn":
            cause = f"Campaign {found.id} was not merged, and its branch is gone."
            raise refusal(cause, "There is nothing to undo.")
        try:
            work = partial(_undo, campaign_id=found.id)
            return in_write_session(self._runtime, self._caller, vault, work, dry_run=False)
        finally:
            if vault.is_removed:  # It was indexed again only for the undo.
                with suppress(DatabaseError):
                    VaultManager(self._runtime, self._caller).drop_index(vault)

    def _visible(
        self, names: Sequence[str], need: Role, limit: int, only: str | None = None
    ) -> list[tuple[VaultRow, CampaignRecord]]:
        """The campaigns that the caller may see, newest first, each in its present state."""
        runtime, caller = self._runtime, self._caller
        among = runtime.vaults(caller, names, need)
        if not names:
            among += runtime.automatic(caller)
        for vault in among:
            if vault.unsettled:  # Syncing settles a campaign whose writer has died.
                with suppress(SourceError):
                    Freshness(runtime, caller).fresh(vault)
        with runtime.connection() as conn:
            if caller.names_paths and not names:
                among += vaults.removed(conn)
            found = journal.visible(conn, among, caller, limit, only)
        by_id = {vault.id: vault for vault in among}
        waiting = {
            c.vault for c in found if c.state == "proposed" and not by_id[c.vault].is_removed
        }
        # Only a sync finds out that a proposal was merged. A git URL is left to its own schedule.
        if local := [by_id[key] for key in waiting if by_id[key].kind != "url"]:
            for vault in local:
                with suppress(SourceError):
                    Freshness(runtime, caller).sync(vault)
            with runtime.connection() as conn:
                found = journal.visible(conn, among, caller, limit, only)
        return [
            (by_id[each.vault], self._with_branch_checked(by_id[each.vault], each))
            for each in found
        ]

    def _with_branch_checked(self, vault: VaultRow, campaign: CampaignRecord) -> CampaignRecord:
        """A proposal whose branch is gone is shown as withdrawn. The journal keeps it as proposed,
        since its commits may have been pushed elsewhere, and yet be merged."""
        if campaign.state != "proposed" or vault.is_removed:
            return campaign
        with suppress(BeadGrepError):  # If the source cannot be asked, nothing is known.
            git = open_source(vault, self._runtime.settings.home).repository
            if git and not branch_tip(vault, git, campaign.ref):
                return campaign._replace(state="withdrawn")
        return campaign

    def _find(self, campaign_id: str) -> tuple[VaultRow, CampaignRecord]:
        for vault, found in self._visible((), "reader", 1, require_text("id", campaign_id)):
            self._caller.require(vault, "writer")
            return vault, found
        cause = f"There is no campaign {campaign_id[:40]!r}."
        raise not_found(cause, "List the campaigns to see their ids.")


def _undo(session: WriteSession, campaign_id: str) -> replies.Outcome:
    conn, vault = session.conn, session.vault
    session.require_writable()  # First, or a copy's files would be reported as later edits.
    campaign = journal.get(conn, vault.id, campaign_id)
    warnings = []
    if campaign.undone_by:
        undo = journal.get(conn, vault.id, campaign.undone_by)
    elif campaign.state == "proposed":
        cause = f"Campaign {campaign.id} waits on the branch {campaign.branch}, and is not merged."
        raise refusal(cause, "To drop it, delete that branch.")
    elif campaign.state != "applied":
        raise refusal(f"Campaign {campaign.id} was {campaign.state}.", "There is nothing to undo.")
    else:
        # If it was undone and then redone, the redo is the change to take back.
        last = journal.last_in_chain(conn, campaign)
        warnings = session.off_branch(last)
        if last.commits:
            # This refuses a merge in progress, whose markers would be reported as later edits.
            Target(session.source)
        plan_undo(conn, last, session.source, session.changes)
        if not session.changes.listed:
            cause = "The files already are as they were before the campaign."
            raise refusal(cause, "There is nothing to undo.")
        commits = {entry.commit for entry in journal.entries(conn, last)}
        intent = Intent(
            kind="undo",
            name=f"Undo {last.id}",
            caller=session.caller,
            single_commit=len(commits) == 1,
            undoes=last.id,
            no_commit=not last.commits,
        )
        undo = session.commit(intent)
    result: replies.Outcome = {
        "vault": vault.name,
        "undoes": campaign.id,
        "already_undone": bool(campaign.undone_by),
        **outcome(conn, vault, undo),
    }
    return {**result, "warnings": warnings} if warnings else result


def _row(vault: VaultRow, campaign: CampaignRecord) -> replies.Campaign:
    row: replies.Campaign = {
        "id": campaign.id,
        "vault": vault.name,
        "created_at": campaign.created_at.astimezone(UTC).isoformat(timespec="milliseconds"),
        "user": campaign.user_name,
        "kind": campaign.kind,
        "name": campaign.name,
        "author": campaign.author,
        "state": campaign.state,
        "documents": campaign.documents,
        "old_head": campaign.old_head,
        "new_head": campaign.new_head or None,
        "undoes": campaign.undoes,
        "undone_by": campaign.undone_by,
        "plan_id": campaign.plan_id,
        "committed": campaign.commits,
    }
    if campaign.is_pending:
        row["pending"] = True
    if campaign.left_alone:
        row["left_alone_docs"] = len(campaign.left_alone)
    return {**row, "branch": campaign.branch} if campaign.branch else row
