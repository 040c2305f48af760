"""Where the next page begins.

Every `next_cursor` is the same thing: a digest of the query, and a list of bookmarks.
"""

import base64
import json
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from beadgrep_pg.errors import BeadGrepError, invalid, require_text
from beadgrep_pg.notices import Wording
from beadgrep_pg.options.declare import declared
from beadgrep_pg.options.query import Query
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.queries import literal

FileKey = tuple[int, str]
"""A file's part index and path. Results are in this order."""
_BEFORE_ALL: FileKey = (-1, "")


class Bookmark(NamedTuple):
    """A place in the results, by names that still hold after a sync."""

    part: str
    """A vault's name, or the number of a path that was named."""
    item: str
    """A file's path, or in history a commit's id."""
    position: int
    """The last line of that file, or change of that commit, that has been returned."""


def encode(query: Query, bookmarks: Iterable[Bookmark]) -> str:
    text = json.dumps([_digest(query), *bookmarks], ensure_ascii=False)
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def decode(query: Query) -> list[Bookmark]:
    """The bookmarks in the query's cursor: at least one, or none if it has no cursor."""
    if not query.cursor:
        return []
    try:
        digest, *listed = json.loads(base64.urlsafe_b64decode(query.cursor + "=="))
        if digest == _digest(query) and listed:
            return [
                Bookmark(_text(part), _text(item), int(position)) for part, item, position in listed
            ]
    except (ValueError, TypeError, OverflowError, RecursionError):
        pass
    raise refusal("The cursor is not one of this search.")


def refusal(cause: str) -> BeadGrepError:
    remedy = (
        "Pass a reply's next_cursor unchanged as {option:cursor}, with the same pattern and scope."
    )
    return invalid(cause, Wording(remedy))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return require_text("cursor", value)


def _digest(query: Query) -> str:
    """A digest of the options that decide which lines match."""
    return query.digest(each.name for each in declared(Query) if each.decides)


class Cursor(NamedTuple):
    """Bookmarks, resolved to the files of one scope."""

    after: FileKey = _BEFORE_ALL
    """Every file up to this one has been returned, at least in part."""
    unfinished: Mapping[FileKey, int] = MappingProxyType({})
    """For each file that was returned only in part, the last line returned."""

    @classmethod
    def of(cls, query: Query, scope: Scope) -> "Cursor":
        if not (bookmarks := decode(query)):
            return cls()
        names = _part_names(scope)
        last, *others = bookmarks
        # If the last file's vault has gone since, go on from the start of the next vault.
        after = bisect_left(names, last.part), last.item if last.part in names else ""
        unfinished = {
            (bisect_left(names, each.part), each.item): each.position
            for each in others
            if each.part in names
        }
        return cls(after, unfinished)

    def admits(self, key: FileKey) -> bool:
        """Whether the file has hits that have not been returned."""
        return key > self.after or key in self.unfinished

    def sql(self) -> str:
        """`admits`, on the columns `part_index` and `path`."""
        if self.after == _BEFORE_ALL:
            return "true"
        comparisons = [(">", self.after), *(("=", key) for key in self.unfinished)]
        tests = (
            f"(part_index, path) {operator} ({part_index}, {literal(path)})"
            for operator, (part_index, path) in comparisons
        )
        return f"({' OR '.join(tests)})"

    def encode(self, query: Query, scope: Scope) -> str:
        names = _part_names(scope)
        places = [(self.after, 0), *self.unfinished.items()]
        return encode(query, (Bookmark(names[index], path, line) for (index, path), line in places))


def _part_names(scope: Scope) -> list[str]:
    """A name for each part of the scope, such that the names sort in the parts' order."""
    return [
        part.vault.name if part.named is None else f"{index:08}"
        for index, part in enumerate(scope.parts)
    ]
