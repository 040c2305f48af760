"""The tags in a piece of HTML, which the Markdown parser hands over unread."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from beadgrep_pg.events import Span

TAG_OR_COMMENT = re.compile(
    r"(?s)<!--.*?(?:-->|\Z)"
    r"""|<(?P<closes>/?)(?P<name>[A-Za-z][\w.-]*+)(?:\s(?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)?/?>"""
)
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
CODE = ("code", "pre", "script", "style")
RAW_TEXT = ("pre", "script", "style")
"""Elements in which nothing is a link or a heading."""

_SHOWN = ("alt", "title", "label", "summary", "aria-label")
_ATTRIBUTE = re.compile(r"""\s([\w:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'<>{]++))""")


class Tag(NamedTuple):
    name: str
    """In lower case. Empty for a comment."""
    is_closing: bool
    start: int
    end: int

    def attributes(self, text: str) -> dict[str, Span]:
        """Where in `text` each attribute's value is."""
        found = _ATTRIBUTE.finditer(text, self.start, self.end)
        return {each[1].lower(): each.span(each.lastindex or 0) for each in found}

    def unseen_parts(self, text: str) -> Iterator[Span]:
        """All of the tag but the attributes' values that a reader is shown. A comment is prose."""
        if not self.name:
            return
        position, attributes = self.start, self.attributes(text)
        for start, end in sorted(attributes[name] for name in _SHOWN if name in attributes):
            yield position, start
            position = end
        yield position, self.end


def tags(text: str, start: int, end: int) -> Iterator[Tag]:
    for found in TAG_OR_COMMENT.finditer(text, start, end):
        yield Tag((found["name"] or "").lower(), bool(found["closes"]), *found.span())


def elements(found: Iterable[Tag], names: Collection[str]) -> Iterator[tuple[Tag, Tag | None]]:
    """The opening and closing tags of the outermost such elements. The last may not be closed."""
    opening = None
    for tag in found:
        if not opening and not tag.is_closing and tag.name in names:
            opening = tag
        elif opening and tag.is_closing and tag.name == opening.name:
            yield opening, tag
            opening = None
    if opening:
        yield opening, None
