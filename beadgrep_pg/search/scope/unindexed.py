"""Searching files that are not in the index: a new folder's, hidden ones, or standard input.

Those that may hold the pattern are loaded into tables that last only for the search's transaction.
The usual statements then find them there.
"""

import re
from collections.abc import Callable, Iterator

from beadgrep_pg import deadline
from beadgrep_pg.beads.layout import ABOUT
from beadgrep_pg.options.query import Query
from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.search.scope.parts import Disk, Part, Scope
from beadgrep_pg.search.scope.prefilter import Prefilter
from beadgrep_pg.sources.git import blob_id
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.sources.text import decode
from beadgrep_pg.store import temporary
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import integers
from beadgrep_pg.sync import properties
from beadgrep_pg.sync.blobs import BLOB_TYPES, Blob, document_test, flavour_of, outlined, parse
from beadgrep_pg.sync.load import batches, contents

_BLOB_COLUMNS = ("vault", *Blob._fields)
_HIDING_DOT = re.compile(r"(?:^|(?<=/))\.(?!agents/)")
"""The dot that makes a file or a folder hidden. `.agents` is searched, so its dot does not."""


def load(
    conn: Connection, scope: Scope, query: Query, matcher: Matcher, *, only_hits: bool = False
) -> None:
    """List every file that `scope` reads from disk, and load the text of those that matter.

    `only_hits` says that the search will read no line but those that match, and no outline.
    """
    loader, prefilter = temporary.TemporaryLoader(conn), Prefilter(matcher)
    whole_blobs = []
    for disk, part in scope.disks.items():
        vault, repository = part.vault, disk.folder.repository
        algorithm = repository.object_format if repository else "sha1"
        is_document = _document_test(part, disk, query.hidden)
        entries = {path: disk.entries[path] for path in _unstored(conn, part, disk, query.hidden)}
        if not (query.has_conditions or query.files):
            worth_reading = prefilter.worth_reading(disk.folder.root, entries)
            passed_over = [
                path
                for path, entry in entries.items()
                if not (path in worth_reading or entry.problem or path.endswith(ABOUT))
            ]
            loader.add_files(
                (disk.number, vault.id, path, temporary.NOT_LOADED, is_document(path), None)
                for path in passed_over
            )
            for path in passed_over:
                del entries[path]
        for batch in batches(contents(disk.folder, entries)):
            deadline.renew()
            files, blobs = [], []
            for path, data, _ in batch:
                blob, problem = temporary.NOT_LOADED, None
                has_slug = path.endswith(ABOUT)
                if isinstance(data, Problem):
                    problem = data
                elif b"\0" in data and not decode(data):
                    problem = Problem.BINARY
                elif (not query.files or query.has_conditions or is_document(path)) and (
                    has_slug or prefilter.may_match(data) or _conditions_need(query, data)
                ):
                    blob = loader.new_blob_id()
                    flavour = flavour_of(path, is_document(path))
                    if parsed := parse(blob, blob_id(data, algorithm), flavour, data):
                        blobs.append(parsed if only_hits else outlined(parsed))
                    whole_blobs += [blob] if has_slug else []
                stored_blob = None if problem else blob
                files.append((disk.number, vault.id, path, stored_blob, is_document(path), problem))
            loader.add_files(files)
            blob_rows = ((vault.id, *blob) for blob in blobs)
            loader.add_blobs(_BLOB_COLUMNS, (*BLOB_TYPES, "text"), blob_rows)
            if query.where:
                rows = properties.prepare(vault.id, ((blob.id, blob.text) for blob in blobs))
                properties.store(conn, rows, temporary.PROPERTIES)
    kept_lines = f"blob = ANY({integers(whole_blobs)}) OR {matcher.by_scan}"
    loader.finish(kept_lines if only_hits else "true")


def _document_test(part: Part, disk: Disk, hidden: bool) -> Callable[[str], bool]:
    has_document_name, is_stored = document_test(part.vault.documents), part.vault.is_stored
    if is_stored and not (hidden or disk.unhidden):
        return has_document_name

    def is_document(path: str) -> bool:
        # A file outside any vault is judged by its name alone, whatever folder it is in.
        name = path if is_stored else path.rpartition("/")[2]
        is_shown = hidden or path in disk.unhidden
        return has_document_name(_HIDING_DOT.sub("", name) if is_shown else name)

    return is_document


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
