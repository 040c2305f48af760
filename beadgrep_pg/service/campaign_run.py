"""A campaign's rules at work in one vault: replay, plan and commit."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from itertools import chain

from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.notice_codes import NoticeCode, Reason
from beadgrep_pg.notices import Notice, Wording
from beadgrep_pg.options.declare import declared, words
from beadgrep_pg.options.where import Where
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.checks import cautions, validity
from beadgrep_pg.replace.destinations.destination import Intent
from beadgrep_pg.replace.destinations.proposals import branch_tip
from beadgrep_pg.replace.git.target import refusal, repository_of
from beadgrep_pg.replace.planning import link_updates, preview
from beadgrep_pg.replace.planning.plan import Changes, Plan, make_plan
from beadgrep_pg.replace.planning.preview import OnDiff
from beadgrep_pg.replace.rules import CampaignSpec
from beadgrep_pg.replies import Planned, Replacement, Written
from beadgrep_pg.search.results import advice
from beadgrep_pg.search.results.reply import MAX_LIST_BYTES, cut, within_bytes
from beadgrep_pg.search.scope import conditions
from beadgrep_pg.search.scope.bead_places import with_bead
from beadgrep_pg.search.scope.parts import Part, Scope
from beadgrep_pg.service.write_session import WriteSession
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.uri import clean_path, make_uri

_MAX_PAGE_BYTES = 8 * 2**20


class CampaignRun:
    def __init__(
        self, session: WriteSession, parts: Sequence[Part], campaign: CampaignSpec
    ) -> None:
        self._session = session
        self._campaign = campaign
        held = [part._replace(vault=session.vault) for part in parts]
        self.scope = with_bead(session.conn, Scope(held, session.caller, campaign.where))
        self.shown: Callable[[str], str] = parts[0].shown if len(parts) == 1 else str
        self._request = _request(self.scope, campaign)
        self.earlier = journal.made_for(session.conn, session.vault.id, self._request, "applied")
        """The times that the same rules were applied to the same scope, newest first."""

    def check_budget(self, documents: int) -> None:
        most = self._campaign.writing.max_replacements
        if documents > most:
            raise BeadGrepError(
                "bulk_too_large",
                Wording(
                    "{documents} documents match, and {option:max_replacements} is {most}. "
                    "Nothing was written.",
                    documents=documents,
                    most=most,
                ),
                Wording(
                    "Preview it, then raise {option:max_replacements} to {documents}, "
                    "or narrow the scope.",
                    documents=documents,
                ),
                {"total_docs": documents, "max_replacements": most, "writes_applied": 0},
            )

    def repeated(self) -> journal.CampaignRecord | None:
        """The campaign that this very plan has already become."""
        session, writing = self._session, self._campaign.writing
        if writing.dry_run or not writing.plan_id:
            return None
        for done in self.earlier:
            if done.plan_id == writing.plan_id:
                return done
        for done in journal.made_for(session.conn, session.vault.id, self._request, "proposed"):
            if (done.plan_id, done.branch) == (writing.plan_id, writing.branch):
                excluded = journal.stored_reply(session.conn, done).get("excluded_hits", ())
                tip = branch_tip(session.vault, repository_of(session.source), done.ref)
                if set(excluded) == set(words(writing.exclude_hits)) and tip == done.new_head:
                    return done
        return None

    def plan(self, *, knows_all: bool = True) -> tuple[Plan, str, list[str]]:
        """The plan, its id and its warnings. Unless it is a dry run, it must be in budget.

        `knows_all` says that every excluded hit must be this vault's.
        """
        session, rules, writing = self._session, self._campaign.rules, self._campaign.writing
        if writing.no_commit:
            session.caller.must("names_paths")
        unwanted = set(words(writing.exclude_hits))
        plan, plan_id = self._made(
            session.changes, unwanted if unwanted or writing.dry_run else None
        )
        if knows_all:
            require_hits(unwanted, plan.excluded)
        session.guard_guide(plan.paths)
        if not writing.dry_run:
            self.check_budget(plan.matched)
        if plan.excluded and writing.plan_id not in (None, "", plan_id):
            # Hits are chosen from a preview that has them all.
            with closing(Changes()) as whole:
                plan_id = self._made(whole, None)[1]
        require_plan(writing.plan_id, plan_id)
        warnings = validity.check(session.changes, writing, self.shown) + plan.broken_links
        if writing.dry_run:
            warnings += cautions.literal_escapes(rules)
            warnings += cautions.articles(session.changes, self.shown)
        if writing.dry_run and self._campaign.name:  # A replace has its search's hint.
            warnings += cautions.backspaces(rules)
            warnings += cautions.wrapped_hits(session.conn, self.scope, rules)
        warnings += preview.warnings(session.source, plan, rules, writing)
        if tested := next((rule.match for rule in rules if rule.match.where), None):
            warnings += conditions.unreadable(session.conn, self.scope, tested)
        for rule in rules:
            texts = (rule.replace, *chain.from_iterable(rule.table))
            if named := advice.encodings(session.conn, self.scope, rule.match, *texts):
                return plan, plan_id, named + warnings
        return plan, plan_id, warnings

    def _made(self, changes: Changes, unwanted: set[str] | None) -> tuple[Plan, str]:
        session, rules, progress = (
            self._session,
            self._campaign.rules,
            self._session.runtime.progress,
        )
        plan = make_plan(
            session.conn, self.scope, session.source, rules, changes, progress, unwanted
        )
        fix = self._campaign.writing.fix_anchors
        plan.broken_links = link_updates.follow(session.conn, self.scope, session.source, plan, fix)
        # After an undo the files are as they were, but the plan must not pass for the applied one.
        made = len(self.earlier), changes.digest.hexdigest(), plan.paths
        return plan, digest(self._request, *made)

    def described(
        self,
        plan: Plan,
        plan_id: str,
        on_diff: OnDiff | None,
        cursor: str | None = None,
        room: int | None = None,
    ) -> Planned:
        """One page of the preview."""
        session, start = self._session, 0
        if cursor:
            if not (found := re.fullmatch(r"([0-9a-f]{16})\.([0-9]{1,9})", cursor)):
                remedy = "Pass a preview's next_cursor unchanged, with the same arguments."
                raise invalid("The cursor is not one of a preview.", remedy)
            require_plan(found[1], plan_id)
            start = int(found[2])
        source, sees_host = session.source, session.caller.sees_host
        folder = source.root if sees_host and isinstance(source, Folder) else None
        room = min(room or MAX_LIST_BYTES, _MAX_PAGE_BYTES)
        planned = preview.described(
            session.vault.name, plan, self.shown, on_diff, folder=folder, start=start, room=room
        )
        if planned.get("diffs_truncated"):
            planned["next_cursor"] = f"{plan_id}.{start + len(planned['diffs'])}"
        return planned

    def commit(self, plan_id: str, reply: Mapping[str, object]) -> Written:
        """`reply` is kept, to answer a repeat of the request."""
        session, writing = self._session, self._campaign.writing
        if writing.dry_run or not session.changes.listed:
            return unwritten(not writing.dry_run)
        if writing.branch and session.caller.is_narrowed:
            for other in journal.proposed(session.conn, session.vault.id):
                if other.branch == writing.branch and not journal.visible(
                    session.conn, [session.vault], session.caller, 1, other.id
                ):
                    cause = f"A change outside the token's scope waits on {writing.branch}."
                    raise refusal(cause, "Choose another name for the branch.")
        intent = Intent(
            kind=self._request.kind,
            name=self._request.name,
            user=session.caller.user,
            message=writing.message or None,
            single_commit=writing.single_commit,
            rules=self._request.rules,
            reply=reply,
            scope_digest=self._request.scope_digest,
            plan_id=plan_id,
            branch=writing.branch,
            no_commit=writing.no_commit,
        )
        return outcome(session.conn, session.vault, session.commit(intent), self.shown)


def unwritten(is_complete: bool) -> Written:
    return {
        "replaced_docs": 0,
        "replacement_complete": is_complete,
        "campaign_id": None,
        "replacements": [],
    }


def outcome(
    conn: Connection,
    vault: Vault,
    campaign: journal.CampaignRecord,
    shown: Callable[[str], str] = str,
    start: int = 0,
) -> Written:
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
    said: Written = {
        "replaced_docs": len(listed),
        "replacement_complete": not campaign.left_alone,
        "campaign_id": campaign.id,
        "replacements": some,
    }
    if campaign.left_alone:
        said["left_alone"] = list(map(shown, campaign.left_alone))
        said["left_alone_because"] = "head_switched" if campaign.head_switched else "edited"
    if campaign.branch:
        said["branch"] = campaign.branch
    if campaign.remote_said:
        said["remote_said"] = campaign.remote_said
    if (end := start + len(some)) >= len(listed):
        return said
    hint = Notice(
        NoticeCode.REPLACEMENTS_CUT,
        "The list of replacements is cut. For the rest, see the campaign's page, or "
        "GET /api/v1/campaigns/{campaign_id}?start={start}.",
        campaign_id=campaign.id,
        start=end,
    )
    return {**said, **cut(["resource_limit"], len(some), hint)}


def require_plan(wanted: str | None, made: str) -> None:
    if wanted and wanted != made:
        raise BeadGrepError(
            "conflict",
            "The matching documents, or the request, have changed since the preview. Nothing "
            "was written.",
            "Preview again, and apply the new plan.",
            reason=Reason.PLAN_CHANGED,
        )


def require_hits(wanted: Iterable[str], found: Iterable[str]) -> None:
    if unknown := sorted(set(wanted) - set(found)):
        named = ", ".join(repr(name[:40]) for name in unknown[:5])
        raise BeadGrepError(
            "conflict",
            f"No match has the id {named}: an id holds only while its document is unchanged. "
            f"Nothing was written.",
            "Preview again, and leave the matches out by their new ids.",
            {"hits": unknown[:1000]},
            Reason.UNKNOWN_HITS,
        )


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


def _request(scope: Scope, campaign: CampaignSpec) -> journal.Request:
    # The vault, the paths and the bead count by what they name, and not by their spelling.
    places = [(part.vault.key, part.root, part.file) for part in scope.parts]
    named = ("vault", "paths", "commons", "collection", "bead")
    filters = scope.where.digest(each.name for each in declared(Where) if each.name not in named)
    collection = clean_path(scope.where.collection or "")
    narrowing = scope.caller.collection, scope.caller.bead
    return journal.Request(
        kind="campaign" if campaign.name else "replace",
        name=campaign.name or f"Replace {campaign.rules[0].label}",
        rules=[rule.described() for rule in campaign.rules],
        scope_digest=digest(places, collection, scope.bead, filters, narrowing),
    )
