"""Reading vaults as one sync left them, and keeping answers that hold until the next."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from beadgrep_pg.search.scope.parts import Part
from beadgrep_pg.store import marks
from beadgrep_pg.store.connection import Connection

_Item = TypeVar("_Item")
_REMEMBERED = 96
_known: dict[Hashable, tuple[Any, ...]] = {}


def steadily(
    conn: Connection, parts: Sequence[Part], work: Callable[[], Iterable[_Item]]
) -> Iterable[_Item]:
    """What `work` gives. On Citus a snapshot is not enough to make that fresh and of one moment."""
    spread = {p.vault.id: p.vault.generation for p in parts if p.vault.is_distributed}
    return marks.steadily(conn, spread, work) if spread else work()


def until_next_sync(
    conn: Connection, parts: Sequence[Part], question: Hashable, ask: Callable[[], Iterable[_Item]]
) -> tuple[_Item, ...]:
    """The answer to a question about these parts' files, which no pattern is part of."""
    if any(part.disk for part in parts):
        return tuple(ask())
    key = question, *((p.vault.key, p.vault.generation, p.vault.synced_at) for p in parts)
    if (rows := _known.get(key)) is None:
        # The search learns only at its end that a shard has moved, and by then this would be kept.
        rows = tuple(steadily(conn, parts, ask))
        if len(_known) >= _REMEMBERED:
            _known.clear()
        _known[key] = rows
    return rows
