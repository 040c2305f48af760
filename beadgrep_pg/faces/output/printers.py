"""Every way to print a search's events."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from beadgrep_pg.faces.output import history, streams, text
from beadgrep_pg.faces.output.style import View


class Printer(NamedTuple):
    lines: Callable[[Iterable[Any], View], Iterator[str]]
    is_json: bool = False
    offsets: bool = False
    """It needs each line's byte offset."""
    takes_batches: bool = False
    """It accepts `Batch` events, which hold many files' lines already formatted."""


PRINTERS = {
    "text": Printer(text.hits, takes_batches=True),
    "vimgrep": Printer(text.hits),
    "paths": Printer(text.paths, takes_batches=True),
    "counts": Printer(text.counts, takes_batches=True),
    "nothing": Printer(lambda events, view: ("" for _ in events)),
    "jsonl": Printer(streams.jsonl, is_json=True),
    "jsonl-counts": Printer(streams.counts, is_json=True),
    "history": Printer(history.changes),
    "jsonl-history": Printer(history.jsonl, is_json=True),
    "blame": Printer(history.blamed),
    "rg-json": Printer(streams.rg_json, is_json=True, offsets=True),
}
