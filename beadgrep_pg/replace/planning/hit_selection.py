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
    rule: int | None
    """The index of the rule that makes it. None for a link that follows."""


class _Shifts:
    """Maps offsets in a text after some edits back to the text before them."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        self._edits = edits
        grown = accumulate((len(new) - (end - start) for start, end, new in edits), initial=0)
        self._starts = [edit.start + shift for edit, shift in zip(edits, grown, strict=False)]

    def back(self, offset: int) -> tuple[int, int]:
        """The offset before the edits, and how far inside an edit's new text it lies, if at all."""
        index = bisect_right(self._starts, offset) - 1
        if index < 0:
            return offset, 0
        edit, inside = self._edits[index], offset - self._starts[index]
        if inside < len(edit.new):
            return edit.start, inside
        return edit.end + inside - len(edit.new), 0


class _Kept(NamedTuple):
    offset: int
    id: str
    old: str
    new: str
    rule: int


class HitSelection:
    """One document's edits, rule after rule.

    An id is made from the offset in the original document, so leaving out one rule's edit does not
    rename those of the next.
    """

    def __init__(self, name: str, content_hash: str, text: str, unwanted: Collection[str]) -> None:
        self._name, self._hash, self._text, self._unwanted = name, content_hash, text, unwanted
        self._earlier: list[_Shifts] = []
        self._kept: list[_Kept] = []
        self._excluded: list[_Kept] = []

    def keep(
        self, rule: int, text: str, edits: Sequence[Edit], *, forbids: bool = False
    ) -> list[bool]:
        """Whether each of a rule's edits of `text` is wanted. Those of a rule that `forbids` change
        nothing, and are listed all the same."""
        wanted = []
        for start, end, new in edits:
            deadline.check()
            offset, depths = start, []
            for shifts in reversed(self._earlier):
                offset, inside = shifts.back(offset)
                if inside:  # It tells apart the hits inside one earlier edit's new text.
                    depths.append(inside)
            edit = Edit(offset, offset + end - start, new)
            hit_id = edit.id(f"{self._name} {rule} {depths}", self._hash)
            wanted.append(hit_id not in self._unwanted)
            if not wanted[-1]:
                self._excluded.append(_Kept(offset, hit_id, text[start:end], new, rule))
            elif forbids or text[start:end] != new:
                self._kept.append(_Kept(offset, hit_id, text[start:end], new, rule))
        self._earlier.append(_Shifts([e for e, keep in zip(edits, wanted, strict=True) if keep]))
        return wanted

    def kept_edits(self) -> list[IdentifiedEdit]:
        """The wanted edits that change something, in the document's order."""
        return list(self._placed(self._kept))

    def excluded_edits(self) -> list[IdentifiedEdit]:
        return list(self._placed(self._excluded))

    def _placed(self, edits: list[_Kept]) -> Iterator[IdentifiedEdit]:
        text, line, line_start, position = self._text, 1, 0, 0
        for offset, hit_id, old, new, rule in sorted(edits, key=lambda kept: kept.offset):
            if breaks := text.count("\n", position, offset):
                line, line_start = line + breaks, text.rfind("\n", position, offset) + 1
            position = offset
            yield IdentifiedEdit(hit_id, line, offset - line_start + 1, old, new, rule)
