"""Replace, and the edit of one document."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from beadgrep_pg.errors import BeadGrepError, require_text
from beadgrep_pg.search.query import Options, Query, Words, words
from beadgrep_pg.search.reply import files_to_fetch, reply
from beadgrep_pg.search.run import Search, with_bead
from beadgrep_pg.search.scope import Part, Scope
from beadgrep_pg.service.searching import as_query
from beadgrep_pg.service.writing import Desk, Writing, off_branch
from beadgrep_pg.uri import clean_path, join, make_uri, parse_uri

if TYPE_CHECKING:
    from beadgrep_pg.replace.plan import Plan
    from beadgrep_pg.replace.rules import Rule

MAX_REPLACEMENTS = 100_000
OnDiff = Callable[[dict[str, Any]], None]


class Planned(NamedTuple):
    plan: "Plan"
    id: str


class Replacing(Writing):
    def replace(
        self,
        pattern: Words | Query,
        replace: str,
        *,
        dry_run: bool = False,
        max_replacements: int = 50,
        plan_id: str | None = None,
        single_commit: bool = False,
        message: str | None = None,
        preserve_case: bool = False,
        on_diff: OnDiff | None = None,
        **options: Unpack[Options],
    ) -> dict[str, Any]:
        """Rewrite every match in one vault, or none. `on_diff` takes a preview's diffs one by
        one."""
        from beadgrep_pg.replace import journal, preview
        from beadgrep_pg.replace.apply import Intent
        from beadgrep_pg.replace.rules import Rule

        query = as_query(pattern, options)
        check_request(max_replacements, message, plan_id)
        _check_combination(query)
        rule = Rule(query, replace, preserve_case)
        parts = self._writable_parts(query)

        def shown(path: str) -> str:
            return parts[0].shown(path) if len(parts) == 1 else path

        def work(desk: Desk) -> dict[str, Any]:
            scope = self._desk_scope(desk, parts, query)
            request = request_digest(scope, [rule])
            if plan_id and not dry_run:
                same = "vault = %s AND request = %s AND plan_id = %s AND state = 'applied'"
                for done in journal.select(desk.conn, same, desk.vault.id, request, plan_id):
                    first: dict[str, Any] = journal.detail(desk.conn, done, "reply")
                    if warnings := off_branch(desk, done):
                        first["warnings"] = warnings
                    if done.undone_by:
                        first["warnings"] = [
                            f"This plan was applied, and then undone by {done.undone_by}. "
                            f"Preview again to redo it."
                        ]
                    return first | self._outcome(desk.conn, desk.vault, done, shown)
            with self._limited(desk):
                before = reply(
                    Search(desk.conn, scope, files_to_fetch(query), self._cancel, [], {})
                )
                before.pop("next_cursor", None)
                if before["truncated"]:
                    before["hint"] = "The list of hits is cut; the totals and the replace are not."
                if not dry_run:
                    check_budget(before["total_docs"], max_replacements)
                planned = self._plan(desk, scope, [rule], request)
            if plan_id and plan_id != planned.id:
                raise plan_changed()
            changed = len(desk.changes.listed)
            before |= {
                "replace": replace,
                "max_replacements": max_replacements,
                "unchanged_docs": planned.plan.matched - changed,
            }
            if warnings := before.get("warnings", []) + preview.warnings(
                desk.source, planned.plan, [rule], max_replacements, dry_run
            ):
                before["warnings"] = warnings
            nothing: dict[str, Any] = {
                "replaced_docs": 0,
                "replacement_complete": not dry_run,
                "campaign_id": None,
                "replacements": [],
            }
            if dry_run:
                described = preview.described(desk.vault.name, planned.plan, shown, on_diff)
                return before | nothing | {"dry_run": True, "plan_id": planned.id} | described
            if not changed:
                return before | nothing
            intent = Intent(
                "replace",
                f"Replace {rule.label}",
                self.caller.user,
                message,
                single_commit,
                [rule.described()],
                before,
                request,
                planned.id,
            )
            return before | self._outcome(desk.conn, desk.vault, self._commit(desk, intent), shown)

        return self._write(parts[0].vault, work, dry_run=dry_run)

    def edit(
        self,
        uri: str,
        old_string: str,
        new_string: str,
        *,
        replace_all: bool = False,
        message: str | None = None,
        base_commit: str | None = None,
        expected_content_hash: str | None = None,
    ) -> dict[str, Any]:
        """Replace an exact passage in one document, and commit it."""
        from beadgrep_pg.replace.apply import Intent
        from beadgrep_pg.replace.edit import edited
        from beadgrep_pg.replace.plan import drafts, encoded
        from beadgrep_pg.replace.target import Target, conflict, tree_entries
        from beadgrep_pg.search.documents import only_file
        from beadgrep_pg.search.lines import Fetcher

        check_request(1, message, None)
        old, new = require_text("old_string", old_string), require_text("new_string", new_string)
        name, path, _ = parse_uri(uri)
        [vault] = self._vaults([name], "writer")

        def work(desk: Desk) -> dict[str, Any]:
            scope = Scope([Part(desk.vault, file=path)], Query("-"), self.caller)
            file = only_file(desk.conn, scope)
            [draft] = drafts(Fetcher(desk.conn, scope), desk.source, [file])
            target = Target(desk.source)
            is_stale = expected_content_hash not in (None, draft.blob.content_hash)
            if base_commit:
                commits = (str(self._commit_named(desk.vault, base_commit).state()), target.head)
                then, now = (
                    tree_entries(target.git, commit, [join(target.prefix, path)])
                    for commit in commits
                )
                is_stale |= then != now
            if is_stale:
                raise conflict("The file has changed since it was read", [path], "Read it again.")
            data = encoded(
                path, draft.decoded, edited(draft.text, old, new, replace_all), draft.data
            )
            head = target.head
            result = {
                "uri": make_uri(name, path, file.is_document),
                "commit_hash": head,
                "previous_commit": head,
                "content_hash": hashlib.sha256(data).hexdigest(),
            }
            if data == draft.data:
                return result
            desk.changes.add(path, file.is_document, draft.blob.title, draft.data, data)
            rules = [{"old_string": old, "new_string": new}]
            done = self._commit(
                desk,
                Intent("edit", "Edit", self.caller.user, message or f"Edit {path}", rules=rules),
            )
            left = {"left_alone": done.left_alone} if done.left_alone else {}
            return (
                result
                | {
                    "commit_hash": done.new_head,
                    "previous_commit": done.old_head,
                    "campaign_id": done.id,
                }
                | left
            )

        return self._write(vault, work)

    def _writable_parts(self, query: Query) -> list[Part]:
        if query.paths:
            parts = self._named_parts(query)
        else:
            parts = list(map(Part, self._vaults(words(query.vault), "writer")))
        if not parts and not self.caller.is_operator:
            raise BeadGrepError(
                "permission_denied",
                "The token may write to no vault.",
                "Ask the operator for the role writer.",
            )
        if len({part.vault.id for part in parts}) != 1:
            remedy = (
                "Name one folder that holds them, and narrow it with globs."
                if query.paths
                else "Name it; a campaign file takes several."
            )
            raise BeadGrepError("invalid_argument", "A replace works on one vault.", remedy)
        return parts

    def _desk_scope(self, desk: Desk, parts: Sequence[Part], query: Query) -> Scope:
        return with_bead(
            desk.conn,
            Scope([part._replace(vault=desk.vault) for part in parts], query, self.caller),
        )

    def _limited(self, desk: Desk) -> AbstractContextManager[None]:
        """Until a plan is made, a call can time out or be cancelled like a search."""
        desk.conn.execute(f"SET LOCAL statement_timeout = {self.settings.timeout_ms}")
        return self._cancel.covering(desk.conn)

    def _plan(self, desk: Desk, scope: Scope, rules: Sequence["Rule"], request: str) -> Planned:
        from beadgrep_pg.replace.plan import make_plan

        plan = make_plan(desk.conn, scope, desk.source, rules, desk.changes, self.progress)
        self._guard_guide(desk, plan.paths)
        # After an undo the files are as they were, but the plan must not pass for the applied one.
        statement = (
            "SELECT count(*) FROM campaigns WHERE vault = %s AND request = %s AND state = 'applied'"
        )
        earlier = desk.conn.execute(statement, [desk.vault.id, request]).fetchall()[0][0]
        return Planned(plan, digest(request, earlier, desk.changes.digest.hexdigest(), plan.paths))


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


def request_digest(scope: Scope, rules: Sequence["Rule"], name: str = "") -> str:
    """The same for the same rules on the same scope, whatever the files hold."""
    places = [(part.vault.key, part.root, part.file) for part in scope.parts]
    query, caller = scope.query, scope.caller
    narrowing = (
        clean_path(query.collection or ""),
        words(query.glob),
        scope.bead,
        words(query.kind),
        query.include_text_files,
    )
    return digest(
        name,
        places,
        narrowing,
        caller.collection,
        caller.bead,
        [rule.described() for rule in rules],
    )


def check_request(max_replacements: int, message: str | None, plan_id: str | None) -> None:
    if not 1 <= max_replacements <= MAX_REPLACEMENTS:
        raise BeadGrepError(
            "invalid_argument",
            f"max_replacements is {max_replacements}.",
            f"Use 1 to {MAX_REPLACEMENTS}.",
        )
    require_text("plan_id", plan_id or "")
    if len(require_text("message", message or "")) > 10_000:
        raise BeadGrepError(
            "invalid_argument", "The message is over 10000 characters.", "Shorten it."
        )


def check_budget(documents: int, max_replacements: int) -> None:
    if documents > max_replacements:
        raise BeadGrepError(
            "bulk_too_large",
            f"{documents} documents match, and max_replacements is {max_replacements}. "
            f"Nothing was written.",
            f"Preview it, then raise max_replacements (--max-replacements) to {documents}, "
            f"or narrow the scope.",
            {"total_docs": documents, "max_replacements": max_replacements, "writes_applied": 0},
        )


def plan_changed() -> BeadGrepError:
    return BeadGrepError(
        "conflict",
        "The matching documents, or the request, have changed since the preview. Nothing "
        "was written.",
        "Preview again, and apply the new plan.",
    )


def _check_combination(query: Query) -> None:
    clashes = {
        "at": query.at,
        "cursor": query.cursor,
        "then_ranked": query.then_ranked,
        "-v": query.invert,
        "--no-sync": not query.sync,
        "count_only": query.count_only,
        "files_with_matches": query.files_with_matches,
    }
    for name, given in clashes.items():
        if given:
            raise BeadGrepError(
                "invalid_argument",
                f"A replace cannot be combined with {name}.",
                "Drop one of the two.",
            )
