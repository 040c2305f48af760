"""Where the next page begins."""

import base64
import json
from bisect import bisect_left

from beadgrep_pg.errors import invalid, require_text
from beadgrep_pg.options.declare import declared
from beadgrep_pg.options.query import Query
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.queries import literal

Key = tuple[int, str]
"""A file's rank and path."""


class Cursor:
    """Every file up to `after` has been returned, but for the lines past those in `unfinished`."""

    def __init__(self, scope: Scope, query: Query) -> None:
        self._scope = scope
        self._query = query
        self.after: Key = (-1, "")
        self.unfinished: dict[Key, int] = {}
        if query.cursor:
            self._decode(query.cursor)

    def admits(self, key: Key) -> bool:
        return key > self.after or key in self.unfinished

    def sql(self) -> str:
        """`admits`, on the columns `rank` and `path`."""
        tests = [f"(rank, path) > ({self.after[0]}, {literal(self.after[1])})"]
        tests += [f"(rank, path) = ({rank}, {literal(path)})" for rank, path in self.unfinished]
        return f"({' OR '.join(tests)})" if self.after[0] >= 0 else "true"

    def encode(self) -> str:
        names = self._names()
        places = [(self.after, 0), *self.unfinished.items()]
        listed = [
            self.digest(self._query),
            *([names[rank], path, line] for (rank, path), line in places),
        ]
        text = json.dumps(listed, ensure_ascii=False)
        return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")

    def _decode(self, text: str) -> None:
        names = self._names()
        try:
            digest, *places = json.loads(base64.urlsafe_b64decode(text + "=="))
            if digest != self.digest(self._query) or not places:
                raise ValueError(digest)
            for index, (name, path, line) in enumerate(places):
                rank = bisect_left(names, name)
                is_there = names[rank : rank + 1] == [name]
                if index == 0:  # Its vault may have gone since.
                    self.after = (rank, require_text("cursor", path) if is_there else "")
                elif is_there:
                    self.unfinished[rank, require_text("cursor", path)] = int(line)
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
            raise invalid(
                "The cursor is not one of this search.",
                "Pass a reply's next_cursor unchanged, with the same pattern and scope.",
            ) from None

    def _names(self) -> list[str]:
        parts = self._scope.parts
        return [p.vault.name if p.named is None else f"{rank:08}" for rank, p in enumerate(parts)]

    @staticmethod
    def digest(query: Query) -> str:
        """Of the arguments that decide which lines match."""
        return query.digest(each.name for each in declared(Query) if each.decides)
