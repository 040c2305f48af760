"""A campaign's rules at work in one vault: replay, plan and commit."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from itertools import chain

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.options.declare import declared, words
from beadgrep_pg.options.where import Where
from beadgrep_pg.replace import journal, preview
from beadgrep_pg.replace.destination import Intent
from beadgrep_pg.replace.plan import Plan, make_plan
from beadgrep_pg.replace.rules import Rules
from beadgrep_pg.replies import Outcome, Replacement
from beadgrep_pg.search import advice
from beadgrep_pg.search.places import with_bead
from beadgrep_pg.search.reply import cut, within_bytes
from beadgrep_pg.search.scope import Part, Scope
from beadgrep_pg.service.desk import Desk
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.uri import clean_path, make_uri


class Rewrite:
    def __init__(self, desk: Desk, parts: Sequence[Part], campaign: Rules) -> None:
        self._desk = desk
        self._campaign = campaign
        held = [part._replace(vault=desk.vault) for part in parts]
        self.scope = with_bead(desk.conn, Scope(held, desk.caller, campaign.where))
        self.shown: Callable[[str], str] = parts[0].shown if len(parts) == 1 else str
        self._request = _request_digest(self.scope, campaign)
        self.earlier = journal.applied(desk.conn, desk.vault.id, self._request)
        """The times that the same rules were applied to the same scope, newest first."""

    def check_budget(self, documents: int) -> None:
        most = self._campaign.writing.max_replacements
        if documents > most:
            raise BeadGrepError(
                "bulk_too_large",
                f"{documents} documents match, and max_replacements is {most}. "
                f"Nothing was written.",
                f"Preview it, then raise max_replacements (--max-replacements) to {documents}, "
                f"or narrow the scope.",
                {"total_docs": documents, "max_replacements": most, "writes_applied": 0},
            )

    def plan(self) -> tuple[Plan, str, list[str]]:
        """The plan, its id and its warnings. Unless it is a dry run, it must be in budget."""
        desk, rules, writing = self._desk, self._campaign.rules, self._campaign.writing
        progress = desk.runtime.progress
        plan = make_plan(desk.conn, self.scope, desk.source, rules, desk.changes, progress)
        desk.guard_guide(plan.paths)
        if not writing.dry_run:
            self.check_budget(plan.matched)
        # After an undo the files are as they were, but the plan must not pass for the applied one.
        made = len(self.earlier), desk.changes.digest.hexdigest(), plan.paths
        plan_id = digest(self._request, *made)
        require_plan(writing.plan_id, plan_id)
        warnings = preview.warnings(desk.source, plan, rules, writing)
        for rule in rules:
            texts = (rule.replace, *chain.from_iterable(rule.table))
            if named := advice.encodings(desk.conn, self.scope, rule.match, *texts):
                return plan, plan_id, named + warnings
        return plan, plan_id, warnings

    def commit(self, plan_id: str, reply: Mapping[str, object]) -> Outcome:
        """`reply` is kept, to answer a repeat of the request."""
        desk, campaign, writing = self._desk, self._campaign, self._campaign.writing
        if writing.dry_run or not desk.changes.listed:
            return unwritten(not writing.dry_run)
        intent = Intent(
            "campaign" if campaign.name else "replace",
            campaign.name or f"Replace {campaign.rules[0].label}",
            desk.caller.user,
            writing.message or None,
            writing.single_commit,
            [rule.described() for rule in campaign.rules],
            reply,
            self._request,
            plan_id,
        )
        return outcome(desk.conn, desk.vault, desk.commit(intent), self.shown)


def unwritten(is_complete: bool) -> Outcome:
    return {
        "replaced_docs": 0,
        "replacement_complete": is_complete,
        "campaign_id": None,
        "replacements": [],
    }


def outcome(
    conn: Connection,
    vault: Vault,
    campaign: journal.Campaign,
    shown: Callable[[str], str] = str,
    start: int = 0,
) -> Outcome:
    """What a reply says of an applied campaign."""
    listed: list[Replacement] = [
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
    said: Outcome = {
        "replaced_docs": len(listed),
        "replacement_complete": not campaign.left_alone,
        "campaign_id": campaign.id,
        "replacements": some,
    }
    if campaign.left_alone:
        said["left_alone"] = list(map(shown, campaign.left_alone))
    if (end := start + len(some)) >= len(listed):
        return said
    hint = (
        f"The list of replacements is cut. For the rest, see `bead-vault campaign show "
        f"{campaign.id}` or GET /api/v1/campaigns/{campaign.id}?start={end}."
    )
    return {**said, **cut(["resource_limit"], len(some), hint)}


def require_plan(wanted: str | None, made: str) -> None:
    if wanted and wanted != made:
        raise BeadGrepError(
            "conflict",
            "The matching documents, or the request, have changed since the preview. Nothing "
            "was written.",
            "Preview again, and apply the new plan.",
        )


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


def _request_digest(scope: Scope, campaign: Rules) -> str:
    """The same for the same rules on the same scope, whatever the files hold."""
    where, caller, chosen = scope.where, scope.caller, scope.where.chosen(Where)
    # The journal holds digests of this form, so a keyword option adds to it only when it is set.
    narrowing = (
        clean_path(where.collection or ""),
        words(where.glob),
        scope.bead,
        words(where.kind),
        where.include_text_files,
        *(
            (o.name, chosen[o.name])
            for o in declared(Where)
            if not o.is_positional and o.name in chosen
        ),
    )
    places = [(part.vault.key, part.root, part.file) for part in scope.parts]
    rules = [rule.described() for rule in campaign.rules]
    return digest(campaign.name, places, narrowing, caller.collection, caller.bead, rules)
