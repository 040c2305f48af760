"""Rewriting what CommonMark does not know into what it does, so that the parser reads it rightly.

Each function keeps the text's length, and leaves every word at its offset. So a range that the
parser gives is also a range in the document.
"""

import re

from beadgrep_pg.prose import html_tags

ADMONITION = re.compile(r"(?:!!!|\?\?\?\+?)(?: +[\w-]+)+|===\+?(?= \")")
"""MkDocs's opening of an admonition, with its type, or of a tab. Its body is indented by four."""

_OPENS_ADMONITION = re.compile(rf"(?m)^([ \t>]*+)({ADMONITION.pattern}).*")
_OPENS_DEFINITION = re.compile(r"(\n[ \t>]*+):(?=[ \t]+\S)")
_UNSPACED_HEADING = re.compile(r"(?m)^(#{1,6})\w")
_INDENT = re.compile(r"\n([ \t]+)")
_SPACED_TARGET = re.compile(r"""(?m)(?:(?<=\]\()|(?<=\]: ))[^\s<>()"'][^\n<>()\]"']*+(?=\)|$)""")
_INNER_SPACE = re.compile(r"(?<=\S) +(?=\S)")


def blanked(text: str) -> str:
    """Spaces in place of all but the line breaks."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def with_admonitions_as_items(text: str) -> str:
    """The body of a list item is prose at the same indent, where it would otherwise be code."""
    if not any(marker in text for marker in ("!!! ", "???", '=== "', '===+ "')):
        return text

    def as_item(found: re.Match[str]) -> str:
        margin, line = found[1], found[0]
        marker = "-   x"
        return margin + marker + line[len(margin) + len(marker) :]

    return _OPENS_ADMONITION.sub(as_item, text)


def with_definitions_as_items(text: str) -> str:
    """In a definition list, `: ` opens a body that is indented as a list item's is."""
    return _OPENS_DEFINITION.sub(r"\1-", text)


def with_spaced_headings(text: str) -> str:
    """Python-Markdown needs no space in `#Title`. The first letter becomes one, which is harmless,
    since a heading's text is read from the document."""
    return _UNSPACED_HEADING.sub(r"\1 ", text)


def without_indents(text: str) -> str:
    """Each indent moves to the end of the line before it, so that nothing is indented code."""
    return _INDENT.sub("\\1\n", text)


def without_tags(text: str) -> str:
    """Blanks the tags, so that what an HTML or JSX element holds is read as Markdown."""
    return html_tags.TAG_OR_COMMENT.sub(lambda tag: blanked(tag[0]), text)


def with_unbroken_targets(text: str) -> str:
    """A space in its target makes a link plain text. This keeps such a link a link."""

    def unbroken(target: re.Match[str]) -> str:
        return _INNER_SPACE.sub(lambda spaces: "_" * len(spaces[0]), target[0])

    return _SPACED_TARGET.sub(unbroken, text)
