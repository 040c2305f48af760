"""Where the next page begins."""

import base64
import hashlib
import json
from bisect import bisect_left
from dataclasses import asdict, replace

from beadgrep_pg.errors import BeadGrepError, require_text
from beadgrep_pg.search.query import words
from beadgrep_pg.search.scope import Scope
from beadgrep_pg.store.queries import literal

Key = tuple[int, str]
"""A file's rank and path."""


class Cursor:
    """Every file up to `after` has been returned, but for the lines past those in `unfinished`."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.after: Key = (-1, "")
        self.unfinished: dict[Key, int] = {}
        if scope.query.cursor:
            self._decode(scope.query.cursor)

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
        listed = [self._digest(), *([names[rank], path, line] for (rank, path), line in places)]
        return (
            base64.urlsafe_b64encode(json.dumps(listed, ensure_ascii=False).encode())
            .decode()
            .rstrip("=")
        )

    def _decode(self, text: str) -> None:
        names = self._names()
        try:
            digest, *places = json.loads(base64.urlsafe_b64decode(text + "=="))
            if digest != self._digest() or not places:
                raise ValueError(digest)
            for index, (name, path, line) in enumerate(places):
                rank = bisect_left(names, name)
                is_there = names[rank : rank + 1] == [name]
                if index == 0:  # Its vault may have gone since.
                    self.after = (rank, require_text("cursor", path) if is_there else "")
                elif is_there:
                    self.unfinished[rank, require_text("cursor", path)] = int(line)
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
            raise BeadGrepError(
                "invalid_argument",
                "The cursor is not one of this search.",
                "Pass a reply's next_cursor unchanged, with the same pattern and scope.",
            ) from None

    def _names(self) -> list[str]:
        parts = self._scope.parts
        return [p.vault.name if p.named is None else f"{rank:08}" for rank, p in enumerate(parts)]

    def _digest(self) -> str:
        """Of the arguments that decide which lines match."""
        query = replace(
            self._scope.query,
            cursor=None,
            limit=1,
            context=0,
            before=None,
            after=None,
            then_ranked=False,
            sync=True,
            use_index=True,
            stats=False,
        )
        values = [
            value if isinstance(value, int) else words(value or None)
            for value in asdict(query).values()
        ]
        return hashlib.sha256(repr(values).encode()).hexdigest()[:8]
