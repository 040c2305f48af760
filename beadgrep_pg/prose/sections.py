"""A document's sections, and finding one by name."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from beadgrep_pg.prose import outline
from beadgrep_pg.prose.anchors import slug, slugs


class Section(NamedTuple):
    heading: str
    level: int
    anchor: str
    chain: str
    """Its heading under those above it, as a hit's `section` has them."""
    first: int
    own_last: int
    """The line before the next heading."""
    last: int
    """The last line of its last subsection."""


def sections_of(headings: list[outline.Heading], lines: int) -> list[Section]:
    chains = outline.sections(headings, [line for line, _, _ in headings])
    found, ends = [], [lines] * 7  # By level, where a section that begins here ends.
    for (line, level, text), anchor, chain in reversed(
        list(zip(headings, slugs(headings), chains, strict=True))
    ):
        found.append(Section(text, level, anchor, chain, line, ends[6], ends[level]))
        ends[level:] = [line - 1] * (7 - level)
    return found[::-1]


def named(sections: Sequence[Section], name: str) -> Section | None:
    """The first with this text, else this anchor or chain, else one that reads the same."""
    name = normalize("NFC", name.strip())
    bare = name.lstrip("#").strip()
    comparisons: list[tuple[str | None, Callable[[Section], str]]] = [
        (name, lambda section: normalize("NFC", section.heading)),
        (name, lambda section: normalize("NFC", section.heading).replace(outline.BREAK, " ")),
        (unquote(bare), lambda section: section.anchor),
        (name, lambda section: normalize("NFC", section.chain)),
        (slug(bare) or None, lambda section: slug(section.heading)),
    ]
    for wanted, key in comparisons:
        if found := next((section for section in sections if key(section) == wanted), None):
            return found
    return None
