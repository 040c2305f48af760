"""Planning, checking and applying a campaign file, vault by vault."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import islice, product, starmap
from pathlib import Path
from typing import Any

from beadgrep_pg.access.caller import Caller, Role
from beadgrep_pg.deadline import Deadline, exempt
from beadgrep_pg.errors import BeadGrepError, invalid, located
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, joined
from beadgrep_pg.options.declare import words
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.planning import preview
from beadgrep_pg.replace.planning.preview import OnDiff
from beadgrep_pg.replace.rules import CampaignSpec
from beadgrep_pg.replies import CampaignPlan, Planned, VaultPlan
from beadgrep_pg.search.results import advice
from beadgrep_pg.search.scope.parts import Part
from beadgrep_pg.service.campaign_checks import CampaignCheck
from beadgrep_pg.service.campaign_run import (
    CampaignRun,
    digest,
    require_hits,
    require_plan,
)
from beadgrep_pg.service.linked_vaults import linked_vault
from beadgrep_pg.service.outcomes import unwritten
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.write_session import WriteSession, in_write_session

# How many combinations of the vaults' plan ids are tried against the id that was given.
_MAX_ID_COMBINATIONS = 2**16
_PREVIEW_CUT = Notice(
    NoticeCode.PREVIEW_CUT, "The plan is whole, and `on_diff` takes all of its diffs and hits."
)


class CampaignFiles:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller

    def plan(self, file: Path, on_diff: OnDiff | None, options: Mapping[str, Any]) -> CampaignPlan:
        campaign = self._read(file, options)
        targets = self._targets(campaign, file.name, "writer")
        results = [self._run(campaign, part, on_diff, dry_run=True) for part in targets]
        return _summary(campaign, results)

    def check(
        self, file: Path, paths: Sequence[str], is_staged: bool, on_diff: OnDiff | None
    ) -> CampaignPlan:
        campaign = self._read(file, {"exclude_hits": None})
        if not (paths or is_staged):
            return self._check_vaults(campaign, file.name, on_diff)
        check = CampaignCheck(self._runtime, self._caller, campaign, on_diff)
        with self._deadline():
            return _summary(campaign, [check.of_files(paths, is_staged)])

    def check_text(self, name: str, text: str, tables: Mapping[str, str]) -> CampaignPlan:
        from beadgrep_pg.replace.campaign_file import CampaignText, read_campaign

        with self._runtime.connection() as conn:
            campaign = read_campaign(conn, CampaignText.sent(name, text, tables))
        if not campaign.where.vault:
            raise invalid(
                f"{name}: It names no vault.", 'Add vaults = ["NAME"] above the first rule.'
            )
        campaign = replace(campaign, writing=replace(campaign.writing, exclude_hits=None))
        return self._check_vaults(campaign, name, lambda _: None)

    def _check_vaults(
        self, campaign: CampaignSpec, name: str, on_diff: OnDiff | None
    ) -> CampaignPlan:
        check = CampaignCheck(self._runtime, self._caller, campaign, on_diff and exempt()(on_diff))
        results = []
        for part in self._targets(campaign, name, "reader"):
            with located(part.vault.name), self._deadline():
                results.append(check.of_vault(part))
        if all(map(_has_empty_scope, results)):
            cause = f"{name}: No document is in scope, so the check could never fail."
            raise invalid(cause, "Mend its vaults, collection or globs.")
        return _summary(campaign, results)

    def apply(
        self, file: Path, plan_id: str | None, again: bool, options: Mapping[str, Any]
    ) -> CampaignPlan:
        # With a plan's id, someone has seen what it does to URLs.
        campaign = self._read(file, {**options, "prose_defaults": not plan_id})
        targets = self._targets(campaign, file.name, "writer")
        # Check every vault before writing to any, so that most refusals come with nothing done.
        checked = [self._run(campaign, part, again=again) for part in targets]
        current_id = _summary(campaign, checked)["plan_id"]
        if plan_id and plan_id != current_id:
            # The id is a digest of one id for each vault, and a vault may have gone by several.
            ids_by_vault = [
                self._acceptable_ids(campaign, part, planned)
                for part, planned in zip(targets, checked, strict=True)
            ]
            acceptable = starmap(digest, product(*ids_by_vault))
            if plan_id not in islice(acceptable, _MAX_ID_COMBINATIONS):
                require_plan(plan_id, current_id)
        done: list[VaultPlan] = []
        for part, planned in zip(targets, checked, strict=True):
            try:
                done.append(self._run(campaign, part, plan_id=planned["plan_id"], again=again))
            except BeadGrepError as error:
                if ids := " ".join(filter(None, (result["campaign_id"] for result in done))):
                    more = (
                        "Earlier vaults are done: run it again to go on, or "
                        f"`bead-vault undo {ids}`."
                    )
                    error.hint = joined([error.hint, more]) if error.hint else more
                raise
        return _summary(campaign, done)

    def _read(self, file: Path, options: Mapping[str, Any]) -> CampaignSpec:
        """`options` override the file's `Writing` keys."""
        # It imports pydantic.
        from beadgrep_pg.replace.campaign_file import CampaignText, read_campaign

        self._caller.must("names_paths")
        with self._runtime.connection() as conn:
            campaign = read_campaign(conn, CampaignText.at(file))
        # These two exclude each other, so giving either clears the file's choice of the other.
        if options.get("branch") or options.get("no_commit"):
            options = {"branch": None, "no_commit": False, **options}
        if more := words(options.get("exclude_hits")):
            options = {**options, "exclude_hits": words(campaign.writing.exclude_hits) + more}
        return replace(campaign, writing=replace(campaign.writing, **options))

    def _targets(self, campaign: CampaignSpec, file_name: str, need: Role) -> list[Part]:
        """The vaults that it names, or else the working folder."""
        with located(file_name):
            if names := words(campaign.where.vault):
                return list(map(Part, self._runtime.vaults(self._caller, names, need)))
            vault, inner = linked_vault(self._runtime, self._caller, None, ".")
            return [Part(vault, inner, named=0)]

    def _deadline(self) -> AbstractContextManager[object]:
        """Each vault has a deadline of its own, but a call over the network has one in all."""
        if not self._caller.names_paths:
            return nullcontext()
        return Deadline(self._runtime.settings.timeout).enforced()

    def _acceptable_ids(self, campaign: CampaignSpec, part: Part, checked: VaultPlan) -> list[str]:
        """The ids that an earlier preview may have given this vault's part of the same plan."""
        ids = [checked["plan_id"]]
        if checked.get("excluded_hits"):  # Hits are chosen from a plan that has them all.
            whole = replace(campaign, writing=replace(campaign.writing, exclude_hits=None))
            ids.append(self._run(whole, part, lambda _: None, dry_run=True)["plan_id"])
        if checked.get("already_applied"):  # A plan made since then counts today's matches.
            ids.append(self._run(campaign, part, lambda _: None, dry_run=True)["plan_id"])
        return list(dict.fromkeys(ids))

    def _run(
        self,
        campaign: CampaignSpec,
        part: Part,
        on_diff: OnDiff | None = None,
        *,
        dry_run: bool = False,
        plan_id: str | None = None,
        again: bool = False,
    ) -> VaultPlan:
        """Run the campaign in one vault: preview it with `dry_run`, write it with a `plan_id`,
        and with neither, check that it could be written."""
        writing = replace(campaign.writing, dry_run=dry_run, plan_id=plan_id)
        # A slow reader of the diffs does not use up the deadline.
        on_diff = on_diff and exempt()(on_diff)
        work = partial(_in_vault, replace(campaign, writing=writing), part, on_diff, again)
        with located(part.vault.name), self._deadline():
            return in_write_session(
                self._runtime, self._caller, part.vault, work, dry_run=not plan_id
            )


