"""A Markdown document's headings, links, anchors and regions, all from one parse."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import accumulate, zip_longest
from typing import NamedTuple

from beadgrep_pg.events import Span
from beadgrep_pg.prose import commonmark, extensions, html_tags
from beadgrep_pg.prose.anchors import ATTRIBUTES, id_in, slug, slugs, tab_slugs
from beadgrep_pg.prose.commonmark import LinkNode, Nodes
from beadgrep_pg.prose.dialects import Flavour
from beadgrep_pg.prose.front_matter import body_start
from beadgrep_pg.prose.html_tags import Tag
from beadgrep_pg.prose.links import WIKI_LINK, WrittenLink, read_target
from beadgrep_pg.prose.outline import BREAK, MAX_HEADING, Heading

_ATX_OPENING = re.compile(r"[ \t]*+#{1,6}[ \t]*+")
_ATX_CLOSING = re.compile(r"(?:^|[ \t])#+$")
_HOLDS_MARKDOWN = re.compile(r"<\w[^<>]*?\smarkdown(?:=\"?(?:1|block|span)|[\s>])")
_TARGET = re.compile(r"[ \t]*+(?:\n[ \t>]*+)?(?:<((?:[^<>\n\\]|\\.)*+)>|(\S*+))")
_LABEL = re.compile(r"(?s)\[(?:[^\]\\]|\\.)*+\]:")
_BLOCK_ID = re.compile(r"(?m)\^(?<!\S\^)[A-Za-z0-9-]{1,200}$")
_CODE_SPAN = re.compile(r"`[^`]+`")
_LINKING_ATTRIBUTES = {
    **dict.fromkeys(("a", "area", "link"), ("href",)),
    **dict.fromkeys(("img", "source"), ("src", "srcset")),
    **dict.fromkeys(("audio", "embed", "iframe", "script", "track"), ("src",)),
    "object": ("data",),
    "video": ("src", "poster"),
}
_INCLUDE = re.compile(r"(?m)^[ \t]*+(?::::[ \t]+[\w.]|-+8<-+[ \t\n]|\{%-?[ \t]*include|\{!).*")
_PLACEHOLDER = re.compile(r"^<!--.*-->$|\{[{%]")
"""In a heading, this is for a hook or a macro to fill in."""
_TAB = re.compile(r'(?m)^[ \t]*+===[+!]* "(.*)"')
_FENCE_WITH_ATTRIBUTES = re.compile(rf"(?m)^[ \t]*+(?:```|~~~)[^{{\n]*+({ATTRIBUTES.pattern})")
_TEMPLATE_TAG = re.compile(r"\{\{[^{}]{0,1000}+\}\}|\{%[^%]{0,1000}+%\}")
# As in Pandoc, `$5 or $6` is no formula: the dollars must touch it, and no word follows the last.
_MATH = re.compile(r"\$\$[^$]{1,10000}+\$\$|(?<![\w\\$])\$(?!\s)[^$\n]{1,1000}+(?<!\s)\$(?!\w)")
_MDX_EXPRESSION = re.compile(r"(?<!\\)\{(?!/\*)[^{}<]{0,1000}+\}")
_MDX_MODULE = re.compile(r"(?m)^(?:import|export) .*+(?:\n.++)*+")
_CALLOUT = re.compile(r"\[![\w-]+\]|^[ \t>]*+:{3,}[\w-]+", re.MULTILINE)
_IN_SRCSET = re.compile(r"(\S*[^\s,])[^,]*+,?")
_TAG = re.compile(r"(?<!\S)#[^\W\d][\w/-]*")
_FOOTNOTE = re.compile(r"\[\^[^\[\]\n]++\]")

ANY_ANCHOR = "*"
"""Among the anchors of a page that gets more of them when its site is built."""

_PLAIN_TITLE = re.compile(r"# ([^\W_][^\n\r\[\]<&_\\`#^{]{0,100}+)\n")
# What any other heading, link into the vault or anchor needs: a sign, and that sign in its place.
_SIGNS = (
    ("#", re.compile(r"(?m)^(?:[^\w\n`#]|\d)*+#|^(?:!!!|\?\?\?|===)")),
    ("]", re.compile(r"\](?:\((?!https?:)|[:\]])")),
    ("<", re.compile(r"<(?!https?:)[A-Za-z!/]")),
    ("^", _BLOCK_ID),
    ("\n", re.compile(r"\n[ \t>]*+[-=]++[ \t\r]*+\n")),
)


class Structure(NamedTuple):
    """What a sync stores of a document."""

    headings: list[Heading]
    links: list[WrittenLink]
    anchors: list[str]


def structure_of(text: str, flavour: Flavour = Flavour.GITHUB) -> Structure:
    """Many short notes have a title and no other structure, and need no parse."""
    if not flavour.is_mkdocs and (title := _PLAIN_TITLE.match(text)):
        rest = text[title.end() - 1 :]
        for sign, in_place in _SIGNS:
            if sign in rest and in_place.search(rest):
                break
        else:
            heading = title[1].strip()
            return Structure([(1, 1, heading)], [], [slug(heading)])
    return Markdown(text, flavour).structure


class Markdown:
    """`text` has lines that end in LF. Every range is in characters of it.

    `spaced` also takes what would be a link but for a space in its target, as a replace may leave.
    """

    def __init__(
        self, text: str, flavour: Flavour = Flavour.GITHUB, *, spaced: bool = False
    ) -> None:
        self._text, self._flavour = text, flavour
        is_mdx = flavour == Flavour.MDX
        self._body_start = body = body_start(text)
        # The parser would end a line at a lone CR. A search does not, and their lines must agree.
        source = extensions.blanked(text[:body]) + text[body:].replace("\r", " ")
        source = extensions.with_admonitions_as_items(source)
        source = extensions.with_definitions_as_items(source)
        if flavour.is_mkdocs:
            source = extensions.with_spaced_headings(source)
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

    @property
    def structure(self) -> Structure:
        return Structure(self.headings, self.links, self.anchors)

    @cached_property
    def headings(self) -> list[Heading]:
        """The headings in document order, including those in quotes, in lists and in HTML."""
        found = [
            (start, level, self._title(start, end)) for start, end, level in self._nodes.headings
        ]
        for opening, closing in self._html_headings:
            inside = html_tags.TAG_OR_COMMENT.sub("", self._text[opening.end : closing.start])
            found.append((opening.start, int(opening.name[1]), " ".join(inside.split())))
        found = sorted(heading for heading in found if heading[0] not in self._commented)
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
        others = [name for name in ids if "\n" not in name] + blocks
        if not self._flavour.is_mkdocs:
            return slugs(self.headings) + others
        code = _Ranges(self._code)
        lists = [each[0] for each in ATTRIBUTES.finditer(self._text) if each.start() not in code]
        lists += _FENCE_WITH_ATTRIBUTES.findall(self._text)
        listed = [name for each in lists if (name := id_in(each))]
        of_headings = slugs(self.headings, self._flavour, listed)
        others += self._tab_anchors(of_headings)
        has_include = any(each.start() not in code for each in _INCLUDE.finditer(self._text))
        if has_include or any(_PLACEHOLDER.search(title) for _, _, title in self.headings):
            others.append(ANY_ANCHOR)
        return of_headings + listed + others

    def _tab_anchors(self, of_headings: list[str]) -> Iterator[str]:
        tabs = list(_TAB.finditer(self._text))
        heading_lines = [line for line, _, _ in self.headings]
        for tab, line in zip(tabs, self._line_numbers([tab.start() for tab in tabs]), strict=True):
            above = bisect_right(heading_lines, line)
            yield from tab_slugs(tab[1][:MAX_HEADING], of_headings[above - 1] if above else "")

    @cached_property
    def links(self) -> list[WrittenLink]:
        """The links that lead into the vault. A link by reference is given once, at its
        definition."""
        targets = [(span, "markdown") for span in self._inline_targets()]
        targets += self._defined_targets()
        targets += [(span, "html") for span in self._html_targets()]
        targets += [(span, "wiki") for span in self._wiki_targets()]
        targets.sort()
        found = []
        lines = self._line_numbers([start for (start, _), _ in targets])
        for line, ((start, end), kind) in zip(lines, targets, strict=True):
            if named := read_target(target := self._text[start:end], kind == "wiki"):
                is_unseen = kind == "unused" or start in self._commented
                found.append(
                    WrittenLink(
                        line, kind == "wiki", target, *named, start, kind == "html", is_unseen
                    )
                )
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

    def markup(self) -> Iterator[Span]:
        """What a reader does not see, or what only a tool reads. Unlike the region `urls`, it
        leaves out the text of a link that is also its label."""
        text = self._text
        for link in self._nodes.links:
            is_address = link.kind in ("Autolink", "Email")
            yield link.start if is_address else self._after_text(link), link.end
        yield from self._nodes.definitions.values()
        yield from self._wiki_targets()
        for tag in self._tags:
            yield from tag.unseen_parts(text)
        forms = [ATTRIBUTES, _BLOCK_ID, _CALLOUT, _INCLUDE, extensions.ADMONITION, _FOOTNOTE, _TAG]
        for form in [*forms, _MDX_MODULE] if self._flavour == Flavour.MDX else forms:
            yield from (found.span() for found in form.finditer(text))

    def expressions(self) -> Iterator[Span]:
        """Formulas, templates' tags and MDX's expressions: a program reads the words in them."""
        # Code is blanked first, so that a dollar or a brace in it pairs with none outside it.
        pieces, position = list[str](), 0
        for start, end in sorted(self._code):
            if start >= position:
                pieces += self._text[position:start], extensions.blanked(self._text[start:end])
                position = end
        text = "".join(pieces) + self._text[position:]
        forms = [_MATH, _TEMPLATE_TAG]
        for form in [*forms, _MDX_EXPRESSION] if self._flavour == Flavour.MDX else forms:
            yield from (found.span() for found in form.finditer(text))

    def self_labelled(self) -> list[tuple[Span, int, str]]:
        """For each `[text]` and `[text][]`: the range of its text, its end, and its label."""
        return sorted(
            ((self._source.index("[", link.start) + 1, self._after_text(link) - 1), *rest)
            for link in self._nodes.links
            if link.kind in ("Shortcut", "Collapsed")
            for rest in [(self._end_of(link), link.label)]
        )

    def _end_of(self, link: LinkNode) -> int:
        """The parser leaves the `[]` of a collapsed link out of its range."""
        return self._after_text(link) + (len("[]") if link.kind == "Collapsed" else 0)

    def _read_tags(self) -> Iterator[Tag]:
        """The HTML tags, except those that a `<pre>`, a `<script>` or a `<style>` block holds."""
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

    @cached_property
    def _commented(self) -> "_Ranges":
        """Obsidian's `%% comments %%`. One that is never closed runs to the end."""
        if self._flavour != Flavour.OBSIDIAN or "%%" not in self._text:
            return _NO_RANGES
        code = _Ranges(self._code)
        marks = [each.start() for each in re.finditer("%%", self._text) if each.start() not in code]
        return _Ranges(list(zip_longest(marks[::2], marks[1::2], fillvalue=len(self._text))))

    def _inline_targets(self) -> Iterator[Span]:
        for link in self._nodes.links:
            if link.kind == "Inline":
                yield self._target(self._after_text(link) + len("("), link.end - len(")"))

    def _defined_targets(self) -> Iterator[tuple[Span, str]]:
        used = {_label_key(link.label) for link in self._nodes.links if link.label}
        for name, (start, end) in self._nodes.definitions.items():
            if label := _LABEL.search(self._source, start, end):
                kind = "markdown" if _label_key(name) in used else "unused"
                yield self._target(label.end(), end), kind

    def _html_targets(self) -> Iterator[Span]:
        for tag in self._tags:
            for name in _LINKING_ATTRIBUTES.get(tag.name, ()):
                span = tag.attributes(self._text).get(name)
                if span and name == "srcset":
                    yield from (url.span(1) for url in _IN_SRCSET.finditer(self._text, *span))
                elif span:
                    yield span

    def _target(self, start: int, end: int) -> Span:
        found = _TARGET.match(self._source, start, end)
        return found.span(found.lastindex or 0) if found else (start, start)

    def _wiki_targets(self) -> Iterator[Span]:
        """The targets of `[[wiki links]]`. A regex finds them, since they are no part of
        CommonMark, and Obsidian takes them in front matter too."""
        if "[[" not in self._text:
            return
        comments = [(tag.start, tag.end) for tag in self._tags if not tag.name]
        hidden = _Ranges(self._code + comments)
        labels = {label.lower() for label in self._nodes.definitions}
        for link in WIKI_LINK.finditer(self._text):
            is_escaped = self._text[link.start() - 1 : link.start()] == "\\"
            # `[[label]]` is a link by reference in brackets, if that label is defined.
            if not (is_escaped or link.start() in hidden or link[0][2:-2].lower() in labels):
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


_NO_RANGES = _Ranges([])


def _label_key(label: str) -> str:
    return " ".join(label.casefold().split())


def _add_shifted(nodes: Nodes, more: Nodes, by: int) -> None:
    nodes.code += [(start + by, end + by) for start, end in more.code]
    nodes.headings += [h._replace(start=h.start + by, end=h.end + by) for h in more.headings]
    nodes.links += [
        link._replace(start=link.start + by, end=link.end + by, text_end=link.text_end + by)
        for link in more.links
    ]
