"""Replace, campaign files, and the edit of one document."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import islice, product, starmap
from pathlib import Path
from typing import Any

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import BeadGrepError, invalid, located, require_text
from beadgrep_pg.options.declare import declared, words
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.replace import journal, preview
from beadgrep_pg.replace.destination import Intent
from beadgrep_pg.replace.edit import edited
from beadgrep_pg.replace.plan import drafts, encoded
from beadgrep_pg.replace.preview import OnDiff
from beadgrep_pg.replace.rules import Rule, Rules
from beadgrep_pg.replace.target import Target, conflict, tree_entries
from beadgrep_pg.replies import CampaignPlan, Edited, Planned, Replaced, VaultPlan
from beadgrep_pg.search import advice, reply
from beadgrep_pg.search.documents import only_file
from beadgrep_pg.search.ignored import hidden_in
from beadgrep_pg.search.lines import Fetcher
from beadgrep_pg.search.run import Search
from beadgrep_pg.search.scope import Part, Scope
from beadgrep_pg.service.desk import Desk, at_desk
from beadgrep_pg.service.rewrite import (
    Rewrite,
    digest,
    outcome,
    require_hits,
    require_plan,
    unwritten,
)
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.scoping import Scoping
from beadgrep_pg.sources.dotignore import IgnoreList
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.uri import join, make_uri, parse_uri

_MAX_READINGS = 2**16


class Writer:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller
        self._scoping = Scoping(runtime, caller)

    def replace(self, query: Query, new: str, writing: Writing, on_diff: OnDiff | None) -> Replaced:
        chosen = query.chosen()
        for each in declared(Query):
            is_page = each.name == "cursor" and writing.dry_run
            if not (each.replaces or is_page) and each.name in chosen:
                name = f"{each.name} ({each.flags[0]})" if each.flags else each.name
                raise invalid(f"A replace cannot be combined with {name}.", "Drop one of the two.")
        campaign = Rules("", query, (Rule(query, new, writing.preserve_case),), writing)
        parts = self._scoping.writable(query)
        work = partial(_replace, parts, query, campaign, on_diff)
        return at_desk(self._runtime, self._caller, parts[0].vault, work, writing.dry_run)

    def plan_campaign(
        self, file: Path, on_diff: OnDiff | None, options: Mapping[str, Any]
    ) -> CampaignPlan:
        campaign, targets = self._open(file, options)
        results = [self._run(campaign, vault, on_diff, dry_run=True) for vault in targets]
        return _summary(campaign, results)

    def check_campaign(self, file: Path, on_diff: OnDiff | None) -> CampaignPlan:
        # A match that was once left out is still a match.
        return self.plan_campaign(file, on_diff, {"exclude_hits": None})

    def apply_campaign(
        self, file: Path, plan_id: str | None, again: bool, options: Mapping[str, Any]
    ) -> CampaignPlan:
        campaign, targets = self._open(file, options)
        checked = [self._run(campaign, vault, again=again) for vault in targets]
        made = _summary(campaign, checked)["plan_id"]
        if plan_id and plan_id != made:
            known = [self._ids(campaign, *pair) for pair in zip(targets, checked, strict=True)]
            if plan_id not in islice(starmap(digest, product(*known)), _MAX_READINGS):
                require_plan(plan_id, made)
        done: list[VaultPlan] = []
        for vault, planned in zip(targets, checked, strict=True):
            try:
                done.append(self._run(campaign, vault, plan_id=planned["plan_id"], again=again))
            except BeadGrepError as error:
                if ids := " ".join(filter(None, (result["campaign_id"] for result in done))):
                    more = f"run it again to go on, or `bead-vault undo {ids}`."
                    error.hint = f"{error.hint or ''} Earlier vaults are done: {more}"
                raise
        return _summary(campaign, done)

    def edit(
        self,
        uri: str,
        passage: tuple[str, str, bool],
        writing: Writing,
        base_commit: str | None,
        content_hash: str | None,
    ) -> Edited:
        old, new = require_text("old_string", passage[0]), require_text("new_string", passage[1])
        name, path, _ = parse_uri(uri)
        [vault] = self._runtime.vaults(self._caller, [name], "writer")

        def work(desk: Desk) -> Edited:
            scope = Scope([Part(desk.vault, file=path)], self._caller)
            file = only_file(desk.conn, scope)
            [draft] = drafts(Fetcher(desk.conn, scope), desk.source, [file])
            target = Target(desk.source)
            is_stale = content_hash not in (None, draft.blob.content_hash)
            if base_commit:
                base = str(self._scoping.commit_named(desk.vault, base_commit).state())
                own = [join(target.prefix, path)]
                then, now = (tree_entries(target.git, at, own) for at in (base, target.head))
                is_stale |= then != now
            if is_stale:
                raise conflict("The file has changed since it was read", [path], "Read it again.")
            text = edited(draft.text, old, new, passage[2])
            data = encoded(path, draft.decoded, text, draft.data)
            result: Edited = {
                "uri": make_uri(name, path, file.is_document),
                "commit_hash": target.head,
                "previous_commit": target.head,
                "content_hash": hashlib.sha256(data).hexdigest(),
            }
            if data != draft.data:
                desk.changes.add(path, file.is_document, draft.blob.title, draft.data, data)
                rules, message = [{"old_string": old, "new_string": new}], writing.message
                intent = Intent("edit", "Edit", desk.caller.user, message or f"Edit {path}")
                done = desk.commit(replace(intent, rules=rules))
                result.update({"commit_hash": done.new_head, "campaign_id": done.id})
                if done.left_alone:
                    result["left_alone"] = done.left_alone
            return result

        return at_desk(self._runtime, self._caller, vault, work, False)

    def _open(self, file: Path, options: Mapping[str, Any]) -> tuple[Rules, list[Vault]]:
        """`options` are those of `Writing`, and take the place of the file's."""
        from beadgrep_pg.replace.campaign_file import read_campaign  # It imports pydantic.

        self._caller.must("names_paths")
        with self._runtime.connection() as conn:
            campaign = read_campaign(conn, file)
        if options.get("branch") or options.get("no_commit"):
            options = {"branch": None, "no_commit": False, **options}
        if more := words(options.get("exclude_hits")):
            options = {**options, "exclude_hits": words(campaign.writing.exclude_hits) + more}
        campaign = replace(campaign, writing=replace(campaign.writing, **options))
        with located(file.name):
            names = words(campaign.where.vault)
            return campaign, self._runtime.vaults(self._caller, names, "writer")

    def _ids(self, campaign: Rules, vault: Vault, checked: VaultPlan) -> list[str]:
        """The ids by which a plan may have known this vault's part."""
        ids = [checked["plan_id"]]
        if checked.get("excluded_hits"):  # Hits are chosen from a plan that has them all.
            whole = replace(campaign, writing=replace(campaign.writing, exclude_hits=None))
            ids.append(self._run(whole, vault, lambda _: None, dry_run=True)["plan_id"])
        if checked.get("already_applied"):  # A plan made since then counts today's matches.
            ids.append(self._run(campaign, vault, lambda _: None, dry_run=True)["plan_id"])
        return list(dict.fromkeys(ids))

    def _run(
        self,
        campaign: Rules,
        vault: Vault,
        on_diff: OnDiff | None = None,
        *,
        dry_run: bool = False,
        plan_id: str | None = None,
        again: bool = False,
    ) -> VaultPlan:
        """Only with a `plan_id` is anything written. Without, it checks that it could be."""
        writing = replace(campaign.writing, dry_run=dry_run, plan_id=plan_id)
        work = partial(_in_vault, replace(campaign, writing=writing), on_diff, again)
        with located(vault.name):
            return at_desk(self._runtime, self._caller, vault, work, not plan_id)


