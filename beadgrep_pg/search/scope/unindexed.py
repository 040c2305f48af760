"""Searching files that are not in the index: a new folder's, hidden ones, or standard input.

Those that can hold the pattern go into temporary tables, where the usual statements find them.
Their blobs have negative numbers, and nothing outlasts the search's transaction.
"""

import re
from collections.abc import Callable, Iterator
from unicodedata import category

from beadgrep_pg import deadline
from beadgrep_pg.beads.layout import ABOUT
from beadgrep_pg.options.query import Query
from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.search.scope.parts import Disk, Part, Scope
from beadgrep_pg.sources.git import blob_id
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.sources.text import decode
from beadgrep_pg.store.bulk import copy_rows
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.sync import properties
from beadgrep_pg.sync.blobs import BLOB_TYPES, Blob, document_test, flavour_of, outlined, parse
from beadgrep_pg.sync.load import batches, contents

_UNREAD = -1
"""The blob of every file that cannot match, and so is not loaded."""
_FILE_TYPES = ("int4", "int4", "text", "int4", "bool", "text")
_DOTS = re.compile(r"(?:^|(?<=/))\.(?!agents/)")


def load(conn: Connection, scope: Scope, query: Query, matcher: Matcher) -> None:
    conn.execute(queries("loose")["create"])
    may_match, number = _prefilter(query, matcher), _UNREAD
    for disk, part in scope.disks.items():
        vault, is_document = part.vault.id, document_test(part.vault.documents)
        git = disk.folder.repository
        entries = {path: disk.entries[path] for path in _unstored(conn, part, disk, query.hidden)}
        for batch in batches(contents(disk.folder, entries)):
            deadline.renew()
            files, blobs = [], []
            for path, data, _ in batch:
                name = path if vault else path.rpartition("/")[2]
                kind = is_document(_DOTS.sub("", name) if query.hidden else name)
                blob, problem = _UNREAD, None
                if isinstance(data, Problem):
                    problem = data
                elif b"\0" in data and not decode(data):
                    problem = Problem.BINARY
                elif (kind or not query.files or query.has_conditions) and (
                    may_match(data) or _is_remarked(path, data) or _is_tested(query, data)
                ):
                    oid, blob = blob_id(data, git.object_format if git else "sha1"), number - 1
                    if parsed := parse(blob, oid, flavour_of(path, kind), data):
                        number = blob
                        blobs.append((vault, *outlined(parsed)))
                files.append((disk.number, vault, path, None if problem else blob, kind, problem))
            copy_rows(conn, "loose_files", _FILE_TYPES, files)
            copy_rows(
                conn,
                f"loose_blobs (vault, {', '.join(Blob._fields)})",
                (*BLOB_TYPES, "text"),
                blobs,
            )
            if query.where:
                keyed = properties.prepare(vault, ((blob[1], blob[-1]) for blob in blobs))
                properties.store(conn, keyed, "loose_properties")
    conn.execute(queries("loose")["split"])


def _is_remarked(path: str, data: bytes) -> bool:
    """Whether a reply may speak of a file that does not match: for its slug, or its lone CRs."""
    return path.endswith(ABOUT) or (b"\r" in data[:4096] and b"\n" not in data[:-1])


def _is_tested(query: Query, data: bytes) -> bool:
    """Whether conditions must see a file that cannot match: to list it, or to warn of it."""
    is_listed = query.has_conditions and (query.files or query.files_without_match)
    return is_listed or bool(query.where and data.count(b"-", 0, 16) >= 3)


def _unstored(conn: Connection, part: Part, disk: Disk, hidden: bool) -> Iterator[str]:
    """A hidden file that git tracks is stored, but never as a document, so it is read again."""
    stored = set()
    if not disk.is_all:
        stored = {
            path for (path,) in run(conn, f"SELECT path FROM files WHERE vault = {part.vault.id}")
        }
    for path in disk.entries:
        if path not in stored or (hidden and _DOTS.search(path)):
            yield path


def _prefilter(query: Query, matcher: Matcher) -> Callable[[bytes], bool]:
    """A test of a file's bytes that may pass too many files, never too few."""
    if query.invert or not query.use_index:
        return lambda data: True
    if not matcher.ascii_skeletons:
        # A letter that has no case is spelled outside ASCII in every encoding and normal form.
        is_wide = all(p.isalpha() and "Lo" in map(category, p) for p in query.patterns)
        return lambda data: not (is_wide and data.isascii())
    needles = {
        max(re.split("[\1-\6]", skeleton), key=len).lower().encode()
        for skeleton in matcher.ascii_skeletons
    }
    # UTF-16 spells everything differently, and a long s and the Kelvin sign fold to ASCII letters.
    others = (b"\0", "\u017f".encode(), "\u212a".encode())

    def may_match(data: bytes) -> bool:
        lowered = data.lower()
        return any(map(lowered.__contains__, needles)) or (
            (b"\0" in data or not data.isascii()) and any(map(data.__contains__, others))
        )

    return may_match
