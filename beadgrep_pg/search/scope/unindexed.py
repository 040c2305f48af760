"""Searching files that are not in the index: a new folder's, hidden ones, or standard input.

Those that may hold the pattern are loaded into tables that last only for the search's transaction.
The usual statements then find them there.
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
from beadgrep_pg.store import temporary
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.sync import properties
from beadgrep_pg.sync.blobs import BLOB_TYPES, Blob, document_test, flavour_of, outlined, parse
from beadgrep_pg.sync.load import batches, contents

_BLOB_COLUMNS = ("vault", *Blob._fields)
_HIDING_DOT = re.compile(r"(?:^|(?<=/))\.(?!agents/)")
"""The dot that makes a file or a folder hidden. `.agents` is searched, so its dot does not."""


def load(conn: Connection, scope: Scope, query: Query, matcher: Matcher) -> None:
    """List every file that `scope` reads from disk, and load the text of those that matter."""
    loader, may_match = temporary.TemporaryLoader(conn), _prefilter(query, matcher)
    for disk, part in scope.disks.items():
        vault, repository = part.vault, disk.folder.repository
        algorithm = repository.object_format if repository else "sha1"
        has_document_name = document_test(vault.documents)
        entries = {path: disk.entries[path] for path in _unstored(conn, part, disk, query.hidden)}
        for batch in batches(contents(disk.folder, entries)):
            deadline.renew()
            files, blobs = [], []
            for path, data, _ in batch:
                # A file outside any vault is judged by its name alone, whatever folder it is in.
                name = path if vault.is_stored else path.rpartition("/")[2]
                is_shown = query.hidden or path in disk.unhidden
                is_document = has_document_name(_HIDING_DOT.sub("", name) if is_shown else name)
                blob, problem = temporary.NOT_LOADED, None
                if isinstance(data, Problem):
                    problem = data
                elif b"\0" in data and not decode(data):
                    problem = Problem.BINARY
                elif (is_document or not query.files or query.has_conditions) and (
                    may_match(data)
                    or path.endswith(ABOUT)  # It has its bead's slug.
                    or _conditions_need(query, data)
                ):
                    blob = loader.new_blob_id()
                    flavour = flavour_of(path, is_document)
                    if parsed := parse(blob, blob_id(data, algorithm), flavour, data):
                        blobs.append(outlined(parsed))
                stored_blob = None if problem else blob
                files.append((disk.number, vault.id, path, stored_blob, is_document, problem))
            loader.add_files(files)
            blob_rows = ((vault.id, *blob) for blob in blobs)
            loader.add_blobs(_BLOB_COLUMNS, (*BLOB_TYPES, "text"), blob_rows)
            if query.where:
                rows = properties.prepare(vault.id, ((blob.id, blob.text) for blob in blobs))
                properties.store(conn, rows, temporary.PROPERTIES)
    loader.finish()


def _conditions_need(query: Query, data: bytes) -> bool:
    """Whether conditions must see a file that cannot match: to list it, or to warn of its front
    matter."""
    is_listed = query.has_conditions and (query.files or query.files_without_match)
    # In any encoding, the `---` or `+++` that opens front matter lies in the first 16 bytes.
    return is_listed or bool(query.where and max(map(data[:16].count, b"-+")) >= 3)


def _unstored(conn: Connection, part: Part, disk: Disk, hidden: bool) -> Iterator[str]:
    """The paths to read from disk: those that the index lacks. With `hidden`, also the hidden files
    that git tracks, because the index has those only as text files, and not as documents."""
    stored = set()
    if not disk.is_all:
        stored = {
            path for (path,) in run(conn, f"SELECT path FROM files WHERE vault = {part.vault.id}")
        }
    for path in disk.entries:
        if path not in stored or ((hidden or path in disk.unhidden) and _HIDING_DOT.search(path)):
            yield path


def _prefilter(query: Query, matcher: Matcher) -> Callable[[bytes], bool]:
    """A test of a file's bytes that may pass too many files, never too few. It looks for the
    longest literal piece of each skeleton, where characters 1 to 6 are gaps and anchors."""
    if query.invert or not query.use_index:
        return lambda data: True
    if not matcher.ascii_skeletons:
        # A letter that has no case is spelled outside ASCII in every encoding and normal form.
        needs_non_ascii = all(p.isalpha() and "Lo" in map(category, p) for p in query.patterns)
        return lambda data: not (needs_non_ascii and data.isascii())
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
