"""Campaign files, the journal, and undo."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC
from pathlib import Path
from typing import TYPE_CHECKING, Any

from beadgrep_pg.access.caller import Role
from beadgrep_pg.errors import BeadGrepError, require_text
from beadgrep_pg.search.advice import skipped_files
from beadgrep_pg.search.scope import Part, allowed
from beadgrep_pg.service.freshness import SourceError
from beadgrep_pg.service.replacing import (
    OnDiff,
    Replacing,
    check_budget,
    check_request,
    digest,
    plan_changed,
    request_digest,
)
from beadgrep_pg.service.writing import Desk, off_branch
from beadgrep_pg.store.queries import integers, literal
from beadgrep_pg.store.vaults import Vault

if TYPE_CHECKING:
    from beadgrep_pg.replace.campaign_file import CampaignFile
    from beadgrep_pg.replace.journal import Campaign


class Campaigns(Replacing):
    def plan_campaign(self, file: str | Path, *, on_diff: OnDiff | None = None) -> dict[str, Any]:
        """What a campaign file would change, by vault and by rule. Nothing is written."""
        campaign, targets = self._open(file)
        return _summary(
            campaign, [self._run(campaign, vault, "plan", on_diff=on_diff) for vault in targets]
        )

    def apply_campaign(self, file: str | Path, *, plan_id: str | None = None) -> dict[str, Any]:
        """Plan every vault, then write each. One that already has this campaign is passed over."""
        campaign, targets = self._open(file)
        checked = [self._run(campaign, vault, "check") for vault in targets]
        if plan_id and plan_id != _summary(campaign, checked)["plan_id"]:
            raise plan_changed()
        done: list[dict[str, Any]] = []
        for vault, planned in zip(targets, checked, strict=True):
            try:
                done.append(self._run(campaign, vault, "apply", planned["plan_id"]))
            except BeadGrepError as error:
                if ids := [result["campaign_id"] for result in done if result["campaign_id"]]:
                    error.hint = (
                        f"{error.hint or ''} Earlier vaults are done: run it again to go on, or "
                        f"`bead-vault undo {' '.join(ids)}`."
                    )
                raise
        return _summary(campaign, done)

    def campaigns(self, vault: str | None = None, *, limit: int = 100) -> list[dict[str, Any]]:
        """The journal, newest first."""
        if not 1 <= limit <= 100_000:
            raise BeadGrepError("invalid_argument", f"The limit is {limit}.", "Use 1 to 100000.")
        return [_row(*pair) for pair in self._journal(self._journalled(vault), "true", limit)]

    def campaign(self, campaign_id: str, *, start: int = 0) -> dict[str, Any]:
        """One entry of the journal, with its rules, and its commits from number `start` on."""
        from beadgrep_pg.replace import journal

        vault, campaign = self._find(campaign_id)
        with self.database.connection() as conn:
            rules = journal.detail(conn, campaign, "rules")
            return (
                _row(vault, campaign)
                | {"rules": rules}
                | self._outcome(conn, vault, campaign, start=max(start, 0))
            )

    def undo(self, campaign_id: str) -> dict[str, Any]:
        """Add commits that take a campaign back, all or nothing."""
        from beadgrep_pg.replace import journal
        from beadgrep_pg.replace.apply import Intent
        from beadgrep_pg.replace.target import Target
        from beadgrep_pg.replace.undo import plan_undo

        vault, found = self._find(campaign_id)
        if found.user_name != self.caller.user:
            self._require(vault, "admin")
        if found.undoes:
            raise BeadGrepError(
                "invalid_argument",
                f"{found.id} is itself an undo.",
                f"To redo {found.undoes}, run its replace again.",
            )

        def work(desk: Desk) -> dict[str, Any]:
            [campaign] = journal.select(desk.conn, "vault = %s AND id = %s", vault.id, found.id)
            result: dict[str, Any] = {
                "vault": vault.name,
                "undoes": found.id,
                "already_undone": bool(campaign.undone_by),
            }
            if campaign.undone_by:
                [undo] = journal.select(
                    desk.conn, "vault = %s AND id = %s", vault.id, campaign.undone_by
                )
                return result | self._outcome(desk.conn, vault, undo)
            if campaign.state != "applied":
                raise BeadGrepError(
                    "conflict", f"Campaign {found.id} was abandoned, so there is nothing to undo."
                )
            target = Target(desk.source)
            if warnings := off_branch(desk, campaign):
                result["warnings"] = warnings
            plan_undo(desk.conn, campaign, desk.source, target, desk.changes)
            if not desk.changes.listed:
                raise BeadGrepError(
                    "conflict",
                    "The files already are as they were before the campaign.",
                    "There is nothing to undo.",
                )
            single = len({entry.commit for entry in journal.entries(desk.conn, campaign)}) == 1
            intent = Intent(
                "undo", f"Undo {found.id}", self.caller.user, single_commit=single, undoes=found.id
            )
            return result | self._outcome(desk.conn, vault, self._commit(desk, intent))

        return self._write(vault, work)

    def _open(self, file: str | Path) -> tuple["CampaignFile", list[Vault]]:
        from beadgrep_pg.replace.campaign_file import located, read_campaign
        from beadgrep_pg.replace.rules import rewriter

        self._require_operator()
        campaign = read_campaign(Path(file))
        with located(Path(file).name):
            check_request(campaign.max_replacements, campaign.message, None)
            targets = self._vaults(campaign.vaults, "writer")
        for number, rule in enumerate(campaign.rules, 1):
            with located(f"{Path(file).name}, rule {number}"), self.database.connection() as conn:
                rewriter(conn, rule)
        return campaign, targets

    def _run(
        self,
        campaign: "CampaignFile",
        vault: Vault,
        step: str,
        plan_id: str | None = None,
        on_diff: OnDiff | None = None,
    ) -> dict[str, Any]:
        """One vault's `plan`, `check` (a plan that must be fit to apply) or `apply`."""
        from beadgrep_pg.replace import journal, preview
        from beadgrep_pg.replace.apply import Intent
        from beadgrep_pg.replace.campaign_file import located
        from beadgrep_pg.replace.target import Target

        def work(desk: Desk) -> dict[str, Any]:
            scope = self._desk_scope(desk, [Part(vault)], campaign.scope)
            request = request_digest(scope, campaign.rules, campaign.name)
            for done in journal.select(
                desk.conn, "vault = %s AND request = %s AND state = 'applied'", vault.id, request
            ):
                if not done.undone_by:
                    first: dict[str, Any] = journal.detail(desk.conn, done, "reply")
                    first |= {"campaign_id": done.id, "already_applied": True}
                    return first | {"warnings": off_branch(desk, done)}
            plan, own_id = self._plan(desk, scope, campaign.rules, request)
            result: dict[str, Any] = {
                "vault": vault.name,
                "plan_id": own_id,
                "changed_docs": len(plan.changes.listed),
                "rules": [
                    preview.counted(rule, tally)
                    for rule, tally in zip(campaign.rules, plan.tallies, strict=True)
                ],
                "warnings": skipped_files(desk.conn, scope, True)
                + preview.warnings(
                    desk.source, plan, campaign.rules, campaign.max_replacements, step == "plan"
                ),
                "campaign_id": None,
            }
            if step == "plan":
                return result | preview.described(vault.name, plan, str, on_diff)
            check_budget(plan.matched, campaign.max_replacements)
            if step == "apply" and own_id != plan_id:
                raise plan_changed()
            if not plan.changes.listed:
                return result
            if step == "check":
                Target(desk.source).writes(plan.changes)
                return result
            rules = [rule.described() for rule in campaign.rules]
            intent = Intent(
                "campaign",
                campaign.name,
                self.caller.user,
                campaign.message,
                campaign.single_commit,
                rules,
                result,
                request,
                own_id,
            )
            return result | self._outcome(desk.conn, vault, self._commit(desk, intent))

        with located(vault.name):
            return self._write(vault, work, dry_run=step != "apply")

    def _journalled(self, name: str | None = None, need: Role = "writer") -> list[Vault]:
        return self._vaults([name], need) if name else self._vaults((), need) + self._automatic()

    def _journal(
        self, among: Sequence[Vault], where: str, limit: int
    ) -> list[tuple[Vault, "Campaign"]]:
        from beadgrep_pg.replace import journal

        by_id = {vault.id: vault for vault in among}
        for vault in among:
            if vault.unsettled:
                with suppress(SourceError):
                    self._fresh(vault)
        tests = [f"vault = ANY({integers(by_id)})"]
        if self.caller.is_narrowed and among:
            # A narrowed token sees a campaign only if it could have made all of it.
            files = "SELECT FROM campaign_files f WHERE f.vault = c.vault AND f.campaign = c.id"
            each = (
                f"vault = {v.id} AND NOT EXISTS ({files} AND NOT ({allowed(Part(v), self.caller)}))"
                for v in among
            )
            tests = [f"new_head IS NOT NULL AND ({' OR '.join(each)})"]
        with self.database.connection() as conn:
            return [
                (by_id[c.vault], c)
                for c in journal.select(conn, " AND ".join([where, *tests]), limit=limit)
            ]

    def _find(self, campaign_id: str) -> tuple[Vault, "Campaign"]:
        where = f"id = {literal(require_text('campaign id', campaign_id))}"
        for vault, campaign in self._journal(self._journalled(need="reader"), where, 1):
            self._require(vault, "writer")
            return vault, campaign
        raise BeadGrepError(
            "not_found",
            f"There is no campaign {campaign_id[:40]!r}.",
            "List the campaigns to see their ids.",
        )


def _row(vault: Vault, campaign: "Campaign") -> dict[str, Any]:
    fields = (
        "kind",
        "name",
        "author",
        "state",
        "documents",
        "old_head",
        "new_head",
        "undoes",
        "undone_by",
    )
    return {
        "id": campaign.id,
        "vault": vault.name,
        "created_at": campaign.created_at.astimezone(UTC).isoformat(timespec="milliseconds"),
        "user": campaign.user_name,
    } | {f: getattr(campaign, f) for f in fields}


def _summary(campaign: "CampaignFile", results: list[dict[str, Any]]) -> dict[str, Any]:
    idle = [
        {"rule": number + 1, "label": rule.label}
        for number, rule in enumerate(campaign.rules)
        if not any(result["rules"][number]["matches"] for result in results)
    ]
    idle_rows = [
        {"rule": number + 1, "rows": sorted(rows)}
        for number in range(len(campaign.rules))
        if (rows := set.intersection(*(set(r["rules"][number]["unmatched_rows"]) for r in results)))
    ]
    plan_id = digest(*(result["plan_id"] for result in results))
    return {
        "name": campaign.name,
        "plan_id": plan_id,
        "vaults": results,
        "unmatched_rules": idle,
        "unmatched_rows": idle_rows,
    }
