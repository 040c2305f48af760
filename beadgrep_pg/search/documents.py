"""Reading one document from the index."""

from beadgrep_pg.errors import invalid, not_found
from beadgrep_pg.replies import Document
from beadgrep_pg.search.find import Found, run
from beadgrep_pg.search.lines import Fetcher
from beadgrep_pg.search.places import Places, located
from beadgrep_pg.search.scope import Scope
from beadgrep_pg.store.database import Connection

MAX_CONTENT_BYTES = 256 * 2**10


def only_file(conn: Connection, scope: Scope) -> Found:
    """The file that the scope's one part names."""
    rows = run(conn, scope.files("f.path, f.blob, f.is_document, f.problem"))
    part = scope.parts[0]
    if not rows:
        raise not_found(
            f"There is no document {part.file!r} in {part.vault.name}.",
            "Take its URI from a search.",
        )
    rank, path, blob, is_document, problem = rows[0]
    if problem:
        raise not_found(f"{path!r} is not indexed: {problem}.")
    return Found(rank, path, blob, is_document)


def read(conn: Connection, scope: Scope, start_line: int, end_line: int | None) -> Document:
    part, file, fetcher = scope.parts[0], only_file(conn, scope), Fetcher(conn, scope)
    [blob], [place] = fetcher.blobs([file], outlines=False), Places(conn, scope).of([file])
    if start_line > max(blob.lines, 1):
        raise invalid(f"start_line is {start_line}.", f"The document has {blob.lines} lines.")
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
