"""Where a text's code, URLs, headings and front matter lie, so that a rule can mind them."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from operator import or_

from beadgrep_pg.events import Span
from beadgrep_pg.prose import html_tags
from beadgrep_pg.prose.outline import is_markdown

URL = re.compile(
    r"(?:\b[A-Za-z][A-Za-z0-9+.-]{0,30}:\\?/\\?/|\bwww\.|\bmailto:)"
    r"""(?:[^\s<>()\[\]"`]|\([^\s()]*\))+"""
)
_URL_ATTRIBUTE = re.compile(r"""(?i)\b(?:href|src)\s{0,8}=\s{0,8}(?:"[^"]*"|'[^']*'|[^\s"'<>]+)""")
_JSON_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?(\s*+:)?')
_MARGIN = re.compile(r"[ \t]*+\n[ \t>]*")


class Regions:
    """The regions of a text, whose lines end in LF, as far as they bear on `spans`."""

    def __init__(self, path: str, text: str, kinds: Collection[str], spans: Sequence[Span]) -> None:
        self._text = text
        self._spans = spans
        self._masks = {kind: bytearray(len(text) + 1) for kind in kinds}
        """For each kind, a byte for each character: 1 if it lies in such a region."""
        for kind, start, end in _by_syntax(path, text):
            self._mark(kind, start, end)
        # A bare URL is one in any kind of file.
        for start, end in _lines_of(text, spans) if "urls" in kinds else ():
            for regex in (URL, _URL_ATTRIBUTE):
                for url in regex.finditer(text, start, end):
                    self._mark("urls", *url.span())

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


def _by_syntax(path: str, text: str) -> Iterator[tuple[str, int, int]]:
    extension = path.rpartition(".")[2].lower()
    if is_markdown(path):
        from beadgrep_pg.prose.markdown import Markdown

        yield from Markdown(text).regions()
    elif extension in ("html", "htm"):
        tags = list(html_tags.tags(text, 0, len(text)))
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


def _lines_of(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    """The whole lines that the spans touch, each once."""
    done = 0
    for start, end in sorted(spans):
        if end >= done:
            first = max(text.rfind("\n", done, max(start, done)) + 1, done)
            done = text.find("\n", end) + 1 or len(text) + 1
            yield first, done
