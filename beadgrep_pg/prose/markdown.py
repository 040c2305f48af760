"""A Markdown document's headings, links, anchors and regions, all from one parse."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import accumulate

from beadgrep_pg.events import Span
from beadgrep_pg.prose import commonmark, extensions, html_tags
from beadgrep_pg.prose.anchors import slugs
from beadgrep_pg.prose.commonmark import LinkNode, Nodes
from beadgrep_pg.prose.front_matter import body_start
from beadgrep_pg.prose.html_tags import Tag
from beadgrep_pg.prose.links import WIKI_LINK, Link, read_target
from beadgrep_pg.prose.outline import BREAK, MAX_HEADING, Heading

_ATX_OPENING = re.compile(r"[ \t]*+#{1,6}(?:[ \t]+|$)")
_ATX_CLOSING = re.compile(r"(?:^|[ \t])#+$")
_HOLDS_MARKDOWN = re.compile(r"<\w[^<>]*?\smarkdown(?:=\"?(?:1|block|span)|[\s>])")
_TARGET = re.compile(r"[ \t]*+(?:\n[ \t>]*+)?(?:<((?:[^<>\n\\]|\\.)*+)>|(\S*+))")
_LABEL = re.compile(r"(?s)\[(?:[^\]\\]|\\.)*+\]:")
_BLOCK_ID = re.compile(r"(?m)\^(?<!\S\^)[A-Za-z0-9-]{1,200}$")
_CODE_SPAN = re.compile(r"`[^`]+`")
_LINKING_ATTRIBUTE = {"a": "href", "img": "src"}

# The last of the signs without which there is no heading, link into the vault, or HTML tag.
_UP_TO_LAST_SIGN = re.compile(
    r"(?s).*(?:[#^]|\]\((?!https?:)|\][:\]]|<(?!https?:)[A-Za-z!/]|[-=][ \t\r]*\n)"
)


def structure_of(text: str) -> "Markdown":
    """For the headings, links and anchors alone. Many short notes have a title and no other
    structure, and what follows the paragraph of the last sign of any is not parsed."""
    last_sign = _UP_TO_LAST_SIGN.match(text)
    end = text.find("\n\n", last_sign.end() - 1) + 1 if last_sign else 0
    return Markdown(text[:end] if end or not last_sign else text)


class Markdown:
    """`text` has lines that end in LF. Every range is in characters of it.

    `spaced` also takes what would be a link but for a space in its target, as a replace may leave.
    """

    def __init__(self, text: str, *, is_mdx: bool = False, spaced: bool = False) -> None:
        self._text = text
        self._body_start = body = body_start(text)
        # To Markdown, but not to a search, a lone CR ends a line.
        source = extensions.blanked(text[:body]) + text[body:].replace("\r", " ")
        source = extensions.with_admonitions_as_items(source)
        if spaced:
            source = extensions.with_unbroken_targets(source)
        if is_mdx:  # It has no indented code, and the children of its elements are Markdown.
            source = extensions.without_indents(source)
        self._source = source
        self._nodes = commonmark.parse(source)
        self._tags = list(self._read_tags())
        for start, end in self._nodes.html:
            if is_mdx or _HOLDS_MARKDOWN.search(source, start, end):
                self._parse_inside_html(start, end)

    @cached_property
    def headings(self) -> list[Heading]:
        """In document order, with those in quotes, in lists and in HTML."""
        found = [
            (start, level, self._title(start, end)) for start, end, level in self._nodes.headings
        ]
        for opening, closing in self._html_headings:
            inside = html_tags.TAG_OR_COMMENT.sub("", self._text[opening.end : closing.start])
            found.append((opening.start, int(opening.name[1]), " ".join(inside.split())))
        found.sort()
        lines = self._line_numbers([start for start, _, _ in found])
        return [
            (line, level, title[:MAX_HEADING])
            for line, (_, level, title) in zip(lines, found, strict=True)
        ]

    @cached_property
    def anchors(self) -> list[str]:
        """One for each heading, and then HTML's ids and Obsidian's `^block` ids."""
        ids = [
            self._text[start:end]
            for tag in self._tags
            for name, (start, end) in tag.attributes(self._text).items()
            if name in ("id", "name") and 0 < end - start <= MAX_HEADING
        ]
        blocks = _BLOCK_ID.findall(self._text) if "^" in self._text else []
        return slugs(self.headings) + [name for name in ids if "\n" not in name] + blocks

    @cached_property
    def links(self) -> list[Link]:
        """Those into the vault. A link by reference is given once, at its definition."""
        targets = [(span, False) for span in self._targets()]
        targets += [(span, True) for span in self._wiki_targets()]
        targets.sort()
        found = []
        lines = self._line_numbers([start for (start, _), _ in targets])
        for line, ((start, end), is_wiki) in zip(lines, targets, strict=True):
            if named := read_target(target := self._text[start:end], is_wiki):
                found.append(Link(line, is_wiki, target, *named, start))
        return found

    def regions(self) -> Iterator[tuple[str, int, int]]:
        """Ranges that are `frontmatter`, `code`, `headings` or `urls`. They may overlap."""
        text, nodes = self._text, self._nodes
        yield "frontmatter", 0, self._body_start
        yield from (("code", *span) for span in self._code)
        for start, end, _ in nodes.headings:
            yield "headings", start, end
        for opening, closing in self._html_headings:
            yield "headings", opening.start, closing.end
        for link in nodes.links:
            # In `[text]`, `[text][]` and `<url>`, the text is what names the target.
            has_own_text = link.kind in ("Inline", "Reference")
            yield "urls", self._after_text(link) if has_own_text else link.start, link.end
        for start, end in nodes.definitions.values():
            yield "urls", start, end
            # A label must go on matching the links that use it, whose code is left alone.
            yield from (("code", *code.span()) for code in _CODE_SPAN.finditer(text, start, end))
        yield from (("urls", *span) for span in self._wiki_targets())

    def _read_tags(self) -> Iterator[Tag]:
        """Without those that a `<pre>`, a `<script>` or a `<style>` block holds."""
        for start, end in self._nodes.html:
            raw = ""
            for tag in html_tags.tags(self._source, start, end):
                if not raw:
                    raw = tag.name if tag.name in html_tags.RAW_TEXT and not tag.is_closing else ""
                    yield tag
                elif tag.is_closing and tag.name == raw:
                    raw = ""
                    yield tag

    def _parse_inside_html(self, start: int, end: int) -> None:
        html = self._source[start:end]
        if not html[1:7].lower().startswith(html_tags.RAW_TEXT):
            inside = extensions.without_indents("\n" + extensions.without_tags(html))
            _add_shifted(self._nodes, commonmark.parse(inside), start - 1)

    def _closed_elements(self, names: Collection[str]) -> list[tuple[Tag, Tag]]:
        found = html_tags.elements(self._tags, names)
        return [(opening, closing) for opening, closing in found if closing]

    @cached_property
    def _html_headings(self) -> list[tuple[Tag, Tag]]:
        return self._closed_elements(html_tags.HEADINGS)

    @cached_property
    def _code(self) -> list[Span]:
        elements = self._closed_elements(html_tags.CODE)
        return self._nodes.code + [(opening.start, closing.end) for opening, closing in elements]

    def _title(self, start: int, end: int) -> str:
        rows = self._text[start:end].replace("\r", " ").rstrip().split("\n")
        if len(rows) == 1 and (opening := _ATX_OPENING.match(rows[0])):
            return _ATX_CLOSING.sub("", rows[0][opening.end() :][:MAX_HEADING]).strip()
        return BREAK.join(row.lstrip(" \t>").rstrip() for row in rows[:-1])

    def _after_text(self, link: LinkNode) -> int:
        return self._source.index("]", link.text_end) + 1

    def _targets(self) -> Iterator[Span]:
        for link in self._nodes.links:
            if link.kind == "Inline":
                yield self._target(self._after_text(link) + len("("), link.end - len(")"))
        for start, end in self._nodes.definitions.values():
            if label := _LABEL.search(self._source, start, end):
                yield self._target(label.end(), end)
        for tag in self._tags:
            attribute = _LINKING_ATTRIBUTE.get(tag.name)
            if attribute and (span := tag.attributes(self._text).get(attribute)):
                yield span

    def _target(self, start: int, end: int) -> Span:
        found = _TARGET.match(self._source, start, end)
        return found.span(found.lastindex or 0) if found else (start, start)

    def _wiki_targets(self) -> Iterator[Span]:
        """They are no part of CommonMark, and Obsidian takes them in front matter too."""
        if "[[" not in self._text:
            return
        comments = [(tag.start, tag.end) for tag in self._tags if not tag.name]
        hidden = _Ranges(self._code + comments)
        labels = {label.lower() for label in self._nodes.definitions}
        for link in WIKI_LINK.finditer(self._text):
            is_escaped = self._text[link.start() - 1 : link.start()] == "\\"
            # `[[label]]` is a link by reference in brackets, if that label is defined.
            if not (is_escaped or link.start() in hidden or link[1].lower() in labels):
                yield link.span(1)

    def _line_numbers(self, ascending: list[int]) -> Iterator[int]:
        line, position = 1, 0
        for offset in ascending:
            line += self._text.count("\n", position, offset)
            position = offset
            yield line


class _Ranges:
    """Tells whether an offset lies in any of some ranges."""

    def __init__(self, spans: list[Span]) -> None:
        spans = sorted(spans)
        self._starts = [start for start, _ in spans]
        self._furthest_end = list(accumulate((end for _, end in spans), max))

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._starts, offset) - 1
        return index >= 0 and offset < self._furthest_end[index]


def _add_shifted(nodes: Nodes, more: Nodes, by: int) -> None:
    nodes.code += [(start + by, end + by) for start, end in more.code]
    nodes.headings += [h._replace(start=h.start + by, end=h.end + by) for h in more.headings]
    nodes.links += [
        link._replace(start=link.start + by, end=link.end + by, text_end=link.text_end + by)
        for link in more.links
    ]
