"""Running a campaign in one vault: recognise a repeated request, plan, preview and commit."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from itertools import chain
from typing import Any, NamedTuple

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.notice_codes import NoticeCode, Reason
from beadgrep_pg.notices import Notice, Wording
from beadgrep_pg.options.declare import declared, words
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.where import Where
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.prose.terms import Use
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.checks import broken_links, cautions, mentions, validity
from beadgrep_pg.replace.checks.review import Review
from beadgrep_pg.replace.destinations.destination import Intent
from beadgrep_pg.replace.destinations.proposals import branch_tip
from beadgrep_pg.replace.git.target import refusal, repository_of
from beadgrep_pg.replace.planning import preview
from beadgrep_pg.replace.planning.changes import Changes
from beadgrep_pg.replace.planning.link_updates import LinkFollower
from beadgrep_pg.replace.planning.moves import Moves, expanded
from beadgrep_pg.replace.planning.plan import Plan, make_plan
from beadgrep_pg.replace.planning.preview import OnDiff
from beadgrep_pg.replace.planning.renaming import other_forms
from beadgrep_pg.replace.rules import CampaignSpec, Move
from beadgrep_pg.replies import Left, Planned, Written
from beadgrep_pg.search.documents.links import VisibleLinks
from beadgrep_pg.search.results import advice
from beadgrep_pg.search.results.budget import MAX_LIST_BYTES
from beadgrep_pg.search.scope import conditions
from beadgrep_pg.search.scope.parts import Part, Scope
from beadgrep_pg.service.linked_vaults import require_linking_documents
from beadgrep_pg.service.outcomes import outcome, unwritten
from beadgrep_pg.service.write_scope import writable_scope
from beadgrep_pg.service.write_session import WriteSession
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.uri import clean_path, join

_MAX_PAGE_BYTES = 8 * 2**20
_MAX_LISTED = 10_000
_PREVIEW_CURSOR = re.compile(r"(?P<plan_id>[0-9a-f]{16})\.(?P<start>[0-9]{1,9})")


class Reviewed(NamedTuple):
    """A plan that has been checked."""

    plan: Plan
    id: str
    moves: Moves
    holding_old_path: list[str]
    review: Review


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
        write_id = campaign.writing.write_id
        self._id = campaign_id_for(session.caller, write_id) if write_id else None
        self.earlier = journal.made_for(session.conn, session.vault.id, self._request, "applied")
        """The times that the same rules were applied to the same scope, newest first."""

    def too_many(self, documents: int) -> BeadGrepError | None:
        """The error for a write to more documents than it may change. A move names what it moves,
        and so has no such limit."""
        most = self._campaign.writing.max_replacements
        if documents <= most or not self._campaign.rules:
            return None
        return BeadGrepError(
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
        """The campaign that applied or proposed this same write, if the request is a repeat."""
        session, writing = self._session, self._campaign.writing
        if writing.dry_run or not (writing.plan_id or self._id):
            return None
        proposed = journal.made_for(session.conn, session.vault.id, self._request, "proposed")
        if self._id and (named := journal.find(session.conn, session.vault.id, self._id)):
            if named.state != "abandoned":
                if named not in self.earlier + proposed or not self._has_same_hits(named):
                    cause = Wording("Another write has had this {option:write_id}.")
                    raise refusal(cause, "Give each write a name of its own.")
                return named
            with session.runtime.database.apart() as log:
                journal.forget(log, named)
        for done in self.earlier if writing.plan_id else ():
            if done.plan_id == writing.plan_id:
                if not self._has_same_hits(done):
                    raise BeadGrepError(
                        "conflict",
                        f"This plan was applied with other hits left out, as campaign {done.id}. "
                        "Nothing was written.",
                        "Preview again to see what is left.",
                        {"campaign_id": done.id},
                        Reason.OTHER_EXCLUSIONS,
                    )
                return done
        for done in proposed if writing.plan_id else ():
            if (done.plan_id, done.branch) == (writing.plan_id, writing.branch):
                tip = branch_tip(session.vault, repository_of(session.source), done.ref)
                if self._has_same_hits(done) and tip == done.new_head:
                    return done
        return None

    def _has_same_hits(self, done: journal.CampaignRecord) -> bool:
        excluded = journal.stored_reply(self._session.conn, done).get("excluded_hits", ())
        return set(excluded) == set(words(self._campaign.writing.exclude_hits))

    def repeated_reply(self, done: journal.CampaignRecord) -> Any:
        """The reply that this request got the first time. Nothing is written again."""
        session = self._session
        stored = journal.stored_reply(session.conn, done)
        if (
            warnings := [_plan_undone(done.undone_by)]
            if done.undone_by
            else session.off_branch(done)
        ):
            stored["warnings"] = warnings
        return {**stored, **outcome(session.conn, session.vault, done, self.shown)}

    def plan(self, *, has_all_exclusions: bool = True, with_moves: bool = True) -> Reviewed:
        """Except in a preview, a failed check raises.

        With `has_all_exclusions`, each id in `exclude_hits` must be found in this vault. A campaign
        file's ids may be spread over several.
        """
        session, writing = self._session, self._campaign.writing
        if writing.no_commit:
            session.caller.must("names_paths")
        unwanted = set(words(writing.exclude_hits))
        moves = self._moves() if with_moves else Moves()
        needs_hit_ids = bool(unwanted) or writing.dry_run
        plan, plan_id = self._make_plan(session.changes, moves, unwanted if needs_hit_ids else None)
        require_linking_documents(session, plan.lost_anchors)
        is_other_plan = writing.plan_id not in (None, "", plan_id)
        if unwanted and (is_other_plan or unwanted - set(plan.excluded)):
            # The hits may have been chosen from a preview that excluded none. That has another id,
            # and hits for the links to headings that now stay as they are.
            with closing(Changes()) as whole:
                whole_id = self._make_plan(whole, moves, set())[1]
                ids = {hit.id for path in whole.paths_with_hits for hit in whole.hits(path)}
            plan.excluded += sorted(unwanted & ids - set(plan.excluded))
            plan_id = whole_id if is_other_plan else plan_id
        if has_all_exclusions:
            require_hits(unwanted, plan.excluded)
        session.guard_guide([*plan.paths, *moves.files, *moves.files.values()])
        if not writing.dry_run and (error := self.too_many(plan.matched)):
            raise error
        require_plan(writing.plan_id, plan_id)
        for link in plan.broken_links:
            link["path"] = self.shown(link["path"])
        holding = mentions.holding_old_paths(session.conn, self.scope, moves, session.changes)
        planned = Reviewed(
            plan, plan_id, moves, list(map(self.shown, holding)), Review(writing.dry_run)
        )
        self._add_warnings(planned)
        self._add_blockers(planned)
        return planned

    def _add_warnings(self, planned: Reviewed) -> None:
        session, rules, plan = self._session, self._campaign.rules, planned.plan
        warnings = planned.review.warnings
        warnings += self._encoding_warnings()
        warnings += broken_links.warnings(plan.broken_links)
        warnings += cautions.literal_escapes(rules)
        warnings += cautions.articles(session.changes, self.shown) if rules else ()
        if self._campaign.name:  # A replace gets these from its search.
            warnings += cautions.backspaces(rules)
            warnings += cautions.wrapped_hits(session.conn, self.scope, rules)
        warnings += preview.warnings(session.source, plan, rules, self._campaign.writing)
        warnings += mentions.warnings(planned.holding_old_path)
        if not session.caller.is_narrowed:
            warnings += mentions.left_behind(session.source, planned.moves)
        if match := next((rule.match for rule in rules if rule.match.where), None):
            warnings += conditions.warnings(session.conn, self.scope, match)

    def _add_blockers(self, planned: Reviewed) -> None:
        session, writing = self._session, self._campaign.writing
        plan, review = planned.plan, planned.review
        errors = (
            []
            if writing.allow_breaking
            else [
                *validity.refusals(session.changes, self.shown),
                *broken_links.refusals(plan.broken_links),
            ]
        )
        for rule, tally in zip(self._campaign.rules, plan.tallies, strict=True):
            if not rule.forbids and broken_links.is_prose_and_urls(rule, tally):
                review.warnings.append(warning := broken_links.rewritten_urls(rule, tally))
                is_reviewed = writing.dry_run or writing.plan_id or writing.allow_breaking
                if writing.prose_defaults and not is_reviewed:
                    errors.append(broken_links.url_refusal(warning))
        for error in errors:
            review.refuse(error)
        if not writing.dry_run:  # A write makes the other checks as it goes.
            return
        if too_many := self.too_many(plan.matched):
            template = "Applying this needs {option:max_replacements} of {count} or more."
            review.refuse(
                too_many, Notice(NoticeCode.OVER_MAX_REPLACEMENTS, template, count=plan.matched)
            )
        with review.refusing():
            preview.require_destination(session.source, session.changes, writing)
        with review.refusing():
            session.require_writable()

    def _encoding_warnings(self) -> list[str]:
        """Warnings about the files that are not UTF-8. They are named once, however many rules they
        concern."""
        for rule in self._campaign.rules:
            texts = (rule.replace, *chain.from_iterable(rule.table))
            if warnings := advice.encodings(self._session.conn, self.scope, rule.match, *texts):
                return warnings
        return []

    def _moves(self) -> Moves:
        if not self._campaign.moves:
            return Moves()
        session, root = self._session, self.scope.parts[0].root
        asked = [Move(join(root, old), join(root, new)) for old, new in self._campaign.moves]
        visible = VisibleLinks(session.conn, self.scope)
        moves = expanded(asked, visible.files(), session.caller)
        visible.require_allowed(list(moves.files.values()))
        return moves

    def _make_plan(
        self, changes: Changes, moves: Moves, unwanted: set[str] | None
    ) -> tuple[Plan, str]:
        session, campaign = self._session, self._campaign
        conn, source, progress = session.conn, session.source, session.runtime.progress
        plan = make_plan(conn, self.scope, source, campaign.rules, changes, progress, unwanted)
        visible, follows = VisibleLinks(conn, self.scope), campaign.writing.fix_anchors
        LinkFollower(conn, self.scope, source, plan, visible, moves, follows).follow(unwanted)
        changes.settle(moves.files, moves.documents)
        # The id counts the earlier runs. After an undo the files are as they were, and the new plan
        # would otherwise be taken for a repeat of the one that was undone.
        plan_id = digest(self._request, len(self.earlier), changes.digest.hexdigest(), plan.paths)
        return plan, plan_id

    def described(
        self,
        planned: Reviewed,
        on_diff: OnDiff | None,
        cursor: str | None = None,
        room: int | None = None,
    ) -> Planned:
        """What the reply says of the plan. For a preview, that includes one page of its diffs."""
        plan, facts = planned.plan, Planned()
        if plan.excluded:
            facts["excluded_hits"] = plan.excluded
        if plan.broken_links:
            facts["broken_links"] = plan.broken_links[:_MAX_LISTED]
        if planned.holding_old_path:
            facts["holding_old_path"] = planned.holding_old_path[:_MAX_LISTED]
        if any(rule.match.term for rule in self._campaign.rules):
            facts["left"] = self._left(plan)
        if not self._campaign.writing.dry_run:
            return facts
        facts.update({"dry_run": True, "plan_id": planned.id, "blockers": planned.review.blockers})
        return {**facts, **self._page(plan, planned.id, on_diff, cursor, room)}

    def _left(self, plan: Plan) -> Left:
        conn, uses = self._session.conn, sum((tally.left for tally in plan.tallies), Counter[Use]())
        for match in (rule.match for rule in self._campaign.rules if rule.match.term):
            uses[Use.LONGER] += other_forms(
                conn, conditions.narrowed(conn, self.scope, match), match
            )
        return Left(code=uses[Use.CODE], urls=uses[Use.URL], longer_forms=uses[Use.LONGER])

    def _page(
        self, plan: Plan, plan_id: str, on_diff: OnDiff | None, cursor: str | None, room: int | None
    ) -> Planned:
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
            id=self._id,
        )
        return outcome(session.conn, session.vault, session.commit(intent), self.shown)

    def _refuse_hidden_proposal(self, branch: str) -> None:
        """A narrowed token must not replace, or learn the id of, a proposal that it cannot see."""
        conn, vault, caller = self._session.conn, self._session.vault, self._session.caller
        for other in journal.proposed(conn, vault.id):
            if other.branch == branch and not journal.visible(conn, [vault], caller, 1, other.id):
                cause = f"A change outside the token's scope waits on {branch}."
                raise refusal(cause, "Choose another name for the branch.")


def require_preview(page: Query, writing: Writing) -> None:
    if page.cursor and not writing.dry_run:
        raise invalid("Only a preview has pages.", Wording("Leave out {option:cursor}."))


def campaign_id_for(caller: Caller, write_id: str) -> str:
    """The id of the campaign that a caller has named. Nobody can choose another's."""
    return digest(caller.user, caller.collection, caller.bead, write_id)[:12]


def _plan_undone(undo_id: str) -> Notice:
    return Notice(
        NoticeCode.PLAN_UNDONE,
        "This plan was applied, and then undone by {undo_id}. Nothing was written: preview again "
        "to redo it.",
        undo_id=undo_id,
    )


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
    kind, name = "campaign", campaign.name
    if not name and campaign.moves:
        kind, name = "move", "Move {} to {}".format(*campaign.moves[0])
    elif not name:
        rule = campaign.rules[0]
        kind, name = "replace", f"{'Rename' if rule.match.term else 'Replace'} {rule.label}"
    return journal.Request(
        kind=kind,
        name=name,
        rules=[rule.described() for rule in campaign.rules] + [m._asdict() for m in campaign.moves],
        scope_digest=digest(places, collection, scope.bead, filters, narrowing),
    )
