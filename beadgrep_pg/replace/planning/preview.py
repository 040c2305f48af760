"""What a plan looks like to the person who has to approve it."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from unicodedata import normalize

from beadgrep_pg import deadline
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.replace.checks.broken_links import is_prose_and_urls
from beadgrep_pg.replace.destinations.uncommitted import writable_folder
from beadgrep_pg.replace.git.target import Target, commit_warnings
from beadgrep_pg.replace.planning.changes import Changes
from beadgrep_pg.replace.planning.diff import patch, unified
from beadgrep_pg.replace.planning.hit_selection import IdentifiedEdit
from beadgrep_pg.replace.planning.plan import Plan, Tally
from beadgrep_pg.replace.rules import Rule
from beadgrep_pg.replies import Diff, Planned, PlannedHit, RuleCounts
from beadgrep_pg.search.results.budget import MAX_LIST_BYTES, cut
from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.uri import make_uri

OnDiff = Callable[[Diff], None]
_SPELLINGS = 100
_CUT = Notice(
    NoticeCode.PREVIEW_CUT,
    "The plan is whole. For more of its diffs and hits, pass next_cursor as {option:cursor}.",
)


def described(
    vault: str,
    plan: Plan,
    shown: Callable[[str], str],
    on_diff: OnDiff | None,
    *,
    folder: Path | None = None,
    start: int = 0,
    room: int = MAX_LIST_BYTES,
) -> Planned:
    """A preview of the diffs from number `start` on.

    With `on_diff`, they all go to that callback, with their hits and their paths below `folder`.
    Without it, the reply holds as many as fit in `room` bytes, and at least one.
    """
    spellings = sum((tally.spellings for tally in plan.tallies), Counter())
    preview: Planned = {
        "changed_docs": len(plan.changes.listed),
        "total_hits": plan.changes.total_hits,
        "spellings": dict(spellings.most_common(_SPELLINGS)),
        "diffs": [],
        "hits": [],
    }
    for change in plan.changes.listed[start:]:
        deadline.check()
        uri, path = make_uri(vault, change.path, change.is_document), shown(change.path)
        versions = plan.changes.read(change)
        diff = unified(path, *versions, old_path=shown(change.old_path))
        entry: Diff = {"uri": uri, "path": path, "title": change.title, "diff": diff}
        if change.moved_from:
            entry["moved_from"] = shown(change.moved_from)
        if change.is_rewritten:
            entry["content_hash"] = hashlib.sha256(versions[0]).hexdigest()
        hits = [_planned_hit(path, edit) for edit in plan.changes.hits(change.old_path)]
        if on_diff:
            entry["hits"] = hits
            if folder:
                entry["local_path"] = f"{folder}/{change.path}"
            if not all(map(_is_plain_utf8, versions)):
                entry["patch"] = patch(path, *versions)
            on_diff(entry)
            continue
        room -= len(json.dumps([entry, hits], ensure_ascii=False).encode())
        if room < 0 and preview["diffs"]:
            rest = cut(["total_snippet_byte_limit"], len(preview["diffs"]), _CUT)
            return {**preview, "diffs_truncated": True, **rest}
        preview["diffs"].append(entry)
        preview["hits"] += hits
    return preview


def _planned_hit(path: str, edit: IdentifiedEdit) -> PlannedHit:
    hit = PlannedHit(
        id=edit.id, path=path, line=edit.line, col=edit.col, old=edit.old, new=edit.new
    )
    return {**hit, "is_link": True} if edit.rule is None else hit


def _is_plain_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").removeprefix("\ufeff").encode() == data


def require_destination(source: Folder | Branch, changes: Changes, writing: Writing) -> None:
    """Refuses if the changes could not be written now."""
    if changes.listed and writing.no_commit:
        writable_folder(source, changes)
    elif changes.listed:
        Target(source).writes(changes)


def warnings(
    source: Folder | Branch, plan: Plan, rules: Sequence[Rule], writing: Writing
) -> list[str]:
    found: list[str] = []
    if plan.text_files:
        found.append(
            Notice(
                NoticeCode.TEXT_FILES_LEFT,
                "Matches are left in {count} text file(s): add {option:include_text_files} to "
                "change those too.",
                count=plan.text_files,
            )
        )
    if source.repository and plan.changes.listed and not writing.no_commit:
        found += commit_warnings(
            source.repository, plan.changes, writing.single_commit or plan.changes.has_moves
        )
    for rule, tally in zip(rules, plan.tallies, strict=True):
        if tally.inside_urls and not (
            rule.match.whole_url or rule.forbids or is_prose_and_urls(rule, tally)
        ):
            found.append(
                Notice(
                    NoticeCode.INSIDE_URL,
                    "{count} match(es) of {pattern} end inside a longer URL: see "
                    "{option:whole_url}, or {option:skip=urls}.",
                    count=tally.inside_urls,
                    pattern=repr(rule.match.patterns[0]),
                )
            )
    return found


def counted(rule: Rule, tally: Tally) -> RuleCounts:
    fold = str if rule.match.is_exact_case else str.casefold
    seen = {normalize("NFKC", fold(spelling)) for spelling in tally.spellings}
    unmatched = [old for old, _ in rule.table if normalize("NFKC", fold(old)) not in seen]
    return {
        "label": rule.label,
        "documents": tally.documents,
        "lines": tally.lines,
        "matches": tally.matches,
        "skipped_matches": tally.left_out,
        "unmatched_rows": unmatched,
    }
