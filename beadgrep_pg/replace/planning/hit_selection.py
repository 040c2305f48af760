"""Naming each edit of a document, so that a reviewer can leave some out."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from beadgrep_pg import deadline
from beadgrep_pg.replace.planning.edit import Edit


class IdentifiedEdit(NamedTuple):
    """An edit as a reviewer sees it. `line` and `col` are in the document as it is, from 1."""

    id: str
    line: int
    col: int
    old: str
    new: str


class _Shifts:
    """Where a place in the text after some edits was before them."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        self._edits = edits
        grown = accumulate((len(new) - (end - start) for start, end, new in edits), initial=0)
        self._starts = [edit.start + shift for edit, shift in zip(edits, grown, strict=False)]

    def back(self, place: int) -> tuple[int, int]:
        """That, and how far into an edit's new text it lies."""
        index = bisect_right(self._starts, place) - 1
        if index < 0:
            return place, 0
        edit, inside = self._edits[index], place - self._starts[index]
        if inside < len(edit.new):
            return edit.start, inside
        return edit.end + inside - len(edit.new), 0


class HitSelection:
    """One document's edits, rule after rule.

    An id is made from the place in the document as it is, so leaving out one rule's edit does not
    rename those of the next.
    """

    def __init__(self, name: str, content_hash: str, text: str, unwanted: Collection[str]) -> None:
        self._name, self._hash, self._text, self._unwanted = name, content_hash, text, unwanted
        self._earlier: list[_Shifts] = []
        self._kept: list[tuple[int, str, str, str]] = []
        self.excluded: list[str] = []

    def keep(self, rule: int, text: str, edits: Sequence[Edit]) -> list[bool]:
        """Whether each of a rule's edits of `text` is wanted."""
        wanted = []
        for start, end, new in edits:
            deadline.check()
            place, depths = start, []
            for shifts in reversed(self._earlier):
                place, inside = shifts.back(place)
                depths += [inside] if inside else []
            edit = Edit(place, place + end - start, new)
            name = edit.id(f"{self._name} {rule} {depths}", self._hash)
            wanted.append(name not in self._unwanted)
            if not wanted[-1]:
                self.excluded.append(name)
            elif text[start:end] != new:
                self._kept.append((place, name, text[start:end], new))
        self._earlier.append(_Shifts([e for e, keep in zip(edits, wanted, strict=True) if keep]))
        return wanted

    def named(self) -> Iterator[IdentifiedEdit]:
        text, line, line_start, position = self._text, 1, 0, 0
        for place, name, old, new in sorted(self._kept, key=lambda kept: kept[0]):
            if breaks := text.count("\n", position, place):
                line, line_start = line + breaks, text.rfind("\n", position, place) + 1
            position = place
            yield IdentifiedEdit(name, line, place - line_start + 1, old, new)
