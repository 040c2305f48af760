"""A cache of answers that hold until one of their vaults is next synced."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from beadgrep_pg.search.scope.parts import Part
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.vaults import read_consistently

_Item = TypeVar("_Item")
_MAX_ENTRIES = 96
_cache: dict[Hashable, tuple[Any, ...]] = {}


def until_next_sync(
    conn: Connection, parts: Sequence[Part], question: Hashable, ask: Callable[[], Iterable[_Item]]
) -> tuple[_Item, ...]:
    """The rows that `ask` gives about these parts' files. `question` is their key in the cache, and
    must not depend on a search's pattern."""
    if any(part.disk for part in parts):  # No generation says when files on disk have changed.
        return tuple(ask())
    vaults = [part.vault for part in parts]
    key = question, *((vault.key, vault.generation, vault.synced_at) for vault in vaults)
    if (rows := _cache.get(key)) is None:
        # The search checks its own reads only at its end, when these rows would be cached already.
        rows = tuple(read_consistently(conn, vaults, ask))
        if len(_cache) >= _MAX_ENTRIES:
            _cache.clear()
        _cache[key] = rows
    return rows
