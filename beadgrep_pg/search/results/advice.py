"""What a reply says besides its hits: why it may be empty, and what it could not see."""

import re
from collections.abc import Mapping, Sequence

from beadgrep_pg.options.match import Match
from beadgrep_pg.search.engine.find import Findings
from beadgrep_pg.search.engine.sync_cache import until_next_sync
from beadgrep_pg.search.scope.parts import IS_UNENTERED, Scope
from beadgrep_pg.sources.text import BINARY, SUBMODULE_IN_COMMIT, SYMLINK
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.encodings import not_utf8
from beadgrep_pg.store.queries import integers, literal, queries
from beadgrep_pg.uri import is_within

EMPTY_SCOPE = (
    "No document is in scope: check the collection, globs and kinds, or add --all "
    "(include_text_files)."
)
_NO_BEADS = (
    "No document is in scope: kinds hold only beads' files, in a .agents commons. For other "
    "documents, search with no kind (akb_grep)."
)
BACKSPACE = (
    "The regex holds a backspace, which is what \\b becomes between double quotes: for a word's "
    "edge, write \\\\b there."
)
_NAMED = 10
_LOOKS_LIKE_REGEX = re.compile(
    r"\.[*+?]|\\[.dwsbDWSB(\[]|\[.+\]|\S\|\S|^\^|\$$|\(\?|\{\d+,?\d*\}|\)[*+?]|\w[+?*]"
)
_WIDE_ESCAPE = re.compile(r"\\[xu]0*(?:[89a-f][0-9a-f]|[1-9a-f][0-9a-f]{2})", re.IGNORECASE)
_LOOKS_LIKE_CODE = re.compile(r"\w(?:\(\)|\+\+|\[\w*\])|\$\w")


def hint(
    conn: Connection, scope: Scope, match: Match, findings: Findings, left_out: int
) -> str | None:
    if findings.total_docs:
        return None
    hints = []
    if findings.text_files:
        many = findings.text_files
        files = "1 text file holds" if many == 1 else f"{many} text files hold"
        hints.append(f"No document matches, but {files} hits: add --all (include_text_files).")
    elif scope.passing:
        # Of files on disk, only those that could match were tested.
        if not (scope.reads_disk or has_files(conn, scope)):
            hints.append("No document in scope passes having, lacking and where.")
    elif scope.parts and not has_files(conn, scope):
        hints.append(_NO_BEADS if scope.where.kind else EMPTY_SCOPE)
    if left_out:
        hints.append(
            f"Every match lies in what {'skip' if match.skip else 'only'} leaves out ({left_out})."
        )
    is_literal = not (match.regex or match.whole_url or match.phrase)
    if is_literal and any(map(_LOOKS_LIKE_REGEX.search, match.patterns)):
        hints.append(
            "The pattern looks like a regex, but was taken literally: set regex (drop -F)."
        )
    elif has_backspace(match):
        hints.append(BACKSPACE)
    elif match.regex and not hints and any(map(_LOOKS_LIKE_CODE.search, match.patterns)):
        hints.append("The pattern was read as a regex: for literal text add -F (unset regex).")
    if not scope.parts:
        hints.append(
            "There is no vault to search: "
            + ("add one with `bead-vault add`." if scope.caller.sees_host else "ask for a grant.")
        )
    return " ".join(hints) or None


def has_backspace(match: Match) -> bool:
    return match.regex and any("\b" in pattern for pattern in match.patterns)


def has_files(conn: Connection, scope: Scope) -> bool:
    statement = f"SELECT 1 FROM ({scope.files('f.is_document')}) f WHERE {scope.wanted} LIMIT 1"
    return bool(conn.execute(statement).rowcount)


