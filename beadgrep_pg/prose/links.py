"""A Markdown text's links into its own vault, read fast enough to run on every file of a sync.

A full parser takes a hundred times as long, so this knows only what decides whether something is a
link: code, comments and escapes.
"""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from beadgrep_pg.prose.outline import body_start
from beadgrep_pg.prose.properties import UNSTORABLE

WIKI_LINK = re.compile(
    r"\[\[((?:[^\[\]|\n\\]|\\(?!\|))++)(?:\\?\|(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)?\]\](?!\()"
)
"""Its group is the target."""

_ELSEWHERE = r"[A-Za-z][A-Za-z0-9+.-]{1,31}:|//"
_MAY_LINK = re.compile(rf"\](?:\]|[(:]\s*+<?+(?!{_ELSEWHERE}))")
_TARGET = r"<(?P<bracketed>[^<>\n]*+)>|(?P<bare>(?:[^\s()\\]++|\\\S|\([^\s()]*+\))++)"
_SPACED = _TARGET.replace(r"|\\\S|", r"""|\\\S| (?=[^\s"'()])|""")
_TITLE = r"""(?:"[^"\n]*+"|'[^'\n]*+'|\([^()\n]*+\))"""
_INLINE = [
    re.compile(rf"\]\([ \t]*+(?:\n[ \t>]*+)?(?:{target})(?:\s++{_TITLE})?\s*+\)")
    for target in (_TARGET, _SPACED)
]
_DEFINITION = [
    re.compile(
        rf"\[(?!\^)(?P<label>(?:[^\[\]\\]|\\.){{1,999}}+)\]:[ \t]*+(?:\n[ \t>]*+)?(?:{target})"
        rf"(?:[ \t]++{_TITLE})?[ \t]*+(?:\n[ \t>]*+|\Z)"
    )
    for target in (_TARGET, _SPACED)
]
_MARKS = re.compile(r"(?:[ \t]*+(?:>|(?:[-*+]|\d{1,9}[.)]|\[\^[^\]\s]++\]:)(?=[ \t]|$)))*+[ \t]*+")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_HEADING = re.compile(r"#{1,6}(?:[ \t]|$)")
_RAW = re.compile(r"(?i)<!--|<(pre|script|style)(?=[\s>]|$)")
_SIGN = re.compile(r"\\[!-~]|`+|<!--|[\[\]]")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_MAX_TARGET = 2048


class Link(NamedTuple):
    line: int
    is_wiki: bool
    target: str
    """As it is written."""
    path: str
    """Empty for the document itself."""
    anchor: str | None
    start: int
    """Where `target` stands in the text."""


def links(text: str, *, spaced: bool = False) -> list[Link]:
    """Lines end in LF. A link by reference is given once, at its definition.

    `spaced` also takes what would be a link but for a space in its target, as a replace may leave.
    """
    if not _MAY_LINK.search(text):
        return []
    body, labels = body_start(text), set[str]()
    found = [(*wiki.span(1), True) for wiki in WIKI_LINK.finditer(text, 0, body)]
    for start, end in _paragraphs(text, body):
        if _MAY_LINK.search(text, start, end) or text.startswith("[", start):
            found += _targets(text, start, end, labels, spaced)
    listed, line, position = [], 1, 0
    for start, end, is_wiki in found:
        line, position = line + text.count("\n", position, start), start
        target = text[start:end]
        if len(target) > _MAX_TARGET or not target.strip():
            continue
        if is_wiki and target.lower() not in labels:
            path, _, anchor = map(str.strip, normalize("NFC", target).partition("#"))
            listed.append(Link(line, True, target, path, anchor or None, start))
        elif not is_wiki and not re.match(_ELSEWHERE, target):
            path, _, anchor = unescape(_ESCAPED.sub(r"\1", target)).partition("#")
            path, anchor = _decoded(path.partition("?")[0]), _decoded(anchor)
            listed.append(Link(line, False, target, path, anchor or None, start))
    return listed


