"""A document's links and headings before and after a plan, and which became which."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from beadgrep_pg.prose.dialects import Flavour
from beadgrep_pg.prose.links import WrittenLink, as_json
from beadgrep_pg.prose.markdown import Markdown
from beadgrep_pg.prose.outline import Heading
from beadgrep_pg.replace.planning.edit import lf_text
from beadgrep_pg.sequence_diff import compare

# Past this many items, aligning two lists takes too long to be worth it.
_MAX_ALIGNED = 5000


class Shape(NamedTuple):
    """A Markdown text's own links, and the headings and anchors that links may lead to."""

    links: list[WrittenLink]
    outline: list[Heading]
    anchors: list[str]

    @classmethod
    def of(cls, data: bytes, flavour: Flavour, *, spaced: bool = False) -> "Shape":
        document = Markdown(lf_text(data), flavour, spaced=spaced)
        return cls(document.links, document.headings, document.anchors)

    @property
    def targets(self) -> list[str]:
        return [link.target for link in self.links]

    @property
    def titles(self) -> list[str]:
        return [title for _, _, title in self.outline]

    def as_draft(self) -> dict[str, str | None]:
        """This shape as one of the `documents` in the draft that `followed_links` takes in SQL."""
        return {
            "links": as_json(self.links),
            "anchors": "\n".join(self.anchors),
            "outline": json.dumps(self.outline),
        }


class Reshaped(NamedTuple):
    before: Shape
    after: Shape
    links: Mapping[int, int]
    """Each link's new number, by its old one."""
    headings: Mapping[int, int]
    """The same for its headings."""

    @classmethod
    def between(cls, before: Shape, after: Shape) -> "Reshaped":
        links = _aligned(before.targets, after.targets)
        return cls(before, after, links, _aligned(before.titles, after.titles))

    @property
    def differs(self) -> bool:
        old, new = self.before, self.after
        return (old.targets, old.titles, old.anchors) != (new.targets, new.titles, new.anchors)

    def lost_names(self) -> set[str]:
        """The anchors and titles that may no longer mean the heading that they did."""
        old, new = self.before, self.after
        kept = {*enumerate(new.anchors), *enumerate(new.titles)}
        return {name for _, name in {*enumerate(old.anchors), *enumerate(old.titles)} - kept}


def _aligned(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each old item that is still there, perhaps reworded, its new index."""
    if len(old) == len(new) and (old == new or sorted(old) != sorted(new)):
        return {index: index for index in range(len(old))}
    moves: dict[int, int] = {}
    matcher = compare(old, new, autojunk=len(old) > _MAX_ALIGNED)
    for _, first, last, start, end in matcher.get_opcodes():
        if last - first == end - start:
            moves.update(zip(range(first, last), range(start, end), strict=True))
    return moves
