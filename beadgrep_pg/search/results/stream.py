"""A search as a stream of events."""

import marshal
import os
import tempfile
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from beadgrep_pg.beads.layout import COMMONS
from beadgrep_pg.events import Batch, End, Event, File
from beadgrep_pg.search.engine.find import files_with_text
from beadgrep_pg.search.engine.finders import LineFinder
from beadgrep_pg.search.engine.findings import Findings, Found
from beadgrep_pg.search.engine.run import Search
from beadgrep_pg.search.results.remarks import remarks, totals
from beadgrep_pg.search.scope.parts import Part

_FILES_AT_ONCE = 1000
_FILES_PER_CHUNK, _CHARACTERS_PER_CHUNK = 250, 2**20
_SPOOL_IN_MEMORY = 4 * 2**20
_LENGTH_BYTES = 8


def events(search: Search, limit: int | None, offsets: bool) -> Iterator[Event]:
    findings = search.find(limit, is_sorted=bool(search.query.sort))
    yield from _one_by_one(search, findings, offsets=offsets)
    yield _end(search, findings)


def batches(search: Search, limit: int | None, separator: str | None) -> Iterator[Event | Batch]:
    """As `events`, but files outside beads come many at a time, and their lines as one text.

    No line then passes through Python by itself, or is matched twice.
    """
    query = search.query
    is_as_stored = not query.blame and query.substitute is None
    wants_everything = is_as_stored and not (limit or query.cursor or query.sort)
    if query.is_list:
        findings = search.find(limit, is_sorted=bool(query.sort))
        for part_index, files in groupby(findings.files, lambda file: file.part_index):
            yield _batch(search, part_index, list(files), [])
    elif isinstance(search.finder, LineFinder) and search.scope.parts and wants_everything:
        findings = yield from _in_one_statement(search, separator)
    else:
        findings = search.find(limit, is_sorted=bool(query.sort))
        yield from _one_by_one(search, findings)
    yield _end(search, findings)


def _end(search: Search, findings: Findings) -> End:
    fields = remarks(search, findings, search.follow_up(findings))
    end: End = {"type": "end", **totals(findings), **fields}
    return end


def _in_one_statement(
    search: Search, separator: str | None
) -> Generator[Event | Batch, None, Findings]:
    """Yield every hit, and return the totals."""
    scope = search.scope
    is_in_commons = [bool(part.lead) for part in scope.parts]

    def part_and_bead(row: Sequence[Any]) -> tuple[int, bool]:
        part_index, path = row[:2]
        return part_index, COMMONS in path or is_in_commons[part_index]

    matches_column = Found._fields.index("matches")
    chunks = total_docs = total_matches = text_files = 0
    # All rows are read first, or a pager would keep the statement running past its time limit.
    with tempfile.SpooledTemporaryFile(_SPOOL_IN_MEMORY) as spool:
        with files_with_text(
            search.conn, scope, search.matcher, separator, search.query.max_count
        ) as (rows, methods):
            for chunk in _chunks(rows):
                wanted = [row for row in chunk if row[-1] is not None]
                total_docs += len(wanted)
                text_files += len(chunk) - len(wanted)
                total_matches += sum(row[matches_column] for row in wanted)
                data = marshal.dumps(wanted)
                spool.writelines([len(data).to_bytes(_LENGTH_BYTES), data])
                chunks += 1
        spool.seek(0)
        for _ in range(chunks):
            chunk = marshal.loads(spool.read(int.from_bytes(spool.read(_LENGTH_BYTES))))
            for (part_index, may_be_in_bead), alike in groupby(chunk, part_and_bead):
                run = list(alike)
                files = [Found._make(row[:-1]) for row in run]
                if may_be_in_bead:  # Its hits are cited by bead, which a batch cannot do.
                    yield from _one_by_one(search, Findings(files=files))
                else:
                    yield _batch(search, part_index, files, [row[-1] for row in run])
    return Findings(total_docs, total_matches, text_files, methods=methods)


def _chunks(rows: Iterable[Sequence[Any]]) -> Iterator[list[Sequence[Any]]]:
    """The rows in lists of bounded size, since each list is copied on its way to the output."""
    chunk, characters = [], 0
    for row in rows:
        chunk.append(row)
        characters += len(row[-1] or "")
        if len(chunk) == _FILES_PER_CHUNK or characters >= _CHARACTERS_PER_CHUNK:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def _batch(search: Search, part_index: int, files: Sequence[Found], texts: list[str]) -> Batch:
    part = search.scope.parts[part_index]
    folder = _local_folder(search, part)
    if folder or part.named is not None:
        root_length = len(f"{part.root}/") if part.root else 0
        paths = [file.path[root_length:] for file in files]
    else:
        paths = list(map(search.uri, files))
    counts = [file.matches for file in files]
    return Batch(
        type="batch", named=part.named, folder=folder, paths=paths, matches=counts, texts=texts
    )


def _one_by_one(search: Search, findings: Findings, *, offsets: bool = False) -> Iterable[Event]:
    query = search.query
    for start in range(0, len(findings.files), _FILES_AT_ONCE):
        files = findings.files[start : start + _FILES_AT_ONCE]
        if query.is_list:
            yield from (_file(search, file) for file in files)
            continue
        places = dict(zip(files, search.places.of(files), strict=True))
        for in_bead, alike in groupby(files, lambda file: bool(places[file])):  # noqa: B023
            around = query.around if in_bead or not query.context_only_in_beads else (0, 0)
            reader = search.reader(findings, around)
            for file, blob, lines in reader.read(list(alike), offsets=offsets):
                yield _file(search, file) | {"size": blob.size, "bead": places[file]}
                lines = search.blamed(file, blob, lines)
                if last_shown := search.cursor.unfinished.get(file.key):
                    lines = (line for line in lines if line["line"] > last_shown)
                yield from lines


def _local_folder(search: Search, part: Part) -> str | None:
    """The vault's folder, if the caller may know it and did not name a path of its own."""
    on_disk = search.scope.caller.sees_host and part.vault.kind == "folder" and part.named is None
    return part.vault.source if on_disk else None


def _file(search: Search, file: Found) -> File:
    part = search.scope.parts[file.part_index]
    folder = _local_folder(search, part)
    return {
        "type": "file",
        "vault": part.vault.name,
        "uri": search.uri(file),
        "path": part.shown(file.path),
        "named": part.named,
        "local_path": folder and os.path.join(folder, file.path),
        "matches": file.matches,
        "size": 0,
        "bead": None,
    }