def _replace(
    parts: list[Part], query: Query, campaign: Rules, on_diff: OnDiff | None, desk: Desk
) -> Replaced:
    rewrite, writing = Rewrite(desk, parts, campaign), campaign.writing
    if done := rewrite.repeated():
        first: Replaced = journal.detail(desk.conn, done, "reply")
        undone = f"This plan was applied, and then undone by {done.undone_by}."
        again = [f"{undone} Nothing was written: preview again to redo it."]
        warnings = again if done.undone_by else desk.off_branch(done)
        if set(first.get("excluded_hits", ())) != set(words(writing.exclude_hits)):
            warnings.append("This plan was applied with other hits left out. Nothing was written.")
        if warnings:
            first["warnings"] = warnings
        return {**first, **outcome(desk.conn, desk.vault, done, rewrite.shown)}
    cursor, query = query.cursor, replace(query, cursor=None)
    with desk.limited():
        search = Search(desk.conn, rewrite.scope, query, desk.runtime.cancel)
        search.is_preview = True
        found = reply.hits(search)
        if not (writing.dry_run or writing.exclude_hits):
            rewrite.check_budget(found["total_docs"])
        plan, plan_id, warnings = rewrite.plan()
    found.pop("next_cursor", None)
    if found["truncated"]:
        found["hint"] = "The list of hits is cut; the totals and the replace are not."
        found["hint"] += search.phrase_hint and f" {search.phrase_hint}"
    if writing.dry_run:
        warnings += _ignored_too(desk, rewrite.scope, plan.paths)
    if warnings := found.get("warnings", []) + warnings:
        found["warnings"] = list(dict.fromkeys(warnings))
    planned: Planned = {}
    if writing.dry_run:
        planned = rewrite.described(plan, plan_id, on_diff, cursor, query.max_chars)
        planned.update({"dry_run": True, "plan_id": plan_id})
    if plan.excluded:
        planned["excluded_hits"] = plan.excluded
    result: Replaced = {
        **found,
        "replace": campaign.rules[0].replace,
        "max_replacements": writing.max_replacements,
        "unchanged_docs": plan.matched - len(desk.changes.listed),
        **unwritten(False),
        **planned,
    }
    return {**result, **rewrite.commit(plan_id, result)}


