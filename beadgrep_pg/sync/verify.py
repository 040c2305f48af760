"""Comparing the index with its source, line by line."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import zip_longest

from beadgrep_pg.progress import Progress
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.sources.snapshot import Source
from beadgrep_pg.sources.text import decode
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync import tables
from beadgrep_pg.sync.load import batches, contents, stored_path


def differences(
    conn: Connection, vault: VaultRow, source: Source, progress: Progress
) -> Iterator[tuple[str, str]]:
    """Each path at which the two differ, with how."""
    stored = {row[0]: row[1:] for row in conn.execute(tables.statement("stored_blobs", vault))}
    entries = source.snapshot().entries
    progress.start(f"Verifying {vault.name}", len(entries))
    statement = tables.statement("blob_texts", vault)
    for batch in batches(contents(source, entries)):
        numbers = [stored[path][2] for path, _, _ in batch if path in stored]
        found = conn.execute(statement, [vault.id, numbers], prepare=False)
        texts = {blob: text if numbered else None for blob, text, numbered in found}
        for path, data, _ in batch:
            if (shown := stored_path(path)) != path:
                path, data = shown, Problem.PATH_TOO_LONG
            if path not in stored:
                yield path, "is not in the index"
                continue
            content_hash, problem, blob = stored.pop(path)
            if fault := _fault(data, content_hash, problem, texts.get(blob, "")):
                yield path, fault
        progress.advance(len(batch))
    progress.finish()
    for path in stored:
        yield path, "is in the index, but not in the source"


def _fault(
    data: bytes | Problem, content_hash: str, problem: str | None, text: str | None
) -> str | None:
    decoded = None if isinstance(data, Problem) else decode(data)
    if isinstance(data, Problem) or decoded is None:
        reason = data if isinstance(data, Problem) else Problem.BINARY
        return None if problem == reason else f"should be skipped as {reason.text}"
    if text is None:
        return "has lines missing or repeated"
    ours, theirs = text.split("\n")[:-1], decoded.lines()
    if ours != theirs:
        same = next(n for n, (a, b) in enumerate(zip_longest(ours, theirs)) if a != b)
        return f"differs at line {same + 1}"
    return None if content_hash == sha256(data).hexdigest() else "differs in its bytes"
