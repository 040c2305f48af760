"""The Markdown parser, pulldown-cmark, and the few of its events that we use.

It counts in bytes of UTF-8. Everything that leaves this module counts in characters.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

import pyromark

from beadgrep_pg import deadline
from beadgrep_pg.events import Span

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
_EVENTS_BETWEEN_CHECKS = 4096
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_BLOCK_BYTES = 256


class HeadingNode(NamedTuple):
    start: int
    end: int
    level: int


class LinkNode(NamedTuple):
    """A link or an image."""

    start: int
    end: int
    text_end: int
    """At or before the `]` that ends its text."""
    kind: str
    """`Inline`, `Reference`, `Collapsed`, `Shortcut`, `Autolink` or `Email`."""
    label: str
    """Of the definition that it uses, if any."""


@dataclass
class Nodes:
    headings: list[HeadingNode] = field(default_factory=list)
    links: list[LinkNode] = field(default_factory=list)
    code: list[Span] = field(default_factory=list)
    """Blocks and spans."""
    html: list[Span] = field(default_factory=list)
    """Blocks, and single tags or comments in a paragraph."""
    definitions: dict[str, Span] = field(default_factory=dict)
    """By label."""


class _Offsets:
    """Converts an offset in bytes to one in characters, in constant time."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        blocks = range(0, len(data), _BLOCK_BYTES)
        counts = (self._characters(start, start + _BLOCK_BYTES) for start in blocks)
        self._before_block = list(accumulate(counts, initial=0))

    def __call__(self, offset: int) -> int:
        block, inside = divmod(offset, _BLOCK_BYTES)
        return self._before_block[block] + self._characters(offset - inside, offset)

    def _characters(self, start: int, end: int) -> int:
        return len(self._data[start:end].translate(None, _CONTINUATION_BYTES))


def parse(source: str) -> Nodes:
    nodes = Nodes()
    at = int if source.isascii() else _Offsets(source.encode())
    open_links: list[tuple[int, dict[str, Any]]] = []
    previous = {"start": 0, "end": 0}
    events: Iterator[Any] = pyromark.events_with_range(source, options=_OPTIONS)
    # This loop runs for every piece of text in a sync, so the commonest events leave it first.
    for number, (event, span) in enumerate(events):
        if not number % _EVENTS_BETWEEN_CHECKS:
            deadline.check()
        if "Text" in event or isinstance(event, str):
            pass
        elif tag := event.get("Start"):
            if tag == "HtmlBlock":
                nodes.html.append((at(span["start"]), at(span["end"])))
            elif isinstance(tag, str):
                pass
            elif link := tag.get("Link") or tag.get("Image"):
                open_links.append((number, link))
            elif "CodeBlock" in tag:
                nodes.code.append((at(span["start"]), at(span["end"])))
            elif heading := tag.get("Heading"):
                level = int(heading["level"].removeprefix("H"))
                nodes.headings.append(HeadingNode(at(span["start"]), at(span["end"]), level))
        elif "Code" in event:
            nodes.code.append((at(span["start"]), at(span["end"])))
        elif "InlineHtml" in event:
            nodes.html.append((at(span["start"]), at(span["end"])))
        elif open_links and event.get("End") in ("Link", "Image"):
            opened, link = open_links.pop()
            has_text = number > opened + 1
            text_end = previous["end"] if has_text else span["start"]
            place = at(span["start"]), at(span["end"]), at(text_end)
            nodes.links.append(LinkNode(*place, link["link_type"], link["id"]))
        previous = span
    if "]:" in source:
        for label, definition in pyromark.reference_definitions(source, options=_OPTIONS).items():
            nodes.definitions[label] = (
                at(definition["span"]["start"]),
                at(definition["span"]["end"]),
            )
    return nodes


def shown(heading: str) -> str:
    """The text that a reader sees of a heading, without its markup or images."""

    def assume_defined(link: Any) -> tuple[str, str] | None:
        # The heading is parsed apart from its document, and so from its links' definitions.
        return ("", "") if link["link_type"] == "Reference" else None

    pieces, open_images = [], 0
    events: Iterator[Any] = pyromark.events(f"# {heading}", broken_link_callback=assume_defined)
    for event in events:
        match event:
            case {"Start": {"Image": _}}:
                open_images += 1
            case {"End": "Image"}:
                open_images -= 1
            case {"Text": text} | {"Code": text} if not open_images:
                pieces.append(text)
    return "".join(pieces)
