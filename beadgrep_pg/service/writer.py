"""A replace, and the edit of one document."""

import hashlib
from dataclasses import replace
from functools import partial

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import invalid, require_text
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, Wording, joined
from beadgrep_pg.options.declare import exclusion
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.replace.destinations.destination import Intent
from beadgrep_pg.replace.git.target import Target, conflict, tree_entries
from beadgrep_pg.replace.planning.edit import edited
from beadgrep_pg.replace.planning.plan import drafts, encoded
from beadgrep_pg.replace.planning.preview import OnDiff
from beadgrep_pg.replace.rules import CampaignSpec, Rule
from beadgrep_pg.replies import Edited, Replaced
from beadgrep_pg.search.documents.reading import only_file
from beadgrep_pg.search.engine.run import Search
from beadgrep_pg.search.results import phrase_hint, reply
from beadgrep_pg.search.results.fetcher import Fetcher
from beadgrep_pg.search.scope.parts import Part, Scope
from beadgrep_pg.service.campaign_run import CampaignRun, require_preview
from beadgrep_pg.service.linked_vaults import LinkedFromOutside, linked_vault, rehomed
from beadgrep_pg.service.outcomes import unwritten
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.scoping import Scoping
from beadgrep_pg.service.write_session import WriteSession, in_write_session
from beadgrep_pg.uri import Resource, first_found, join, make_uri, parse_uri

_HITS_CUT = Notice(
    NoticeCode.REPLACE_HITS_CUT, "The list of hits is cut; the totals and the replace are not."
)


class Replacer:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller
        self._scoping = Scoping(runtime, caller)

    def replace(
        self, query: Query, new: str | None, writing: Writing, on_diff: OnDiff | None
    ) -> Replaced:
        require_preview(query, writing)
        rule = _rule(query, new, writing)
        query = query.as_term() if writing.rename else query
        campaign = CampaignSpec(name="", where=query, rules=(rule,), writing=writing)

        def run(parts: list[Part]) -> Replaced:
            work = partial(_replace, parts, query, campaign, on_diff)
            return in_write_session(
                self._runtime, self._caller, parts[0].vault, work, dry_run=writing.dry_run
            )

        parts = self._scoping.writable(query)
        try:
            return run(parts)
        except LinkedFromOutside as outside:
            wider, _ = linked_vault(self._runtime, self._caller, None, outside.project)
            return run([rehomed(part, wider) for part in parts])

    def edit(
        self,
        uri: str,
        old: str,
        new: str,
        *,
        replace_all: bool,
        writing: Writing,
        base_commit: str | None,
        content_hash: str | None,
    ) -> Edited:
        require_text("old_string", old)
        require_text("new_string", new)
        name = parse_uri(uri).vault
        [vault] = self._runtime.vaults(self._caller, [name], "writer")

        def work(session: WriteSession) -> Edited:
            return first_found(uri, partial(edit_file, session))

        def edit_file(session: WriteSession, resource: Resource) -> Edited:
            path = resource.path
            scope = Scope([Part(session.vault, file=path)], self._caller)
            file = only_file(session.conn, scope)
            [draft] = drafts(Fetcher(session.conn, scope), session.source, [file])
            target = Target(session.source)
            is_stale = content_hash not in (None, draft.blob.content_hash)
            # Whoever edits a past version has read that one, so it must still be the file's text.
            if revision := base_commit or resource.version:
                base = str(self._scoping.commit_named(session.vault, revision).state())
                paths = [join(target.prefix, path)]
                at_base = tree_entries(target.git, base, paths)
                is_stale |= at_base != tree_entries(target.git, target.head, paths)
            if is_stale:
                raise conflict("The file has changed since it was read", [path], "Read it again.")
            passages = [each.replace(draft.decoded.newline, "\n") for each in (old, new)]
            text = edited(draft.text, passages[0], passages[1], replace_all)
            data = encoded(path, draft.decoded, text, draft.data)
            result: Edited = {
                "uri": make_uri(name, path, file.is_document),
                "commit_hash": target.head,
                "previous_commit": target.head,
                "content_hash": hashlib.sha256(data).hexdigest(),
            }
            if data != draft.data:
                session.changes.add(path, file.is_document, draft.blob.title, draft.data, data)
                intent = Intent(
                    kind="edit",
                    name="Edit",
                    caller=session.caller,
                    message=writing.message or f"Edit {path}",
                    rules=[{"old_string": old, "new_string": new}],
                )
                done = session.commit(intent)
                result.update({"commit_hash": done.new_head, "campaign_id": done.id})
                if done.left_alone:
                    result["left_alone"] = done.left_alone
            return result

        return in_write_session(self._runtime, self._caller, vault, work, dry_run=False)


def _rule(query: Query, new: str | None, writing: Writing) -> Rule:
    preserve_case = writing.preserve_case
    if writing.rename:
        if new:
            raise exclusion("rename", "replace")
        return Rule(query.as_term(), writing.rename, preserve_case)
    if new is None:
        raise invalid(
            Wording("It needs {option:replace} or {option:rename}."), "Give the new text."
        )
    return Rule(query, new, preserve_case if writing.prose_defaults else bool(preserve_case))


def _replace(
    parts: list[Part],
    query: Query,
    campaign: CampaignSpec,
    on_diff: OnDiff | None,
    session: WriteSession,
) -> Replaced:
    run = CampaignRun(session, parts, campaign)
    writing = campaign.writing
    if done := run.repeated():
        repeated: Replaced = run.repeated_reply(done)
        return repeated
    # The cursor pages the preview's diffs, and means nothing to the search that lists its hits.
    cursor = query.cursor
    query = replace(query, cursor=None)
    search = Search(session.conn, run.scope, query, is_preview=True)
    found = reply.hits(search)
    # Refuse now, before the cost of planning.
    if not (writing.dry_run or writing.exclude_hits) and (
        error := run.too_many(found["total_docs"])
    ):
        raise error
    planned = run.plan()
    found.pop("next_cursor", None)
    if found["truncated"]:
        found["hint"] = joined([_HITS_CUT, *phrase_hint.among(found["hint"])])
    if warnings := found.get("warnings", []) + planned.review.warnings:
        found["warnings"] = list(dict.fromkeys(warnings))
    result: Replaced = {
        **found,
        "replace": campaign.rules[0].replace,
        "max_replacements": writing.max_replacements,
        "unchanged_docs": planned.plan.matched - len(session.changes.listed),
        **unwritten(is_complete=False),
        **run.described(planned, on_diff, cursor, query.max_chars),
    }
    return {**result, **run.commit(planned.id, result)}
