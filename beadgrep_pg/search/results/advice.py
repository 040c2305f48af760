"""What a reply says besides its hits: why it may be empty, and what it could not see."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, option, some_of
from beadgrep_pg.options.match import Matching
from beadgrep_pg.search.engine.findings import Findings
from beadgrep_pg.search.engine.sync_cache import until_next_sync
from beadgrep_pg.search.scope.parts import IS_UNENTERED, Scope
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.encodings import not_utf8
from beadgrep_pg.store.queries import literal, queries
from beadgrep_pg.uri import is_within

EMPTY_SCOPE = Notice(
    NoticeCode.EMPTY_SCOPE,
    "No document is in scope: check the collection, globs and kinds, or add "
    "{option:include_text_files}.",
)
_NO_BEADS = Notice(
    NoticeCode.EMPTY_SCOPE,
    "No document is in scope: kinds hold only beads' files, in a .agents commons. For other "
    "documents, search with no {option:kind}.",
)
_NONE_PASS = Notice(
    NoticeCode.NONE_PASS_CONDITIONS,
    "No document in scope passes {option:having}, {option:lacking} and {option:where}.",
)
_TAKEN_LITERALLY = Notice(
    NoticeCode.LOOKS_LIKE_REGEX,
    "The pattern looks like a regex, but was taken literally: use {option:regex=true}.",
)
_TAKEN_AS_REGEX = Notice(
    NoticeCode.LOOKS_LITERAL,
    "The pattern was read as a regex: for literal text use {option:regex=false}.",
)
BACKSPACE = Notice(
    NoticeCode.BACKSPACE_IN_REGEX,
    "The regex holds a backspace, which is what \\b becomes between double quotes: for a word's "
    "edge, write \\\\b there.",
)
_NAMED = 10
_LOOKS_LIKE_REGEX = re.compile(
    r"\.[*+?]|\\[.dwsbDWSB(\[]|\[.+\]|\S\|\S|^\^|\$$|\(\?|\{\d+,?\d*\}|\)[*+?]|\w[+?*]"
)
_WIDE_ESCAPE = re.compile(r"\\[xu]0*(?:[89a-f][0-9a-f]|[1-9a-f][0-9a-f]{2})", re.IGNORECASE)
_LOOKS_LIKE_CODE = re.compile(r"\w(?:\(\)|\+\+|\[\w*\])|\$\w")


def why_empty(conn: Connection, scope: Scope, match: Matching, findings: Findings) -> list[Notice]:
    """Hints for a search that found nothing."""
    hints = []
    if count := findings.text_files:
        hints.append(
            Notice(
                NoticeCode.ONLY_TEXT_FILES_MATCH,
                "No document matches, but {count} text {files_hold} hits: add "
                "{option:include_text_files}.",
                count=count,
                files_hold="file holds" if count == 1 else "files hold",
            )
        )
    elif scope.blob_filter:
        # Of the files on disk, only those that could match were tested, so others may pass.
        if not (scope.reads_disk or has_files(conn, scope)):
            hints.append(_NONE_PASS)
    elif scope.parts and not has_files(conn, scope):
        hints.append(_NO_BEADS if scope.options.kind else EMPTY_SCOPE)
    if left_out := findings.left_out:
        hints.append(
            Notice(
                NoticeCode.ALL_IN_SKIPPED_REGIONS,
                "Every match lies in what {filter} leaves out ({count}).",
                filter=option("skip" if match.skip else "only"),
                count=left_out,
            )
        )
    is_literal = not (match.regex or match.whole_url or match.phrase)
    if is_literal and any(map(_LOOKS_LIKE_REGEX.search, match.patterns)):
        hints.append(_TAKEN_LITERALLY)
    elif has_backspace(match):
        hints.append(BACKSPACE)
    elif match.regex and not hints and any(map(_LOOKS_LIKE_CODE.search, match.patterns)):
        hints.append(_TAKEN_AS_REGEX)
    if not scope.parts and scope.options.files_from is None:
        remedy = "add one with `bead-vault add`" if scope.caller.sees_host else "ask for a grant"
        hints.append(
            Notice(NoticeCode.NO_VAULT, "There is no vault to search: {remedy}.", remedy=remedy)
        )
    return hints


def more_at_offset(offset: int) -> Notice:
    return Notice(
        NoticeCode.MORE_PAGES, "For the rest, pass {option:offset} {offset}.", offset=offset
    )


def has_backspace(match: Matching) -> bool:
    return match.regex and any("\b" in pattern for pattern in match.patterns)


def has_files(conn: Connection, scope: Scope) -> bool:
    statement = f"SELECT 1 FROM ({scope.files()}) f WHERE {scope.wanted} LIMIT 1"
    if scope.blob_filter:  # It comes from patterns, and nothing that does is cached.
        return bool(conn.execute(statement).rowcount)
    return bool(until_next_sync(conn, scope.parts, statement, lambda: conn.execute(statement)))


def encodings(conn: Connection, scope: Scope, match: Matching, *texts: str) -> list[str]:
    """If a pattern or one of `texts` is not ASCII, a warning that names the files in scope which
    are not Unicode. They may be in any other encoding."""
    is_escaped = match.regex and any(map(_WIDE_ESCAPE.search, match.patterns))
    if not scope.parts or (not is_escaped and all(map(str.isascii, (*match.patterns, *texts)))):
        return []
    question = scope.files(), scope.wanted, _NAMED, scope.blobs
    files = until_next_sync(
        conn, scope.parts, question, lambda: not_utf8(conn, *question, doubtful=True)
    )
    if not files:
        return []
    template = (
        "Not UTF-8, so read as Windows-1252: {paths}. If that is wrong, letters outside ASCII are "
        "missed or miswritten: save as UTF-8."
    )
    names = [scope.parts[file.part_index].described(file.path) for file in files]
    count = files[0].total
    return [Notice(NoticeCode.NOT_UTF8, template, paths=some_of(names, count), count=count)]


class UnsearchedFile(NamedTuple):
    """A file whose text is not in the index."""

    part_index: int
    path: str
    problem: str


def not_searched(
    scope: Scope, files: Sequence[UnsearchedFile], count: int, when: str = ""
) -> list[str]:
    """One warning for `count` files, which names the first few."""
    if not files:
        return []
    files = files[:_NAMED]
    parts = [scope.parts[file.part_index] for file in files]
    is_one_vault = parts[0].named is None and len({part.vault.id for part in scope.parts}) == 1
    names = []
    for part, (_, path, problem) in zip(parts, files, strict=True):
        # A submodule may lie above the folder from which paths are shown.
        name = path if is_one_vault or is_within(part.root, path) else part.described(path)
        names.append(f"{name} ({Problem(problem).text})")
    has_status = not when and count > len(files) and all(part.vault.is_stored for part in parts)
    return [
        Notice(
            NoticeCode.NOT_SEARCHED,
            "Not searched{where}: {paths}{listed}.",
            where=when or (f" in {parts[0].vault.name}" if is_one_vault else ""),
            paths=some_of(names, count),
            listed="; the vault's status lists them" if has_status else "",
            count=count,
            problem=files[0].problem,
        )
    ]


def skipped_files(conn: Connection, scope: Scope, found_any: bool) -> list[str]:
    """A warning that names the files in scope whose text is not in the index."""
    if not scope.parts:
        return []
    # Among text files, pictures and links are no surprise, unless nothing was found.
    is_surprise = "true"
    if found_any:
        is_surprise = f"(is_document OR problem NOT IN ('{Problem.BINARY}', '{Problem.SYMLINK}'))"
    is_file = f"NOT {IS_UNENTERED} AND {scope.wanted} AND {is_surprise}"
    if (wider := scope.of_unentered) is scope:
        return not_searched(scope, *_skipped(conn, scope, f"({IS_UNENTERED} OR {is_file})"))
    folders, folder_count = _skipped(conn, wider, IS_UNENTERED)
    files, file_count = _skipped(conn, scope, is_file)
    return not_searched(scope, folders + files, folder_count + file_count)


def submodules(conn: Connection, scope: Scope, by_vault: Mapping[int, Sequence[str]]) -> list[str]:
    """A warning that names those of the given submodules that may hold files in scope."""
    rows = [f"({vault}, {literal(path)})" for vault, paths in by_vault.items() for path in paths]
    if not rows:
        return []
    table = queries("search")["submodules"].format(rows=", ".join(rows))
    problem = literal(Problem.SUBMODULE_IN_COMMIT.value)
    files = " UNION ALL ".join(
        f"SELECT {g.part_index} AS part_index, f.path, {problem}::text AS problem "
        f"FROM ({table}) f WHERE {g.condition}"
        for g in scope.of_unentered.groups
    )
    return not_searched(scope, *_skipped(conn, scope, "true", files))


def _skipped(
    conn: Connection, scope: Scope, test: str, files: str = ""
) -> tuple[list[UnsearchedFile], int]:
    """The first few, and how many there are."""
    files = files or scope.files("f.path, f.problem, f.is_document")
    statement = queries("search")["skipped"].format(files=files, test=test, limit=_NAMED)
    rows = until_next_sync(conn, scope.parts, statement, lambda: conn.execute(statement))
    return [UnsearchedFile(*row[:-1]) for row in rows], rows[0][-1] if rows else 0
