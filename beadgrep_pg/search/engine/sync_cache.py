"""A cache of answers that hold until one of their vaults is next synced."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from beadgrep_pg.search.scope.parts import Part
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.vaults import read_consistently

_Item = TypeVar("_Item")
_MAX_ENTRIES = 20_000  # A server may have a few for each of thousands of vaults. Most are empty.
_cache: dict[bytes, tuple[Any, ...]] = {}


def until_next_sync(
    conn: Connection, parts: Sequence[Part], question: object, ask: Callable[[], Iterable[_Item]]
) -> tuple[_Item, ...]:
    """The rows that `ask` gives about these parts' files. The `repr` of `question` is their key in
    the cache, and must not depend on a search's pattern."""
    if any(part.disk for part in parts):  # No generation says when files on disk have changed.
        return tuple(ask())
    vaults = [part.vault for part in parts]
    asked = repr((question, [vault.row_version for vault in vaults]))
    key = hashlib.blake2b(asked.encode(), digest_size=16).digest()
    if (rows := _cache.get(key)) is None:
        # The search checks its own reads only at its end, when these rows would be cached already.
        rows = tuple(read_consistently(conn, vaults, ask))
        if len(_cache) >= _MAX_ENTRIES:
            _cache.clear()
        _cache[key] = rows
    return rows