def _decoded(text: str) -> str:
    return normalize("NFC", UNSTORABLE.sub("\ufffd", unquote(text)))


def _paragraphs(text: str, position: int) -> Iterator[tuple[int, int]]:
    """The ranges of paragraphs, headings and table rows: all that is no code block or comment."""
    opened = -1
    fence, fence_indent, fence_quotes = "", 0, 0
    raw_end = ""
    items: list[int] = []  # The columns at which the open list items' content begins.
    for line in text[position:].split("\n"):
        start, position = position, position + len(line) + 1
        if raw_end:
            raw_end = "" if raw_end in line.lower() else raw_end
            continue
        if line[:1].isalpha() and (opened >= 0 or (fence and not (items or fence_quotes))):
            continue
        marks = found[0] if (found := _MARKS.match(line)) else ""
        rest = line[len(marks) :]
        margin = marks[: len(marks) - len(marks.lstrip(" \t>"))]
        quotes, column = margin.count(">"), len(marks.expandtabs(4))
        indent = len(margin.expandtabs(4))
        if fence:
            is_inside = not rest or not items or indent >= items[-1]
            if is_inside and quotes >= fence_quotes:
                closes = rest.startswith(fence) and not rest.strip(f"{fence[0]} \t")
                if closes and marks == margin and indent < fence_indent + 4:
                    fence = ""
                continue
            fence = ""
        is_item = marks != margin
        begins = _FENCE.match(rest) or _RAW.match(rest)
        stands_alone = rest[:1] == "|" or _HEADING.match(rest)
        if opened >= 0:
            if rest and not (is_item or begins or stands_alone):
                continue
            yield opened, start
            opened = -1
        if not (rest or is_item):
            continue
        while items and indent < items[-1]:
            items.pop()
        quoted = margin.expandtabs(4).rfind(">") + 2 if quotes else 0
        base = max(items[-1] if items else 0, quoted)
        if indent >= base + 4:
            continue
        if is_item:
            items.append(base := min(column, len(marks.rstrip().expandtabs(4)) + 4))
        if begins and begins.re is _FENCE:
            fence, fence_indent, fence_quotes = begins[0], base, quotes
        elif begins:
            raw_end = f"</{begins[1].lower()}>" if begins[1] else "-->"
            raw_end = "" if raw_end in rest.lower() else raw_end
        elif stands_alone:
            yield start + len(marks), position
        elif rest:
            opened = start + len(marks)
    if opened >= 0:
        yield opened, len(text)


def _targets(
    text: str, at: int, end: int, labels: set[str], spaced: bool
) -> Iterator[tuple[int, int, bool]]:
    """The range of each target, and whether it is a wiki link's."""
    depth, unclosed = 0, set[str]()
    defines = at  # Definitions come first in a paragraph.
    while sign := _SIGN.search(text, at, end):
        at = sign.end()
        if sign[0] == "[":
            if wiki := WIKI_LINK.match(text, sign.start(), end):
                yield *wiki.span(1), True
                at = wiki.end()
            elif sign.start() == defines and (
                found := _DEFINITION[spaced].match(text, defines, end)
            ):
                labels.add(found["label"].lower())
                yield *found.span("bare" if found["bare"] else "bracketed"), False
                at = defines = found.end()
            else:
                depth += 1
        elif sign[0] == "]" and depth:
            depth -= 1
            if found := _INLINE[spaced].match(text, sign.start(), end):
                yield *found.span("bare" if found["bare"] else "bracketed"), False
                at = found.end()
        elif sign[0][0] in "`<" and sign[0] not in unclosed:
            closer = "-->" if sign[0] == "<!--" else f"(?<!`){sign[0]}(?!`)"
            if found := re.compile(closer).search(text, at, end):
                at = found.end()
            else:
                unclosed.add(sign[0])
