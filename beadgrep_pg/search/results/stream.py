"""A search as a stream of events."""

import marshal
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

from beadgrep_pg.beads.layout import COMMONS
from beadgrep_pg.events import Batch, End, Event, File
from beadgrep_pg.search.engine.find import Findings, Found, joined
from beadgrep_pg.search.engine.run import Search
from beadgrep_pg.search.scope.parts import Part

_AT_ONCE = 1000
_IN_MEMORY = 48 * 2**20


def events(search: Search, limit: int | None, offsets: bool) -> Iterator[Event]:
    search.count(limit, sort=bool(search.query.sort))
    yield from _one_by_one(search, search.files, offsets)
    yield _end(search)


def batches(search: Search, limit: int | None, separator: str | None) -> Iterator[Event | Batch]:
    """As `events`, but files outside beads come many at a time, and their lines as one text.

    No line then passes through Python by itself, or is matched twice.
    """
    query = search.query
    if query.is_list:
        search.count(limit, sort=bool(query.sort))
        for rank, files in groupby(search.files, lambda file: file.rank):
            yield _batch(search, rank, list(files), [])
    elif (
        search.is_counted_in_sql
        and search.scope.parts
        and not (limit or query.cursor or query.sort or query.blame)
    ):
        yield from _joined(search, separator)
    else:
        search.count(limit, sort=bool(query.sort))
        yield from _one_by_one(search, search.files, False)
    yield _end(search)


def _end(search: Search) -> End:
    end: End = {"type": "end", **search.totals, **search.remarks()}  # type: ignore[typeddict-item]
    if search.findings.text_files and search.findings.total_docs:
        end["text_files_left_out"] = search.findings.text_files
    return end


def _joined(search: Search, separator: str | None) -> Iterator[Event | Batch]:
    scope, chunks, documents, matches, text_files = search.scope, 0, 0, 0, 0
    asked = search.conn, scope, search.matcher, separator, search.query.max_count

    def kind(row: Any) -> tuple[int, bool]:
        return row[0], COMMONS in row[1] or in_commons[row[0]]

    in_commons = [bool(part.lead) for part in scope.parts]
    # All of it is read first, or a pager would keep the statement running past its time limit.
    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as spool:
        with joined(*asked) as (rows, methods):
            while chunk := list(islice(rows, _AT_ONCE // 4)):
                wanted = [row for row in chunk if row[-1] is not None]
                documents += len(wanted)
                text_files += len(chunk) - len(wanted)
                matches += sum(row[4] for row in wanted)
                data, chunks = marshal.dumps(wanted), chunks + 1
                spool.write(len(data).to_bytes(8) + data)
        search.findings = Findings(documents, matches, text_files, [], methods)
        spool.seek(0)
        for _ in range(chunks):
            chunk = marshal.loads(spool.read(int.from_bytes(spool.read(8))))
            for (rank, in_bead), alike in groupby(chunk, kind):
                some = list(alike)
                if in_bead:
                    yield from _one_by_one(search, [Found(*row[:-1]) for row in some], False)
                else:
                    yield _batch(search, rank, some, [row[-1] for row in some])


def _batch(search: Search, rank: int, rows: Sequence[Sequence[Any]], texts: list[str]) -> Batch:
    """`rows` begin as `Found` does."""
    part = search.scope.parts[rank]
    folder, skipped = _folder(search, part), len(part.root) + bool(part.root)
    if folder or part.named is not None:
        paths = [row[1][skipped:] for row in rows]
    else:
        paths = [search.uri(Found(*row[:4])) for row in rows]
    counts = [row[4] for row in rows]
    return Batch(
        type="batch", named=part.named, folder=folder, paths=paths, matches=counts, texts=texts
    )


def _one_by_one(search: Search, files: Sequence[Found], offsets: bool) -> Iterable[Event]:
    query = search.query
    for start in range(0, len(files), _AT_ONCE):
        some = files[start : start + _AT_ONCE]
        if query.is_list:
            yield from (_file(search, file) for file in some)
            continue
        places = dict(zip(some, search.places.of(some), strict=True))
        for in_bead, alike in groupby(some, lambda file: bool(places[file])):  # noqa: B023
            around = query.around if in_bead or not query.context_only_in_beads else (0, 0)
            for file, blob, lines in search.reader(around).read(list(alike), offsets=offsets):
                yield _file(search, file) | {"size": blob.size, "bead": places[file]}
                lines = search.blamed(file, blob, lines)
                shown = search.cursor.unfinished.get(file[:2], 0)
                yield from (line for line in lines if line["line"] > shown) if shown else lines


def _folder(search: Search, part: Part) -> str | None:
    on_disk = search.scope.caller.sees_host and part.vault.kind == "folder" and part.named is None
    return part.vault.source if on_disk else None


def _file(search: Search, file: Found) -> File:
    part = search.scope.parts[file.rank]
    folder = _folder(search, part)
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
