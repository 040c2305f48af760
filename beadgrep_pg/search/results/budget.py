"""How much a reply may hold, and what it says when it had to be cut."""

import json
import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeVar

from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, joined
from beadgrep_pg.replies import Cut

LIMITS = {
    "matches_per_resource": 1000,
    "total_matches": 5000,
    "snippet_bytes": 4096,
    "snippet_bytes_per_resource": 262144,
    "total_snippet_bytes": 1048576,
}
MAX_LIST_BYTES = 2**20
SNIPPETS_PER_REPLY = 14
"""Under `max_chars`, one line may take at most this fraction of the reply."""
_LINES_CUT = Notice(NoticeCode.TEXT_CUT, "Long lines are cut to a window around the match.")
_MORE_PAGES = Notice(
    NoticeCode.MORE_PAGES,
    "The totals are exact, but the reply is cut. For the rest, pass next_cursor as "
    "{option:cursor}.",
)
_SHORTENED = "snippet_byte_limit"
_Item = TypeVar("_Item")


class Budget:
    """What is left of one reply's limits, as hits or changes are added to it."""

    def __init__(self, max_chars: int | None, overhead: int = 0) -> None:
        """`overhead` is how many of the `max_chars` the reply needs for all but its hits."""
        self.characters = max_chars - overhead if max_chars else math.inf
        self.matches = 0
        self.is_spent = False
        """A limit on the whole reply has been reached, so no other file's hit will fit."""
        self._text_bytes = 0
        self._reasons: set[str] = set()

    def charge(self, value: object, extra: int = 0) -> None:
        """Take the JSON of `value`, and `extra`, from the characters that are left."""
        if self.characters < math.inf:
            self.characters -= json_chars(value) + extra

    def admit(self, text_bytes: int, *, is_shortened: bool, **is_over: bool) -> bool:
        """Count one more hit, if it fits. `is_over` has the caller's own limits, by reason."""
        is_reply_over = {
            # The first hit is always returned, or the next page would never begin.
            "character_limit": self.characters < 0 and self.matches > 0,
            "total_match_limit": self.matches >= LIMITS["total_matches"],
            "total_snippet_byte_limit": self._text_bytes + text_bytes
            > LIMITS["total_snippet_bytes"],
        }
        if reached := [reason for reason, over in (is_reply_over | is_over).items() if over]:
            self._reasons.update(reached)
            self.is_spent |= any(is_reply_over.values())
            return False
        if is_shortened:
            self._reasons.add(_SHORTENED)
        self.matches += 1
        self._text_bytes += text_bytes
        return True

    def leave_out_files(self) -> None:
        self._reasons.add("resource_limit")

    def truncation(
        self, resources: int, next_cursor: Callable[[], str], other_hint: Notice | None = None
    ) -> Cut:
        """What the reply says of its limits. Its hint replaces the reply's own, so it repeats
        `other_hint`. `resources` is the limit on files or commits."""
        if not self._reasons:
            return {"truncated": False}
        others = [other_hint] if other_hint else []
        if self._reasons == {_SHORTENED}:
            return cut(self._reasons, resources, joined([_LINES_CUT, *others]))
        fields = cut(self._reasons, resources, joined([_MORE_PAGES, *others]))
        return {**fields, "next_cursor": next_cursor()}


def cut(reasons: Collection[str], resources: int, hint: str) -> Cut:
    """What any reply says when it does not hold everything."""
    return {
        "truncated": True,
        "truncation": {"reasons": sorted(reasons), "limits": {"resources": resources} | LIMITS},
        "hint": hint,
    }


def within_bytes(
    items: Sequence[_Item], size: Callable[[_Item], int], room: float = MAX_LIST_BYTES
) -> Sequence[_Item]:
    """As many of `items` as fit in `room`, and at least one."""
    total = 0
    for count, item in enumerate(items):
        total += size(item)
        if total > room:
            return items[: max(count, 1)]
    return items


def json_chars(value: object) -> int:
    """The characters that `value` takes in a JSON list, with the separator after it."""
    return len(json.dumps(value, ensure_ascii=False)) + len(", ")


class Snippet(NamedTuple):
    start: int
    """In characters from the start of the line."""
    text: str
    size: int
    """In bytes of UTF-8."""


def snippet(line: str, position: int, max_bytes: int) -> Snippet:
    """The line, or if it is too long a window on it that begins a little before `position`."""
    if len(line) <= max_bytes and (size := len(line.encode())) <= max_bytes:
        return Snippet(0, line, size)
    start = max(0, position - max_bytes // 16)
    window = line[start : start + max_bytes].encode()[:max_bytes].decode(errors="ignore")
    return Snippet(start, window, len(window.encode()))
