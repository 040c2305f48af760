"""The names by which a link can point into a Markdown text."""

import re
from collections.abc import Sequence
from functools import cache
from html import unescape
from unicodedata import category, normalize

from beadgrep_pg.prose.outline import Heading

_MARKUP = re.compile(r"[\[<&_\\`]")
# What is not shown of a heading, or is shown otherwise. Other signs have no part in a slug anyway.
_INLINE = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])|(?P<ticks>`+)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)"
    r"|!\[[^\]]*\]\([^)]*\)|\]\((?:[^()]|\([^()]*\))*\)|\]\[[^\]]*\]|<!--.*?-->"
    r"|</?[A-Za-z][A-Za-z0-9-]*(?:\s[^<>]*)?/?>|(?P<entity>&#?\w+;)"
    r"|(?<!\w)(?P<marks>_{1,3})(?P<stressed>[^\s_](?:.*?[^\s_])??)(?P=marks)(?!\w)"
)
_NOT_ASCII_SLUG = bytes(code for code in range(128) if not re.match(r"[\w -]", chr(code)))
_ID = re.compile(r"""<[A-Za-z][^<>]{0,500}?\s(?:id|name)=["']?([^\s"'<>]{1,200})""")
_QUOTED_HEADING = re.compile(r"> #{1,6} +(.{1,200})")
_CUSTOM_ID = re.compile(r"\{#([\w-]+)\}$")
_BLOCK_ID = re.compile(r"(?m)\^(?<!\S\^)[A-Za-z0-9-]{1,200}$")


def slugs(outline: Sequence[Heading]) -> list[str]:
    """GitHub's anchor for each heading. A repeated one gets -1, -2 and so on."""
    repeats: dict[str, int] = {}
    for _, _, text in outline:
        base = name = slug(text)
        while name in repeats:
            repeats[base] += 1
            name = f"{base}-{repeats[base]}"
        repeats[name] = 0
    return list(repeats)


def slug(heading: str) -> str:
    text = (_shown(heading) if _MARKUP.search(heading) else heading).lower()
    if text.isascii():
        return text.encode().translate(None, _NOT_ASCII_SLUG).decode().replace(" ", "-")
    return "".join(filter(_is_in_slug, normalize("NFC", text))).replace(" ", "-")


def anchors(text: str, outline: Sequence[Heading]) -> list[str]:
    """The headings' slugs, then those of quoted headings, HTML's ids, and Obsidian's `^block`s."""
    ids = _ID.findall(text) if "id=" in text or "name=" in text else []
    if "> #" in text:
        ids += [slug(title.rstrip("# ")) for title in _QUOTED_HEADING.findall(text)]
    if "{#" in text:
        ids += [found[1] for _, _, title in outline if (found := _CUSTOM_ID.search(title))]
    return slugs(outline) + ids + (_BLOCK_ID.findall(text) if "^" in text else [])


def _shown(markdown: str) -> str:
    def show(found: re.Match[str]) -> str:
        if found["stressed"]:
            return _shown(found["stressed"])
        return found["escaped"] or (found["code"] or "").strip() or unescape(found["entity"] or "")

    return _INLINE.sub(show, markdown)


@cache
def _is_in_slug(char: str) -> bool:
    return char in " -" or category(char)[0] in "LM" or category(char) in ("Nd", "Nl", "Pc")
