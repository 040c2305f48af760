"""The names by which a link can point at a heading."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from unicodedata import category, normalize

from beadgrep_pg.prose.dialects import Flavour
from beadgrep_pg.prose.outline import BREAK, Heading

_HAS_MARKUP = re.compile(r"[\[<&_\\`]")
_NOT_IN_ASCII_SLUG = bytes(code for code in range(128) if not re.match(r"[\w -]", chr(code)))
ATTRIBUTES = re.compile(r"\{:? *+(?:[.#]|[\w-]+=)[^{}\n]*+\}")
"""A list such as `{#id .class}`, after a heading or, in MkDocs, after anything else."""
_ID = re.compile(r"""[{: ](?:#|id=)(?:"([^"]+)"|'([^']+)'|([^\s{}]+))""")
_EMOJI = re.compile(r"(?<![\w`:]):[a-z][\w+-]*+:(?![\w`])")
"""Such as `:rocket:` or `:material-check:`, which a site shows as a picture."""
_NUMBERED = re.compile(r"(.*)_([0-9]{1,9})")


def slugs(
    outline: Sequence[Heading], flavour: Flavour = Flavour.GITHUB, taken: Collection[str] = ()
) -> list[str]:
    """Each heading's anchor: its own `{#id}`, or else its slug, with a number if that is a repeat.

    `taken` has the document's other ids, which MkDocs counts as repeats too.
    """
    if flavour.is_mkdocs:
        return _python_markdown_slugs(outline, flavour, taken)
    repeats: dict[str, int] = {}
    for _, _, text in outline:
        base = name = _split(text)[1] or slug(text)
        while name in repeats:
            repeats[base] += 1
            name = f"{base}-{repeats[base]}"
        repeats[name] = 0
    return list(repeats)


def slug(heading: str) -> str:
    """The anchor that GitHub gives a heading."""
    text = _shown(heading).lower()
    if text.isascii():
        return text.encode().translate(None, _NOT_IN_ASCII_SLUG).decode().replace(" ", "-")
    return "".join(filter(_is_in_slug, normalize("NFC", text))).replace(" ", "-")


def tab_slugs(title: str, heading_anchor: str) -> list[str]:
    """The anchors that a content tab may have: a site can put its heading's anchor in front."""
    name = _python_markdown_slug(title, Flavour.MKDOCS_PYMDOWN)
    return [name, f"{heading_anchor}-{name}"]


def id_in(attributes: str) -> str | None:
    found = _ID.search(attributes)
    return found[found.lastindex or 0] if found else None


def _split(heading: str) -> tuple[str, str | None]:
    """The heading without its list of attributes, and the id in that list."""
    start = heading.rfind("{") if heading.endswith("}") else -1
    if start < 0 or not ATTRIBUTES.fullmatch(heading, start):
        return heading, None
    return heading[:start].rstrip(), id_in(heading[start:])


def _shown(heading: str) -> str:
    if not _HAS_MARKUP.search(heading):
        return heading
    from beadgrep_pg.prose.commonmark import shown

    return shown(heading)


@cache
def _is_in_slug(char: str) -> bool:
    return char in " -" or category(char)[0] in "LM" or category(char) in ("Nd", "Nl", "Pc")


def _python_markdown_slugs(
    outline: Sequence[Heading], flavour: Flavour, taken: Collection[str]
) -> list[str]:
    headings = [_split(text) for _, _, text in outline]
    used = {"", *taken, *(own for _, own in headings if own)}
    # Where the search for a free name last ended, so that many repeats take linear time.
    last_tried: dict[str, str] = {}
    found = []
    for text, name in headings:
        if not name:
            base = _python_markdown_slug(text, flavour)
            name = last_tried.get(base, base)
            while name in used:
                numbered = _NUMBERED.fullmatch(name)
                name = f"{numbered[1]}_{int(numbered[2]) + 1}" if numbered else f"{name}_1"
            last_tried[base] = name
            used.add(name)
        found.append(name)
    return found


def _python_markdown_slug(heading: str, flavour: Flavour) -> str:
    text = _shown(_EMOJI.sub("", ATTRIBUTES.sub("", heading.replace(BREAK, " "))))
    if flavour in (Flavour.MKDOCS_PYMDOWN, Flavour.MKDOCS_PYMDOWN_CASED):
        text = re.sub(r"[^\w -]", "", " ".join(normalize("NFC", text).split())).replace(" ", "-")
        return text.lower() if flavour == Flavour.MKDOCS_PYMDOWN else text
    if flavour == Flavour.MKDOCS:
        text = normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", text).strip().lower())
