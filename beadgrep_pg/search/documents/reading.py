"""Reading one document from the index."""

import json

from beadgrep_pg.errors import invalid, no_such_file, not_found
from beadgrep_pg.notices import Wording
from beadgrep_pg.prose.sections import Section, named, sections_of
from beadgrep_pg.replies import Document
from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.results.fetcher import BlobInfo, Fetcher
from beadgrep_pg.search.scope.bead_places import Places, located
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.store.connection import Connection

MAX_CONTENT_BYTES = 256 * 2**10


def only_file(conn: Connection, scope: Scope) -> Found:
    """The file that the scope's one part names."""
    rows = run(conn, scope.files("f.path, f.blob, f.is_document, f.problem"))
    part = scope.parts[0]
    if not rows:
        when = f" as of {part.commit[:12]}" if part.commit else ""
        raise no_such_file(
            f"There is no document {part.file!r} in {part.vault.name}{when}.",
            "Take its URI from a search.",
        )
    part_index, path, blob, is_document, problem = rows[0]
    if problem:
        raise not_found(f"{path!r} is not indexed: {Problem(problem).text}.")
    return Found(part_index, path, blob, is_document)


def sections_in(blob: BlobInfo) -> list[Section]:
    return sections_of(json.loads(blob.outline or "[]"), blob.lines)


def _section(blob: BlobInfo, name: str) -> Section:
    if found := named(sections := sections_in(blob), name):
        return found
    known = ", ".join(repr(section.heading) for section in sections[:30])
    remedy = f"Its headings are {known}{', …' * (len(sections) > 30)}." if known else "It has none."
    raise not_found(f"The document has no heading {name[:200]!r}.", remedy)


def read(
    conn: Connection, scope: Scope, start_line: int, end_line: int | None, section: str | None
) -> Document:
    part, file, fetcher = scope.parts[0], only_file(conn, scope), Fetcher(conn, scope)
    [blob], [place] = fetcher.blobs([file], outlines=bool(section)), Places(conn, scope).of([file])
    if section:
        found = _section(blob, section)
        start_line, end_line = max(start_line, found.first), min(end_line or found.last, found.last)
        if start_line > end_line:
            raise invalid(
                "The line range is empty.", f"The section is lines {found.first} to {found.last}."
            )
    if start_line > max(blob.lines, 1):
        cause = Wording("{option:start_line} is {line}.", line=start_line)
        raise invalid(cause, f"The document has {blob.lines} lines.")
    last = min(end_line or blob.lines, blob.lines)
    content: list[bytes] = []
    room = MAX_CONTENT_BYTES
    for first in range(start_line, last + 1, 4096):
        wanted = [(0, line) for line in range(first, min(first + 4096, last + 1))]
        for _, number, text in fetcher.numbered([file], wanted):
            line = (text + blob.ending(number)).encode()
            room -= len(line)
            if room >= 0 or not content:
                content.append(line[:MAX_CONTENT_BYTES])
        if room < 0:
            break
    return {
        **located(part, file, blob, place),
        "content": b"".join(content).decode(errors="ignore"),
        "current_commit": part.commit or part.vault.commit,
        "content_hash": blob.content_hash,
        "total_lines": blob.lines,
        "start_line": start_line,
        "end_line": start_line + len(content) - 1,
        "truncated": room < 0,
    }
