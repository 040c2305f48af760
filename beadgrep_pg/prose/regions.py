"""Where a text's code, URLs and front matter lie, so that a rule can leave them alone."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from beadgrep_pg.events import Span
from beadgrep_pg.prose.outline import body_start

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

Region = tuple[str, int, int, int]
"""Kind, line, and the first and past-the-last character in it."""

URL = re.compile(
    r"""(?:\b[A-Za-z][A-Za-z0-9+.-]{0,30}://|\bwww\.|\bmailto:)(?:[^\s<>()\[\]"`]|\([^\s()]*\))+"""
)
_ATTRIBUTE = re.compile(r"""(?i)\b(?:href|src)\s{0,8}=\s{0,8}(?:"[^"]*"|'[^']*'|[^\s"'<>]+)""")
_TICKED = re.compile(r"`[^`]+`")
_Rule = Callable[["StateInline", bool], bool]


def touching(
    text: str, kinds: Collection[str], spans: Sequence[Span], *, markdown: bool
) -> list[bool]:
    """For each span, whether it touches a region of the given kinds. Lines end in LF."""
    # To Markdown, but not to a search, a lone CR ends a line.
    lines = text.replace("\r", " ").split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    wanted = {
        n for a, b in spans for n in range(bisect_right(starts, a), bisect_right(starts, b) + 1)
    }
    found = list(_markdown("\n".join(lines), lines, wanted)) if markdown else []
    for line in wanted if "urls" in kinds else ():
        urls = (url for rx in (URL, _ATTRIBUTE) for url in rx.finditer(lines[line - 1]))
        found += [("urls", line, *url.span()) for url in urls]
    taken = bytearray(len(text) + 1)
    for kind, line, start, end in found:
        if kind in kinds:
            taken[starts[line - 1] + start : starts[line - 1] + end] = b"\1" * (end - start)
    return [taken.find(1, start, max(end, start + 1)) >= 0 for start, end in spans]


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


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_inline

    parser = MarkdownIt("commonmark", {"maxNesting": 100})
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.core.ruler.disable(["inline", "text_join"])
    for name, rule in (
        ("backticks", rules_inline.backtick),
        ("link", rules_inline.link),
        ("image", rules_inline.image),
        ("autolink", rules_inline.autolink),
    ):
        parser.inline.ruler.at(name, _recording(name, rule))
    return parser