def _in_vault(
    campaign: CampaignSpec, part: Part, on_diff: OnDiff | None, again: bool, session: WriteSession
) -> VaultPlan:
    run = CampaignRun(session, [part], campaign)
    writing = campaign.writing
    applied = None if again else next((each for each in run.earlier if not each.undone_by), None)
    stored: Any = journal.stored_reply(session.conn, applied) if applied else {}
    if applied and not writing.dry_run:
        return _already_applied(session, applied, stored)

    # Moves that were made have no files any more, and only the rules can match again.
    is_moved = any(not each.undone_by for each in run.earlier)
    reviewed = run.plan(has_all_exclusions=False, with_moves=not is_moved)
    plan, plan_id, warnings = reviewed.plan, reviewed.id, reviewed.review.warnings
    if not (plan.matched or advice.has_files(session.conn, run.scope)):
        warnings.append(advice.EMPTY_SCOPE)
    planned: Planned = {
        "changed_docs": len(session.changes.listed),
        **run.described(reviewed, on_diff),
    }
    planned.pop("dry_run", None)
    if planned.pop("next_cursor", None):  # A campaign file's preview takes no cursor.
        planned["hint"] = _PREVIEW_CUT
    if excluded := plan.excluded + stored.get("excluded_hits", []):
        planned["excluded_hits"] = sorted(set(excluded))
    result: VaultPlan = {
        "vault": session.vault.name,
        "plan_id": plan_id,
        "rules": list(map(preview.counted, campaign.rules, plan.tallies)),
        "warnings": advice.skipped_files(session.conn, run.scope, True) + warnings,
        **unwritten(is_complete=not writing.dry_run),
        **planned,
    }
    if applied:
        result["warnings"] += session.off_branch(applied)
        if lapsed := set(excluded) - set(plan.excluded):
            result["warnings"].append(_exclusions_lapsed(len(lapsed)))
        return {**result, "campaign_id": applied.id, "already_applied": True}
    if writing.plan_id:
        return {**result, **run.commit(plan_id, result)}
    if not writing.dry_run:
        session.require_writable()
        preview.require_destination(session.source, session.changes, writing)
    return result


