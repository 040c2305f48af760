"""Replace, campaign files, and the edit of one document."""

import hashlib
from dataclasses import replace
from functools import partial
from pathlib import Path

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
from beadgrep_pg.search import advice, reply, wrapped
from beadgrep_pg.search.documents import only_file
from beadgrep_pg.search.ignored import hidden_in
from beadgrep_pg.search.lines import Fetcher
from beadgrep_pg.search.run import Search
from beadgrep_pg.search.scope import Part, Scope
from beadgrep_pg.service.desk import Desk, at_desk
from beadgrep_pg.service.rewrite import Rewrite, digest, outcome, require_plan, unwritten
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.scoping import Scoping
from beadgrep_pg.sources.dotignore import IgnoreList
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.uri import join, make_uri, parse_uri


class Writer:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller
        self._scoping = Scoping(runtime, caller)

    def replace(self, query: Query, new: str, writing: Writing, on_diff: OnDiff | None) -> Replaced:
        chosen = query.chosen()
        for each in declared(Query):
            if not each.replaces and each.name in chosen:
                name = f"{each.name} ({each.flags[0]})" if each.flags else each.name
                raise invalid(f"A replace cannot be combined with {name}.", "Drop one of the two.")
        campaign = Rules("", query, (Rule(query, new, writing.preserve_case),), writing)
        parts = self._scoping.writable(query)
        work = partial(_replace, parts, query, campaign, on_diff)
        return at_desk(self._runtime, self._caller, parts[0].vault, work, writing.dry_run)

    def plan_campaign(self, file: Path, on_diff: OnDiff | None) -> CampaignPlan:
        campaign, targets = self._open(file)
        results = [self._run(campaign, vault, on_diff, dry_run=True) for vault in targets]
        return _summary(campaign, results)

    def apply_campaign(self, file: Path, plan_id: str | None) -> CampaignPlan:
        campaign, targets = self._open(file)
        checked = [self._run(campaign, vault) for vault in targets]
        require_plan(plan_id, _summary(campaign, checked)["plan_id"])
        done: list[VaultPlan] = []
        for vault, planned in zip(targets, checked, strict=True):
            try:
                done.append(self._run(campaign, vault, plan_id=planned["plan_id"]))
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

    def _open(self, file: Path) -> tuple[Rules, list[Vault]]:
        from beadgrep_pg.replace.campaign_file import read_campaign  # It imports pydantic.

        self._caller.must("names_paths")
        with self._runtime.connection() as conn:
            campaign = read_campaign(conn, file)
        with located(file.name):
            names = words(campaign.where.vault)
            return campaign, self._runtime.vaults(self._caller, names, "writer")

    def _run(
        self,
        campaign: Rules,
        vault: Vault,
        on_diff: OnDiff | None = None,
        *,
        dry_run: bool = False,
        plan_id: str | None = None,
    ) -> VaultPlan:
        """Only with a `plan_id` is anything written. Without, it checks that it could be."""
        writing = replace(campaign.writing, dry_run=dry_run, plan_id=plan_id)
        work = partial(_in_vault, replace(campaign, writing=writing), on_diff)
        with located(vault.name):
            return at_desk(self._runtime, self._caller, vault, work, not plan_id)


def _replace(
    parts: list[Part], query: Query, campaign: Rules, on_diff: OnDiff | None, desk: Desk
) -> Replaced:
    rewrite, writing = Rewrite(desk, parts, campaign), campaign.writing
    for done in rewrite.earlier:
        if done.plan_id == writing.plan_id and not writing.dry_run:
            first: Replaced = journal.detail(desk.conn, done, "reply")
            undone = f"This plan was applied, and then undone by {done.undone_by}."
            again = [f"{undone} Preview again to redo it."]
            if warnings := again if done.undone_by else desk.off_branch(done):
                first["warnings"] = warnings
            return {**first, **outcome(desk.conn, desk.vault, done, rewrite.shown)}
    with desk.limited():
        found = reply.hits(Search(desk.conn, rewrite.scope, query, desk.runtime.cancel))
        if not writing.dry_run:
            rewrite.check_budget(found["total_docs"])
        plan, plan_id, warnings = rewrite.plan()
    found.pop("next_cursor", None)
    if found["truncated"]:
        found["hint"] = "The list of hits is cut; the totals and the replace are not."
        if missed := found.get("phrase_matches"):
            found["hint"] += f" {wrapped.notice(missed)}"
    if writing.dry_run:
        warnings += _ignored_too(desk, rewrite.scope, plan.paths)
    if warnings := found.get("warnings", []) + warnings:
        found["warnings"] = list(dict.fromkeys(warnings))
    planned: Planned = {}
    if writing.dry_run:
        planned = preview.described(desk.vault.name, plan, rewrite.shown, on_diff)
        planned.update({"dry_run": True, "plan_id": plan_id})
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


def _in_vault(campaign: Rules, on_diff: OnDiff | None, desk: Desk) -> VaultPlan:
    rewrite = Rewrite(desk, [Part(desk.vault)], campaign)
    for done in rewrite.earlier:
        if not done.undone_by:
            first: VaultPlan = unwritten(True) | journal.detail(desk.conn, done, "reply")
            first.update({"campaign_id": done.id, "warnings": desk.off_branch(done)})
            return {**first, "already_applied": True}
    plan, plan_id, warnings = rewrite.plan()
    planned: Planned = {"changed_docs": len(desk.changes.listed)}
    if campaign.writing.dry_run:
        planned = preview.described(desk.vault.name, plan, str, on_diff)
    result: VaultPlan = {
        "vault": desk.vault.name,
        "plan_id": plan_id,
        "rules": list(map(preview.counted, campaign.rules, plan.tallies)),
        "warnings": advice.skipped_files(desk.conn, rewrite.scope, True) + warnings,
        **unwritten(not campaign.writing.dry_run),
        **planned,
    }
    if campaign.writing.plan_id:
        return {**result, **rewrite.commit(plan_id, result)}
    if desk.changes.listed and not campaign.writing.dry_run:
        Target(desk.source).writes(desk.changes)
    return result


def _summary(campaign: Rules, results: list[VaultPlan]) -> CampaignPlan:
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
