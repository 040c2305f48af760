"""What a reply says besides its hits: why it may be empty, and what it could not see."""

import re

from beadgrep_pg.options.match import Match
from beadgrep_pg.search.find import Findings
from beadgrep_pg.search.scope import Scope
from beadgrep_pg.sources.text import BINARY, SYMLINK
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.queries import queries

_NAMED = 10
_LOOKS_LIKE_REGEX = re.compile(
    r"\.[*+?]|\\[.dwsbDWSB(\[]|\[.+\]|\S\|\S|^\^|\$$|\(\?|\{\d+,?\d*\}|\)[*+?]|\w[+?*]"
)
_LOOKS_LIKE_CODE = re.compile(r"\w(?:\(\)|\+\+|\[\w*\])|\$\w")


def hint(
    conn: Connection, scope: Scope, match: Match, findings: Findings, left_out: int
) -> str | None:
    if findings.total_matches:
        return None
    hints = []
    if findings.text_files:
        many = findings.text_files
        files = "1 text file holds" if many == 1 else f"{many} text files hold"
        hints.append(f"No document matches, but {files} hits: add --all (include_text_files).")
    elif scope.parts and not _has_files(conn, scope):
        hints.append(
            "No document is in scope: check the collection, globs and kinds, or add --all "
            "(include_text_files)."
        )
    if left_out:
        hints.append(f"Every match lies in what skip leaves out ({left_out}).")
    is_literal = not (match.regex or match.whole_url)
    if is_literal and any(map(_LOOKS_LIKE_REGEX.search, match.patterns)):
        hints.append(
            "The pattern looks like a regex, but was taken literally: set regex (drop -F)."
        )
    elif match.regex and not hints and any(map(_LOOKS_LIKE_CODE.search, match.patterns)):
        hints.append("The pattern was read as a regex: for literal text add -F (unset regex).")
    if not scope.parts:
        hints.append(
            "There is no vault to search: add one with `bead-vault add`, or ask for a grant."
        )
    return " ".join(hints) or None


def _has_files(conn: Connection, scope: Scope) -> bool:
    statement = f"SELECT 1 FROM ({scope.files('f.is_document')}) f WHERE {scope.wanted} LIMIT 1"
    return bool(conn.execute(statement).rowcount)


def skipped_files(conn: Connection, scope: Scope, found_any: bool) -> list[str]:
    """Warnings that name the files in scope whose text is not in the index."""
    if not scope.parts:
        return []
    # Among text files, pictures and links are no surprise, unless nothing was found.
    expected = f"(is_document OR problem NOT IN ('{BINARY}', '{SYMLINK}'))" if found_any else "true"
    statement = queries("search")["skipped"].format(
        files=scope.files("f.path, f.problem, f.is_document"),
        test=f"{scope.wanted} AND {expected}",
        limit=_NAMED,
    )
    # It holds no pattern, so it may be prepared.
    rows = conn.execute(statement).fetchall()
    warnings = []
    for rank, path, problem, _ in rows:
        part = scope.parts[rank]
        where = f" in {part.vault.name}" if part.named is None else ""
        warnings.append(f"Not searched{where}: {part.shown(path)} ({problem}).")
    if rows and rows[0][3] > len(rows):
        warnings.append(
            f"{rows[0][3] - len(rows)} more files were not searched; `bead-vault status` "
            f"lists them."
        )
    return warnings