def _already_applied(
    session: WriteSession, applied: journal.CampaignRecord, stored: Any
) -> VaultPlan:
    """The reply for a vault that has the campaign: the counts of that time, and no new write."""
    result: VaultPlan = unwritten(is_complete=True) | stored
    result["campaign_id"] = applied.id
    result["warnings"] = session.off_branch(applied)
    result["already_applied"] = True
    if applied.left_alone:
        result["replacement_complete"] = False
        result["left_alone"] = applied.left_alone
        result["left_alone_because"] = applied.left_alone_because
    return result


def _exclusions_lapsed(count: int) -> Notice:
    return Notice(
        NoticeCode.EXCLUSIONS_LAPSED,
        "The files of {count} excluded hits have changed, so those have new ids and are in this "
        "plan. Update {option:exclude_hits} before you apply it again.",
        count=count,
    )


def _has_empty_scope(result: VaultPlan) -> bool:
    notices = (warning for warning in result["warnings"] if isinstance(warning, Notice))
    return any(notice.code == NoticeCode.EMPTY_SCOPE for notice in notices)


def _summary(campaign: CampaignSpec, results: list[VaultPlan]) -> CampaignPlan:
    excluded = (name for result in results for name in result.get("excluded_hits", ()))
    require_hits(words(campaign.writing.exclude_hits), excluded)
    summary: CampaignPlan = {
        "name": campaign.name,
        "plan_id": digest(*(result["plan_id"] for result in results)),
        "vaults": results,
        "unmatched_rules": [],
        "unmatched_rows": [],
    }
    for number, rule in enumerate(campaign.rules, 1):
        counts = [result["rules"][number - 1] for result in results]
        if not any(count["matches"] for count in counts):
            summary["unmatched_rules"].append({"rule": number, "label": rule.label})
        if rows := set.intersection(*(set(count["unmatched_rows"]) for count in counts)):
            summary["unmatched_rows"].append({"rule": number, "rows": sorted(rows)})
    return summary