def _ignored_too(desk: Desk, scope: Scope, paths: list[str]) -> list[str]:
    home, hidden = desk.runtime.settings.home, set[str]()
    for part in (part for part in scope.parts if part.named is not None and not part.file):
        ignores = IgnoreList(home, part.vault.source).read(part.root)
        hidden.update(hidden_in(desk.conn, part._replace(ignores=ignores)))
    folders = tuple(path for path in hidden if path.endswith("/"))
    if named := [path for path in paths if path in hidden or path.startswith(folders)]:
        return [
            f".ignore and .rgignore do not bind a replace. They hide {len(named)} of its files "
            f"from a search, such as {named[0]}: a glob can leave those out."
        ]
    return []


def _in_vault(campaign: Rules, on_diff: OnDiff | None, again: bool, desk: Desk) -> VaultPlan:
    rewrite, writing = Rewrite(desk, [Part(desk.vault)], campaign), campaign.writing
    done = None if again else next((each for each in rewrite.earlier if not each.undone_by), None)
    kept: Any = journal.detail(desk.conn, done, "reply") if done else {}
    first: VaultPlan = unwritten(True) | kept
    if done and not writing.dry_run:
        first.update({"campaign_id": done.id, "warnings": desk.off_branch(done)})
        return {**first, "already_applied": True}
    plan, plan_id, warnings = rewrite.plan(knows_all=False)
    planned: Planned = {"changed_docs": len(desk.changes.listed)}
    if writing.dry_run:
        planned = rewrite.described(plan, plan_id, on_diff)
        if planned.pop("next_cursor", None):
            planned["hint"] = "The plan is whole, and `on_diff` takes all of its diffs and hits."
    if excluded := plan.excluded + first.get("excluded_hits", []):
        planned["excluded_hits"] = sorted(set(excluded))
    result: VaultPlan = {
        "vault": desk.vault.name,
        "plan_id": plan_id,
        "rules": list(map(preview.counted, campaign.rules, plan.tallies)),
        "warnings": advice.skipped_files(desk.conn, rewrite.scope, True) + warnings,
        **unwritten(not writing.dry_run),
        **planned,
    }
    if done:
        result["warnings"] += desk.off_branch(done)
        if lapsed := set(excluded) - set(plan.excluded):
            result["warnings"].append(
                f"The files of {len(lapsed)} excluded hits have changed, so those have new ids "
                "and are in this plan. Update exclude_hits before you apply it again."
            )
        return {**result, "campaign_id": done.id, "already_applied": True}
    if writing.plan_id:
        return {**result, **rewrite.commit(plan_id, result)}
    if not writing.dry_run:
        preview.require_destination(desk.source, desk.changes, writing)
    return result


def _summary(campaign: Rules, results: list[VaultPlan]) -> CampaignPlan:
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
