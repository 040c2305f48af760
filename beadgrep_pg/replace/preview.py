"""What a plan looks like to the person who has to approve it."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any
from unicodedata import normalize

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.replace.diff import unified
from beadgrep_pg.replace.plan import Plan, Tally
from beadgrep_pg.replace.rules import Rule
from beadgrep_pg.replace.target import Target
from beadgrep_pg.search.reply import LIMITS, MAX_LIST_BYTES
from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.uri import make_uri

_SPELLINGS = 100


def described(
    vault: str,
    plan: Plan,
    shown: Callable[[str], str],
    on_diff: Callable[[dict[str, Any]], None] | None,
) -> dict[str, Any]:
    """With `on_diff`, every diff goes to it; without, the reply holds those that fit."""
    diffs: list[dict[str, Any]] = []
    cut: dict[str, Any] = {}
    room = MAX_LIST_BYTES
    for change in plan.changes.listed:
        path = shown(change.path)
        diff = unified(path, *plan.changes.read(change))
        entry = {
            "uri": make_uri(vault, change.path, change.is_document),
            "path": path,
            "title": change.title,
            "diff": diff,
        }
        if on_diff:
            on_diff(entry)
        elif len(diff.encode()) <= room:
            room -= len(diff.encode())
            diffs.append(entry)
        else:
            cut = {
                "truncated": True,
                "diffs_truncated": True,
                "truncation": {
                    "reasons": ["total_snippet_byte_limit"],
                    "limits": {"resources": len(diffs)} | LIMITS,
                },
                "hint": (
                    "The diffs are cut at 1 MiB; the plan is whole. For the rest, preview a "
                    "collection or a glob at a time, or run bead-grep -r beside the vault."
                ),
            }
            if room < MAX_LIST_BYTES // 2:  # Else this one is huge, and later ones may fit.
                break
    spellings = sum((tally.spellings for tally in plan.tallies), Counter())
    return {
        "changed_docs": len(plan.changes.listed),
        "spellings": dict(spellings.most_common(_SPELLINGS)),
        "diffs": diffs,
    } | cut


def warnings(
    source: Folder | Branch, plan: Plan, rules: Sequence[Rule], budget: int, dry_run: bool
) -> list[str]:
    found = []
    if plan.text_files:
        found.append(
            f"Matches are left in {plan.text_files} text file(s): add --all "
            f"(include_text_files) to change those too."
        )
    if not dry_run:
        return found
    for rule, tally in zip(rules, plan.tallies, strict=True):
        if tally.inside_urls and not rule.query.whole_url:
            found.append(
                f"{tally.inside_urls} match(es) of {rule.query.patterns[0]!r} end inside a "
                f"longer URL: see whole_url, or skip urls."
            )
    if plan.matched > budget:
        found.append(f"Applying this needs max_replacements of {plan.matched} or more.")
    try:
        if plan.changes.listed:
            Target(source).writes(plan.changes)
    except BeadGrepError as error:
        found.append(f"This cannot be applied yet. {error}")
    return found


def counted(rule: Rule, tally: Tally) -> dict[str, Any]:
    counts = {
        "label": rule.label,
        "documents": tally.documents,
        "lines": tally.lines,
        "matches": tally.matches,
    }
    fold = str if rule.query.case_sensitive or rule.query.whole_url else str.casefold
    seen = {normalize("NFKC", fold(spelling)) for spelling in tally.spellings}
    idle = [old for old, _ in rule.table if normalize("NFKC", fold(old)) not in seen]
    return counts | {"skipped_matches": tally.left_out, "unmatched_rows": idle}
