"""Hits with the commits that last changed their lines. Git is asked, for the hits shown alone."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from beadgrep_pg import deadline
from beadgrep_pg.errors import unavailable
from beadgrep_pg.events import Line, last_line
from beadgrep_pg.replies import Blame
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.history.document_history import UNCOMMITTED, DocumentLog
from beadgrep_pg.search.scope.parts import Part, Scope
from beadgrep_pg.sources.branch import Commit
from beadgrep_pg.sources.git import find_repository
from beadgrep_pg.sources.runner import GitError
from beadgrep_pg.store.connection import Connection

_AT_ONCE = 20_000


def blamed(
    conn: Connection,
    scope: Scope,
    file: Found,
    oid: str,
    lines: Iterable[Line],
) -> Iterator[Line]:
    part, remaining = scope.parts[file.part_index], iter(lines)
    scope, part, file = _in_own_repository(scope, part, file)
    while some := list(islice(remaining, _AT_ONCE)):
        deadline.check()
        hits, found = [n for line in some if line["hit"] for n in _spanned(line)], {}
        try:
            if part.vault.id in scope.sources:
                found = DocumentLog(conn, scope, part).blame(file, oid, hits)
        except GitError:
            if scope.caller.sees_host:
                raise
            raise unavailable(f"The source of {part.vault.name} cannot be read.") from None
        for line in some:
            blames = (found.get(number, UNCOMMITTED) for number in _spanned(line))
            yield {**line, "blame": max(blames, key=_recency)} if line["hit"] else line


def _spanned(line: Line) -> range:
    return range(line["line"], last_line(line) + 1)


def _recency(blame: Blame) -> tuple[bool, str]:
    """Sorts the newest last. A line that is not committed is newer than any."""
    return blame["date"] is None, blame["date"] or ""


def _in_own_repository(scope: Scope, part: Part, file: Found) -> tuple[Scope, Part, Found]:
    """The scope, part and file to blame. For a file in a submodule or a nested clone, they are
    restated for that repository. A token's narrowing cannot be applied to another repository's
    paths, so it keeps the vault's."""
    vault, own = part.vault, scope.sources.get(part.vault.id)
    if vault.kind != "folder" or part.commit or scope.caller.is_narrowed or "/" not in file.path:
        return scope, part, file
    place = Path(vault.source, file.path)
    git = find_repository(place.parent)
    if not (git and git.work_tree) or (own and own.git.git_dir == git.git_dir):
        return scope, part, file
    head = git.head()
    return (
        replace(scope, sources={vault.id: Commit(git, head, "", None)}),
        part._replace(vault=vault._replace(commit=head)),
        file._replace(path=str(place.relative_to(git.work_tree))),
    )