def encodings(conn: Connection, scope: Scope, match: Match, *texts: str) -> list[str]:
    """If a pattern or one of `texts` is not ASCII, warnings that name the files in scope which were
    not read as UTF-8. One stray byte is enough to make a UTF-8 file one of them."""
    is_escaped = match.regex and any(map(_WIDE_ESCAPE.search, match.patterns))
    if not scope.parts or (not is_escaped and all(map(str.isascii, (*match.patterns, *texts)))):
        return []
    asked = scope.files(), scope.wanted, _NAMED, scope.blobs
    files = until_next_sync(conn, scope.parts, asked, lambda: not_utf8(conn, *asked))
    warnings = [
        f"Read as {file.encoding}, not UTF-8{_naming(scope, file.rank, file.path)}. If that is "
        "wrong, letters outside ASCII are missed or miswritten: save it as UTF-8."
        for file in files
    ]
    if files and (more := files[0].total - len(files)):
        warnings.append(f"{more} more files were not read as UTF-8{_where_listed(scope)}.")
    return warnings


def _where_listed(scope: Scope) -> str:
    return "; the vault's status lists them" * all(part.vault.id for part in scope.parts)


def _naming(scope: Scope, rank: int, path: str) -> str:
    part = scope.parts[rank]
    shown = path if is_within(part.root, path) else part.shown(path)
    return f"{f' in {part.vault.name}' if part.named is None else ''}: {shown}"


def skipped_files(conn: Connection, scope: Scope, found_any: bool) -> list[str]:
    """Warnings that name the files in scope whose text is not in the index, or not as lines."""
    if not scope.parts:
        return []
    # Among text files, pictures and links are no surprise, unless nothing was found.
    expected = f"(is_document OR problem NOT IN ('{BINARY}', '{SYMLINK}'))" if found_any else "true"
    is_file = f"NOT {IS_UNENTERED} AND {scope.wanted} AND {expected}"
    if (wider := scope.of_unentered) is scope:
        warnings = _not_searched(conn, scope, f"({IS_UNENTERED} OR {is_file})")
    else:
        warnings = _not_searched(conn, wider, IS_UNENTERED) + _not_searched(conn, scope, is_file)
    return warnings + _cr_only(conn, scope)


def submodules(conn: Connection, scope: Scope, by_vault: Mapping[int, Sequence[str]]) -> list[str]:
    """Warnings that name those of the given submodules that may hold files in scope."""
    rows = [f"({vault}, {literal(path)})" for vault, paths in by_vault.items() for path in paths]
    if not rows:
        return []
    table = queries("search")["submodules"].format(rows=", ".join(rows))
    files = " UNION ALL ".join(
        f"SELECT {g.rank} AS rank, f.path, {literal(SUBMODULE_IN_COMMIT)} AS problem "
        f"FROM ({table}) f WHERE {g.where}"
        for g in scope.of_unentered.groups
    )
    return _not_searched(conn, scope, "true", files)


def _not_searched(conn: Connection, scope: Scope, test: str, files: str = "") -> list[str]:
    files = files or scope.files("f.path, f.problem, f.is_document")
    statement = queries("search")["skipped"].format(files=files, test=test, limit=_NAMED)
    rows = until_next_sync(conn, scope.parts, statement, lambda: conn.execute(statement))
    warnings = [f"Not searched{_naming(scope, *row[:2])} ({row[2]})." for row in rows]
    if rows and rows[0][3] > len(rows):
        warnings.append(
            f"{rows[0][3] - len(rows)} more files were not searched{_where_listed(scope)}."
        )
    return warnings


def _cr_only(conn: Connection, scope: Scope) -> list[str]:
    statement = queries("encodings")["cr_only"].format(
        files=scope.files(),
        wanted=scope.wanted,
        blobs=scope.blobs,
        vaults=integers(part.vault.id for part in scope.parts),
        limit=_NAMED,
    )
    rows = until_next_sync(conn, scope.parts, statement, lambda: conn.execute(statement))
    warnings = [
        f"Lines end in CR alone{_naming(scope, rank, path)}. It is read as one line: save it with "
        "LF or CRLF."
        for rank, path, _ in rows
    ]
    if rows and (more := rows[0][2] - len(rows)):
        warnings.append(f"{more} more files end their lines in CR alone.")
    return warnings
