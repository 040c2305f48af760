"""What a plan looks like to the person who has to approve it."""

from collections import Counter
from collections.abc import Callable, Sequence
from unicodedata import normalize

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.replace.diff import unified
from beadgrep_pg.replace.plan import Plan, Tally
from beadgrep_pg.replace.rules import Rule
from beadgrep_pg.replace.target import Target, commit_warnings
from beadgrep_pg.replies import Cut, Diff, Planned, RuleCounts
from beadgrep_pg.search.reply import MAX_LIST_BYTES, cut
from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.uri import make_uri

OnDiff = Callable[[Diff], None]
_SPELLINGS = 100
_CUT = (
    "The diffs are cut at 1 MiB; the plan is whole. For the rest, preview a collection or a glob "
    "at a time, or run bead-grep -r beside the vault."
)


def described(
    vault: str, plan: Plan, shown: Callable[[str], str], on_diff: OnDiff | None
) -> Planned:
    """With `on_diff`, every diff goes to it; without, the reply holds those that fit."""
    spellings = sum((tally.spellings for tally in plan.tallies), Counter())
    preview: Planned = {
        "changed_docs": len(plan.changes.listed),
        "spellings": dict(spellings.most_common(_SPELLINGS)),
        "diffs": [],
    }
    rest: Cut = {}
    room = MAX_LIST_BYTES
    for change in plan.changes.listed:
        uri, path = make_uri(vault, change.path, change.is_document), shown(change.path)
        diff = unified(path, *plan.changes.read(change))
        entry: Diff = {"uri": uri, "path": path, "title": change.title, "diff": diff}
        if on_diff:
            on_diff(entry)
        elif len(diff.encode()) <= room:
            room -= len(diff.encode())
            preview["diffs"].append(entry)
        else:
            preview["diffs_truncated"] = True
            rest = cut(["total_snippet_byte_limit"], len(preview["diffs"]), _CUT)
            if room < MAX_LIST_BYTES // 2:  # Else this one is huge, and later ones may fit.
                break
    return {**preview, **rest}


def warnings(
    source: Folder | Branch, plan: Plan, rules: Sequence[Rule], writing: Writing
) -> list[str]:
    found = []
    if plan.text_files:
        found.append(
            f"Matches are left in {plan.text_files} text file(s): add --all "
            f"(include_text_files) to change those too."
        )
    if source.repository and plan.changes.listed:
        found += commit_warnings(source.repository, plan.changes, writing.single_commit)
    if not writing.dry_run:
        return found
    for rule, tally in zip(rules, plan.tallies, strict=True):
        if tally.inside_urls and not rule.match.whole_url:
            found.append(
                f"{tally.inside_urls} match(es) of {rule.match.patterns[0]!r} end inside a "
                f"longer URL: see whole_url, or skip urls."
            )
    if plan.matched > writing.max_replacements:
        found.append(f"Applying this needs max_replacements of {plan.matched} or more.")
    try:
        if plan.changes.listed:
            Target(source).writes(plan.changes)
    except BeadGrepError as error:
        found.append(f"This cannot be applied yet. {error}")
    return found


def counted(rule: Rule, tally: Tally) -> RuleCounts:
    fold = str if rule.match.is_exact_case else str.casefold
    seen = {normalize("NFKC", fold(spelling)) for spelling in tally.spellings}
    idle = [old for old, _ in rule.table if normalize("NFKC", fold(old)) not in seen]
    return {
        "label": rule.label,
        "documents": tally.documents,
        "lines": tally.lines,
        "matches": tally.matches,
        "skipped_matches": tally.left_out,
        "unmatched_rows": idle,
    }
