"""Where a text's code, URLs, headings and front matter lie, so that a rule can mind them."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from operator import or_

from beadgrep_pg.events import Span
from beadgrep_pg.prose import front_matter, html_tags
from beadgrep_pg.prose.dialects import flavour_by_name
from beadgrep_pg.prose.outline import is_markdown

URL = re.compile(
    r"(?:\b[A-Za-z][A-Za-z0-9+.-]{0,30}:\\?/\\?/|\bwww\.|\bmailto:)"
    r"""(?:[^\s<>()\[\]"`]|\([^\s()]*\))+"""
)
_URL_ATTRIBUTE = re.compile(r"""(?i)\b(?:href|src)\s{0,8}=\s{0,8}(?:"[^"]*"|'[^']*'|[^\s"'<>]+)""")
# Outside code, these still name something that a new word would not: `docs/setup.md`, `./setup`,
# `help@example.org`.
_PATH_OR_ADDRESS = re.compile(
    r"(?<![\w.@/~-])(?:(?:~|\.{0,2})/[\w.-][\w./-]*+|[\w.-]++@[\w-]++\.[\w.-]++|[\w./-]+\."
    r"(?:mdx?|html?|txt|pdf|png|jpe?g|gif|svg|json|ya?ml|toml|csv|com|org|net|io|dev)\b)"
)
_JSON_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?(\s*+:)?')
_MARGIN = re.compile(r"[ \t]*+\n[ \t>]*")


class Regions:
    """The regions of a text, whose lines end in LF, as far as they bear on `spans`."""

    def __init__(self, path: str, text: str, kinds: Collection[str], spans: Sequence[Span]) -> None:
        self._text = text
        self._spans = spans
        self._masks = {kind: bytearray(len(text) + 1) for kind in kinds}
        """For each kind, a byte for each character: 1 if it lies in such a region."""
        for kind, start, end in _by_syntax(path, text, "markup" in kinds):
            self._mark(kind, start, end)
        # A bare URL is one in any kind of file.
        for start, end in _lines_of(text, spans) if {"urls", "markup"} & set(kinds) else ():
            for regex in (URL, _URL_ATTRIBUTE):
                for url in regex.finditer(text, start, end):
                    self._mark("urls", *url.span())
                    self._mark("markup", *url.span())
            for name in _PATH_OR_ADDRESS.finditer(text, start, end) if "markup" in kinds else ():
                self._mark("markup", *name.span())

    def touching(self, kinds: Collection[str]) -> list[bool]:
        """For each span, whether any of it lies in a region of these kinds."""
        mask = self._union(kinds)
        return [mask.find(1, start, max(end, start + 1)) >= 0 for start, end in self._spans]

    def holding(self, kinds: Collection[str]) -> list[bool]:
        """For each span, whether all of it does, but for line breaks and their margins."""
        mask = self._union(kinds)

        def holds(start: int, end: int) -> bool:
            while (start := mask.find(0, start, end)) >= 0:
                if not (margin := _MARGIN.match(self._text, start, end)):
                    return False
                start = margin.end()
            return True

        return [bool(mask[start]) and holds(start, end) for start, end in self._spans]

    def _mark(self, kind: str, start: int, end: int) -> None:
        if kind in self._masks:
            self._masks[kind][start:end] = b"\1" * (end - start)

    def _union(self, kinds: Collection[str]) -> bytes:
        bits = reduce(or_, (int.from_bytes(self._masks[kind]) for kind in kinds))
        return bits.to_bytes(len(self._text) + 1)


def _by_syntax(path: str, text: str, with_markup: bool) -> Iterator[tuple[str, int, int]]:
    extension = path.rpartition(".")[2].lower()
    if is_markdown(path):
        from beadgrep_pg.prose.markdown import Markdown

        document = Markdown(text, flavour_by_name(path))
        yield from document.regions()
        yield from (("code", *span) for span in front_matter.keys(text))
        if with_markup:
            yield from (("markup", *span) for span in document.markup())
            yield from (("code", *span) for span in document.expressions())
            yield from (("markup", *span) for span in front_matter.addresses(text))
    elif extension in ("html", "htm"):
        tags = list(html_tags.tags(text, 0, len(text)))
        for tag in tags if with_markup else ():
            yield from (("markup", *span) for span in tag.unseen_parts(text))
        for kind, names in (("code", html_tags.CODE), ("headings", html_tags.HEADINGS)):
            for opening, closing in html_tags.elements(tags, names):
                # A script that is never closed runs to the end.
                if closing or kind == "code":
                    yield kind, opening.start, closing.end if closing else len(text)
    elif extension in ("js", "mjs", "cjs"):
        yield "code", 0, len(text)
    elif extension == "json":
        keys = (string for string in _JSON_STRING.finditer(text) if string[1])
        yield from (("code", key.start(), key.start(1)) for key in keys)


def in_external_urls(text: str, spans: Sequence[Span]) -> list[bool]:
    """For each of the ascending spans, whether it starts inside a URL that has a host."""
    urls = [url.span() for line in _lines_of(text, spans) for url in URL.finditer(text, *line)]
    starts = [start for start, _ in urls]
    before = (bisect_right(starts, start) - 1 for start, _ in spans)
    return [n >= 0 and start < urls[n][1] for n, (start, _) in zip(before, spans, strict=True)]


def _lines_of(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    """The whole lines that the spans touch, each once."""
    done = 0
    for start, end in sorted(spans):
        if end >= done:
            first = max(text.rfind("\n", done, max(start, done)) + 1, done)
            done = text.find("\n", end) + 1 or len(text) + 1
            yield first, done
