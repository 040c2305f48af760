"""Revisions: those that a token may name, and those that are named by time."""

import re

from beadgrep_pg.errors import invalid, not_found
from beadgrep_pg.options import dates
from beadgrep_pg.sources.git import Repository
from beadgrep_pg.uri import is_branch_name

_REFLOG = re.compile(r"(.*?)@\{(?!-\d+\}|(?i:u|upstream|push)\})([^}]*)\}")
_NAME_AND_PARENTS = re.compile(r"([^~^]+)(?:~[0-9]*|\^)*")
_FIRST_TIMESTAMP = 100_000_000  # Git reads a smaller number as a count of entries.


def require_plain(revision: str) -> None:
    """Refuse all but a ref, a hash or a date, and the first parents of a ref or a hash.

    The rest of git's syntax reads what a token may not see: `HEAD^{/regex}` searches every commit's
    message, `HEAD:path` tests for a path, and `@{1}` reads the server's reflog.
    """
    found = _NAME_AND_PARENTS.fullmatch(revision)
    if found and (found[1] in ("HEAD", "@") or is_branch_name(found[1])):
        return
    if dates.looks_like_date(revision):
        dates.seconds("the revision", revision, last=True)
        return
    raise invalid(
        f"The revision {revision[:100]!r} is not a ref, a hash or a date.",
        "Give a branch, a tag or a commit's hash, with ~N for an earlier commit, or a date like "
        "2024-03-01.",
    )


def as_of(git: Repository, tip: str | None, date: str) -> str:
    """The last commit up to `date`, along the first parents of `tip`."""
    limit = dates.seconds("the revision", date, last=True)
    asked = ("rev-list", "-1", "--first-parent", f"--min-age={limit}", str(tip), "--")
    if not (found := tip and limit >= 0 and git.text(*asked)):
        remedy = "Give a later date. A shallow clone lacks its older commits."
        raise not_found(f"The branch has no commit as early as {date}.", remedy)
    return found


def check_reflog(git: Repository, revision: str, is_resolved: bool) -> None:
    """Refuse a time before the reflog begins, for which git gives its oldest entry, and only
    warns."""
    if not (found := _REFLOG.match(revision)):
        return
    ref, when = found.groups()
    if is_resolved:
        if when.isdecimal() and int(when) < _FIRST_TIMESTAMP:
            return
        moment = int(git.text("rev-parse", f"--since={when}").partition("=")[2])
        shown = ("-g", "--no-show-signature", "--date=unix", "--format=%gd", "--end-of-options")
        entries = git.text("log", *shown, ref or git.head_ref() or "HEAD", "--")
        if any(int(time) <= moment for time in re.findall(r"(?m)@\{(\d+)\}$", entries)):
            return
    raise invalid(
        f"The reflog cannot answer {revision[:100]!r}: it holds only what this clone has seen.",
        "For the branch as it was on a day, give the date alone, like 2024-03-01.",
    )
