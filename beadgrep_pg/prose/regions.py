"""Where a text's code, URLs, headings and front matter lie, so that a rule can mind them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, reduce
from itertools import accumulate
from operator import or_
from typing import TYPE_CHECKING, Any

from beadgrep_pg import deadline
from beadgrep_pg.events import Span
from beadgrep_pg.prose.links import WIKI_LINK
from beadgrep_pg.prose.outline import body_start, is_markdown

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

Region = tuple[str, int, int, int]
"""Kind, line, and the first and past-the-last character in it."""

URL = re.compile(
    r"(?:\b[A-Za-z][A-Za-z0-9+.-]{0,30}:\\?/\\?/|\bwww\.|\bmailto:)"
    r"""(?:[^\s<>()\[\]"`]|\([^\s()]*\))+"""
)
_CODE_TAG = re.compile(r"(?i)<(/?)(code|pre|script|style)(?:\s[^<>]*+)?>")
_HEADING_TAG = re.compile(r"(?i)<(/?)(h[1-6])(?:\s[^<>]*+)?>")
_JSON_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?(\s*+:)?')
_MARGIN = re.compile(r"[ \t]*+\n[ \t>]*")
_ATTRIBUTE = re.compile(r"""(?i)\b(?:href|src)\s{0,8}=\s{0,8}(?:"[^"]*"|'[^']*'|[^\s"'<>]+)""")
_TICKED = re.compile(r"`[^`]+`")
_Rule = Callable[["StateInline", bool], bool]


class Regions:
    """The regions of a text, whose lines end in LF, as far as they bear on `spans`."""

    def __init__(self, path: str, text: str, kinds: Collection[str], spans: Sequence[Span]) -> None:
        # To Markdown, but not to a search, a lone CR ends a line.
        self._text = text = text.replace("\r", " ")
        self._spans = spans
        self._taken = {kind: bytearray(len(text) + 1) for kind in {"code", *kinds}}
        lines = text.split("\n")
        starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
        wanted = {
            n
            for start, end in spans
            for n in range(bisect_right(starts, start), bisect_right(starts, end) + 1)
        }
        extension, markdown = path.rpartition(".")[2].lower(), is_markdown(path)
        if markdown:
            # A tag in backticks opens nothing, wherever it stands.
            tags = (bisect_right(starts, tag.start()) for tag in _CODE_TAG.finditer(text))
            for kind, line, start, end in _markdown(text, lines, wanted.union(tags)):
                self._take(kind, starts[line - 1] + start, starts[line - 1] + end)
        if markdown or extension in ("html", "htm"):
            self._take_elements(_CODE_TAG, "code", closed=markdown)
            self._take_elements(_HEADING_TAG, "headings", closed=True)
        elif extension in ("js", "mjs", "cjs"):
            self._take("code", 0, len(text))
        elif extension == "json":
            for string in _JSON_STRING.finditer(text):
                if string[1]:
                    self._take("code", string.start(), string.start(1))
        for line in wanted if "urls" in kinds else ():
            at = starts[line - 1]
            for regex in (URL, _ATTRIBUTE):
                for url in regex.finditer(lines[line - 1]):
                    self._take("urls", at + url.start(), at + url.end())
            for link in WIKI_LINK.finditer(lines[line - 1]) if markdown else ():
                if not self._taken["code"][at + link.start()]:
                    self._take("urls", at + link.start(1), at + link.end(1))

    def touching(self, kinds: Collection[str]) -> list[bool]:
        """For each span, whether any of it lies in a region of these kinds."""
        taken = self._union(kinds)
        return [taken.find(1, start, max(end, start + 1)) >= 0 for start, end in self._spans]

    def holding(self, kinds: Collection[str]) -> list[bool]:
        """For each span, whether all of it does, but for line breaks and their margins."""
        taken = self._union(kinds)

        def holds(start: int, end: int) -> bool:
            while (start := taken.find(0, start, end)) >= 0:
                if not (margin := _MARGIN.match(self._text, start, end)):
                    return False
                start = margin.end()
            return True

        return [bool(taken[start]) and holds(start, end) for start, end in self._spans]

    def _take(self, kind: str, start: int, end: int) -> None:
        if kind in self._taken:
            self._taken[kind][start:end] = b"\1" * (end - start)

    def _take_elements(self, tags: re.Pattern[str], kind: str, *, closed: bool) -> None:
        """An element that is never closed runs to the end, unless it must be `closed`."""
        name, start = "", 0
        for tag in tags.finditer(self._text) if kind in self._taken else ():
            is_block = tag[2].lower() != "code"  # Markdown leaves what these hold as it is.
            if self._taken["code"][tag.start()] and not (name and is_block):
                continue
            if not (name or tag[1]):
                name, start = tag[2].lower(), tag.start()
            elif tag[1] and tag[2].lower() == name:
                self._take(kind, start, tag.end())
                name = ""
        if name and not closed:
            self._take(kind, start, len(self._text))

    def _union(self, kinds: Collection[str]) -> bytes:
        bits = reduce(or_, (int.from_bytes(self._taken[kind]) for kind in kinds))
        return bits.to_bytes(len(self._text) + 1)


def _markdown(text: str, lines: list[str], wanted: Collection[int]) -> Iterator[Region]:
    def whole(kind: str, first: int, last: int) -> Iterator[Region]:
        return ((kind, n + 1, 0, len(lines[n]) + 1) for n in range(first, min(last, len(lines))))

    start = body_start(text)
    above = text.count("\n", 0, start)
    yield from whole("frontmatter", 0, above)
    env: dict[str, Any] = {}
    for token in _parser().parse("\n" * above + text[start:], env):
        if token.map and token.type in ("fence", "code_block"):
            yield from whole("code", *token.map)
        elif token.map and token.type == "heading_open":
            yield from whole("headings", *token.map)
        elif (
            token.map and token.type == "inline" and any(n + 1 in wanted for n in range(*token.map))
        ):
            yield from _inline(token.content, token.map[0], lines, env)
    for definition in (*env.get("references", {}).values(), *env.get("duplicate_refs", ())):
        first, last = definition["map"]
        yield from whole("urls", first, last)
        # A label must go on matching the links that use it, whose code is left alone.
        yield from (("code", first + 1, *m.span()) for m in _TICKED.finditer(lines[first]))


def _inline(content: str, first: int, lines: list[str], env: dict[str, Any]) -> Iterator[Region]:
    """The parser sees a paragraph without its margins, so its positions are carried back."""
    env["found"], env["base"] = [], 0
    _parser().inline.parse(content, _parser(), env, [])
    rows = content.split("\n")
    starts = list(accumulate((len(row) + 1 for row in rows), initial=0))
    for kind, start, end in env["found"]:
        for index in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1)):
            row, line = rows[index], lines[first + index]
            shift = line.find(row.strip()) - (len(row) - len(row.lstrip())) - starts[index]
            low, high = max(start, starts[index]), min(end, starts[index] + len(row))
            yield kind, first + index + 1, max(0, low + shift), min(len(line), max(0, high + shift))


