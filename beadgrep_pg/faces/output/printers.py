"""Every way to print a search's events."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from beadgrep_pg.events import Event
from beadgrep_pg.faces.output import streams, text
from beadgrep_pg.faces.output.style import View


class Printer(NamedTuple):
    lines: Callable[[Iterable[Event], View], Iterator[str]]
    is_json: bool = False
    offsets: bool = False
    """It needs each line's byte offset."""


PRINTERS = {
    "text": Printer(text.hits),
    "matches": Printer(text.only_matching),
    "vimgrep": Printer(text.vimgrep),
    "paths": Printer(text.paths),
    "counts": Printer(text.counts),
    "match-counts": Printer(text.match_counts),
    "nothing": Printer(lambda events, view: ("" for _ in events)),
    "jsonl": Printer(streams.jsonl, is_json=True),
    "jsonl-counts": Printer(streams.counts, is_json=True),
    "rg-json": Printer(streams.rg_json, is_json=True, offsets=True),
}
