"""Finding a document's front matter. `properties.py` reads what it holds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from beadgrep_pg.events import Span
from beadgrep_pg.prose.outline import MAX_HEADING
from beadgrep_pg.prose.properties import FrontMatter, parse

_FRONT_MATTER = re.compile(
    r"(?s)---[ \t]*\n(?P<yaml>.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
    r"|\+\+\+[ \t]*\n(?P<toml>.*?\n)??\+\+\+[ \t]*(?:\n|\Z)"
)
_YAML_KEY = re.compile(
    r"""(?m)^[ \t]*+(?:- ++)*+("[^"\n]*+"|'[^'\n]*+'|[^\s#"'\[{][^\n:#]*+):(?=\s)"""
    r"|[{,] *+([\w-]++):(?=\s)"
)
_YAML_BLOCK_TEXT = re.compile(r"(?m)^( *+)[^\n]*[:-] +[|>][-+\d]*+ *+\n((?:\1 [^\n]*+\n| *+\n)*+)")
_TOML_KEY = re.compile(
    r"""(?m)^[ \t]*+((?:[\w. -]|"[^"\n]*+")++)="""
    r"|^[ \t]*+(\[[^\n,]*\])[ \t]*+$|[{,] *+([\w-]++) *+="
)
_TOML_BLOCK_TEXT = re.compile(r"""(?s)(\"\"\"|''')(.*?)\1""")
# A key whose value a site's generator reads, with the lines that continue that value.
_ADDRESS = re.compile(
    r"(?mi)^(?:id|uid|slug|permalink|url|link|alias(?:es)?|redirect\w*|layout|template|type|tags?"
    r"|categor(?:y|ies)|icon|image|cssclass(?:es)?|hide)[ \t]*+[:=].*+(?:\n[ \t-].*+)*+"
)


class Block(NamedTuple):
    """The text between the two rules: YAML between `---`, or TOML between `+++`."""

    text: str
    start: int
    is_toml: bool

    def parsed(self) -> FrontMatter:
        return parse(self.text, is_toml=self.is_toml) if self.text else FrontMatter({}, [])


def block_of(text: str) -> Block | None:
    """Lines end in LF, here and below."""
    if not (found := _FRONT_MATTER.match(text)):
        return None
    return Block(found["yaml"] or found["toml"] or "", text.index("\n") + 1, text[0] == "+")


def body_start(text: str) -> int:
    """Where the text after the front matter begins."""
    found = _FRONT_MATTER.match(text)
    return found.end() if found else 0


def properties(text: str) -> FrontMatter:
    return block.parsed() if (block := block_of(text)) else FrontMatter({}, [])


def plain_values(text: str) -> dict[str, str]:
    """The front matter's values that are neither lists nor mappings, each on one short line."""
    return {
        key: " ".join(value.split())[:MAX_HEADING]
        for key, value in properties(text).fields.items()
        if isinstance(value, str)
    }


def keys(text: str) -> Iterator[Span]:
    """The ranges of the front matter's keys."""
    if not (block := block_of(text)):
        return
    key, block_text = (
        (_TOML_KEY, _TOML_BLOCK_TEXT) if block.is_toml else (_YAML_KEY, _YAML_BLOCK_TEXT)
    )
    # A line of a text of several lines may look like a key.
    gaps = [found.span(2) for found in block_text.finditer(block.text)]
    position = 0
    for gap_start, gap_end in [*gaps, (len(block.text), 0)]:
        for found in key.finditer(block.text, position, gap_start):
            start, end = found.span(found.lastindex or 0)
            yield block.start + start, block.start + end
        position = gap_end


def addresses(text: str) -> Iterator[Span]:
    """The ranges of the values that are names and not prose, such as a page's `slug`."""
    if block := block_of(text):
        for found in _ADDRESS.finditer(block.text):
            yield block.start + found.start(), block.start + found.end()