def _recording(name: str, rule: _Rule) -> _Rule:
    def record(state: "StateInline", silent: bool) -> bool:
        start, base, tokens = state.pos, state.env["base"], len(state.tokens)
        if name == "image":  # Its text is parsed apart, from position 0.
            state.env["base"] = base + start + 2
        matched = rule(state, silent)
        state.env["base"] = base
        if not matched or silent or len(state.tokens) == tokens:
            return matched
        if name in ("link", "image"):
            target = state.md.helpers.parseLinkLabel(state, start + (name == "image")) + 1
            # In `[text]` and `[text][]` the text names the target.
            start = start if state.src[target : state.pos] in ("", "[]") else target
        state.env["found"].append(
            ("code" if name == "backticks" else "urls", base + start, base + state.pos)
        )
        return True

    return record


def _check_deadline(*_: object) -> bool:
    """A parser rule that matches nothing. Some texts take minutes to parse."""
    deadline.check()
    return False


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_inline

    parser = MarkdownIt("commonmark", {"maxNesting": 100})
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.core.ruler.disable(["inline", "text_join"])
    parser.block.ruler.before("code", "deadline", _check_deadline)
    parser.inline.ruler.before("text", "deadline", _check_deadline)
    for name, rule in (
        ("backticks", rules_inline.backtick),
        ("link", rules_inline.link),
        ("image", rules_inline.image),
        ("autolink", rules_inline.autolink),
    ):
        parser.inline.ruler.at(name, _recording(name, rule))
    return parser
