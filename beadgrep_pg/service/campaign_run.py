"""Running a campaign in one vault: recognise a repeated request, plan, preview and commit."""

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
from beadgrep_pg.search.results.budget import MAX_LIST_BYTES, cut, within_bytes
from beadgrep_pg.search.scope import conditions
from beadgrep_pg.search.scope.parts import Part, Scope
from beadgrep_pg.service.write_scope import writable_scope
from beadgrep_pg.service.write_session import WriteSession
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.uri import clean_path, make_uri

_MAX_PAGE_BYTES = 8 * 2**20
_PREVIEW_CURSOR = re.compile(r"(?P<plan_id>[0-9a-f]{16})\.(?P<start>[0-9]{1,9})")


class CampaignRun:
    def __init__(
        self, session: WriteSession, parts: Sequence[Part], campaign: CampaignSpec
    ) -> None:
        self._session = session
        self._campaign = campaign
        # The session has synced the vault, so its row is newer than the one in `parts`.
        synced_parts = [part._replace(vault=session.vault) for part in parts]
        self.scope = writable_scope(session, synced_parts, campaign)
        self.shown: Callable[[str], str] = parts[0].shown if len(parts) == 1 else str
        """Turns a path in the vault into the path that a reply shows."""
        self._request = _request(self.scope, campaign)
        self.earlier = journal.made_for(session.conn, session.vault.id, self._request, "applied")
        """The times that the same rules were applied to the same scope, newest first."""

    def check_max_replacements(self, documents: int) -> None:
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
        """The campaign that applied or proposed this same plan, if the request is a repeat."""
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

    def plan(self, *, has_all_exclusions: bool = True) -> tuple[Plan, str, list[str]]:
        """The plan, its id and its warnings. Except in a preview, a failed check raises.

        With `has_all_exclusions`, each id in `exclude_hits` must be found in this vault. A campaign
        file's ids may be spread over several.
        """
        session, rules, writing = self._session, self._campaign.rules, self._campaign.writing
        if writing.no_commit:
            session.caller.must("names_paths")
        unwanted = set(words(writing.exclude_hits))
        needs_hit_ids = bool(unwanted) or writing.dry_run
        plan, plan_id = self._make_plan(session.changes, unwanted if needs_hit_ids else None)
        if has_all_exclusions:
            require_hits(unwanted, plan.excluded)
        session.guard_guide(plan.paths)
        if not writing.dry_run:
            self.check_max_replacements(plan.matched)
        if plan.excluded and writing.plan_id not in (None, "", plan_id):
            # The caller may have chosen the hits from a preview that excluded none. Compare their
            # id with that preview's.
            with closing(Changes()) as whole:
                plan_id = self._make_plan(whole, None)[1]
        require_plan(writing.plan_id, plan_id)
        warnings = validity.check(session.changes, writing, self.shown) + plan.broken_links
        if writing.dry_run:
            warnings += cautions.literal_escapes(rules)
            warnings += cautions.articles(session.changes, self.shown)
        if writing.dry_run and self._campaign.name:  # A replace gets these from its search.
            warnings += cautions.backspaces(rules)
            warnings += cautions.wrapped_hits(session.conn, self.scope, rules)
        warnings += preview.warnings(session.source, plan, rules, writing)
        warnings = self._encoding_warnings() + warnings
        if match := next((rule.match for rule in rules if rule.match.where), None):
            warnings += conditions.warnings(session.conn, self.scope, match)
        return plan, plan_id, warnings

    def _encoding_warnings(self) -> list[str]:
        """Of the files that are not UTF-8. They are named once, however many rules they concern."""
        for rule in self._campaign.rules:
            texts = (rule.replace, *chain.from_iterable(rule.table))
            if warnings := advice.encodings(self._session.conn, self.scope, rule.match, *texts):
                return warnings
        return []

    def _make_plan(self, changes: Changes, unwanted: set[str] | None) -> tuple[Plan, str]:
        session, campaign = self._session, self._campaign
        conn, source, progress = session.conn, session.source, session.runtime.progress
        plan = make_plan(conn, self.scope, source, campaign.rules, changes, progress, unwanted)
        fix_anchors = campaign.writing.fix_anchors
        plan.broken_links = link_updates.follow(conn, self.scope, source, plan, fix_anchors)
        # The id counts the earlier runs. After an undo the files are as they were, and the new plan
        # would otherwise be taken for a repeat of the one that was undone.
        plan_id = digest(self._request, len(self.earlier), changes.digest.hexdigest(), plan.paths)
        return plan, plan_id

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
            if not (found := _PREVIEW_CURSOR.fullmatch(cursor)):
                remedy = "Pass a preview's next_cursor unchanged, with the same arguments."
                raise invalid("The cursor did not come from a preview.", remedy)
            require_plan(found["plan_id"], plan_id)
            start = int(found["start"])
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
        """Write the plan, unless this is a preview. The journal keeps `reply`, for a repeat."""
        session, writing = self._session, self._campaign.writing
        if writing.dry_run or not session.changes.listed:
            return unwritten(is_complete=not writing.dry_run)
        if writing.branch and session.caller.is_narrowed:
            self._refuse_hidden_proposal(writing.branch)
        intent = Intent(
            kind=self._request.kind,
            name=self._request.name,
            caller=session.caller,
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

    def _refuse_hidden_proposal(self, branch: str) -> None:
        """A narrowed token must not replace, or learn the id of, a proposal that it cannot see."""
        conn, vault, caller = self._session.conn, self._session.vault, self._session.caller
        for other in journal.proposed(conn, vault.id):
            if other.branch == branch and not journal.visible(conn, [vault], caller, 1, other.id):
                cause = f"A change outside the token's scope waits on {branch}."
                raise refusal(cause, "Choose another name for the branch.")


def unwritten(*, is_complete: bool) -> Written:
    """What a reply says when nothing was written."""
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
    page = list(within_bytes(listed[start:], lambda row: len(str(row).encode())))
    written: Written = {
        "replaced_docs": len(listed),
        "replacement_complete": not campaign.left_alone,
        "campaign_id": campaign.id,
        "replacements": page,
    }
    if campaign.left_alone:
        written["left_alone"] = list(map(shown, campaign.left_alone))
        written["left_alone_because"] = campaign.left_alone_because
    if campaign.branch:
        written["branch"] = campaign.branch
    if campaign.remote_said:
        written["remote_said"] = campaign.remote_said
    if (end := start + len(page)) >= len(listed):
        return written
    hint = Notice(
        NoticeCode.REPLACEMENTS_CUT,
        "The list of replacements is cut. For the rest, see the campaign's page, or "
        "GET /api/v1/campaigns/{campaign_id}?start={start}.",
        campaign_id=campaign.id,
        start=end,
    )
    return {**written, **cut(["resource_limit"], len(page), hint)}


def require_plan(previewed_id: str | None, current_id: str) -> None:
    if previewed_id and previewed_id != current_id:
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
    # Two requests are the same if they reach the same files, however the vault, the paths or the
    # bead were spelled. So those options are left out of `filters`, and counted as resolved.
    places = [(part.vault.key, part.root, part.file) for part in scope.parts]
    resolved = ("vault", "paths", "working_folder", "commons", "collection", "bead")
    filters = scope.options.digest(
        each.name for each in declared(Where) if each.name not in resolved
    )
    collection = clean_path(scope.options.collection or "")
    narrowing = scope.caller.collection, scope.caller.bead
    return journal.Request(
        kind="campaign" if campaign.name else "replace",
        name=campaign.name or f"Replace {campaign.rules[0].label}",
        rules=[rule.described() for rule in campaign.rules],
        scope_digest=digest(places, collection, scope.bead, filters, narrowing),
    )
