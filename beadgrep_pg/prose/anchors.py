"""The names by which a link can point at a heading."""

import re
from collections.abc import Sequence
from functools import cache
from unicodedata import category, normalize

from beadgrep_pg.prose.outline import Heading

_HAS_MARKUP = re.compile(r"[\[<&_\\`]")
_NOT_IN_ASCII_SLUG = bytes(code for code in range(128) if not re.match(r"[\w -]", chr(code)))
_CUSTOM_ID = re.compile(r"\{:? *(?:[.\w][^\s{}]* +)*#([\w:.-]+)(?: [^{}]*)?\}$")


def slugs(outline: Sequence[Heading]) -> list[str]:
    """Each heading's anchor: its own `{#id}`, or else GitHub's. A repeat gets -1, -2 and so on."""
    repeats: dict[str, int] = {}
    for _, _, text in outline:
        custom = text.endswith("}") and _CUSTOM_ID.search(text)
        base = name = custom[1] if custom else slug(text)
        while name in repeats:
            repeats[base] += 1
            name = f"{base}-{repeats[base]}"
        repeats[name] = 0
    return list(repeats)


def slug(heading: str) -> str:
    if _HAS_MARKUP.search(heading):
        from beadgrep_pg.prose.commonmark import shown

        heading = shown(heading)
    text = heading.lower()
    if text.isascii():
        return text.encode().translate(None, _NOT_IN_ASCII_SLUG).decode().replace(" ", "-")
    return "".join(filter(_is_in_slug, normalize("NFC", text))).replace(" ", "-")


@cache
def _is_in_slug(char: str) -> bool:
    return char in " -" or category(char)[0] in "LM" or category(char) in ("Nd", "Nl", "Pc")
