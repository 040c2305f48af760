"""What a streamed search yields. Every face prints from these, and they are plain JSON.

A stream is `File`, that file's `Line`s, the next `File`, and so on, then one `End`.
With `count_only` or `files_with_matches` it has no `Line`s. Without `End` it is incomplete.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import Literal, NotRequired, TypedDict, cast

from beadgrep_pg.replies import Blame, ChangedLine, Logged, Place, Remarks, Totals

Span = tuple[int, int]
"""A start and an end, in characters from 0."""
Around = tuple[int, int]
"""How many context lines come before and after a hit."""


class File(TypedDict):
    """The start of one file's results."""

    type: Literal["file"]
    vault: str
    uri: str
    path: str
    """Relative to the path that was named, else to the vault's root."""
    named: int | None
    """Which of `Query.paths` holds the file."""
    local_path: str | None
    """The file on disk; only for the operator, in a folder vault."""
    matches: int
    """How many hits the file has."""
    size: int
    """In bytes."""
    bead: Place | None
    """Its place in a bead. This and `size` are filled only in a stream that has lines."""


class Line(TypedDict):
    """A hit, or a line of context around one."""

    type: Literal["line"]
    line: int
    text: str
    hit: bool
    """False for a context line."""
    spans: list[Span]
    """Each match. Empty when inverted."""
    end_line: NotRequired[int]
    """With `phrase` or `multiline`: where the last match ends. `text` has every line up to there,
    with LF between them, and the next hit may begin on the last."""
    offset: NotRequired[int]
    """With `offsets=True`: bytes before this line, as ripgrep counts them."""
    ending: NotRequired[str]
    """With `offsets=True`: LF, CRLF, or nothing."""
    blame: NotRequired[Blame]


class Change(Logged, ChangedLine):
    """With `history`, a stream has only these, and an `End` that counts commits as documents."""

    type: Literal["change"]
    named: int | None
    spans: list[Span]


class Batch(TypedDict):
    """Many files of one vault or named path, in place of a `File` and `Line`s for each."""

    type: Literal["batch"]
    named: int | None
    folder: str | None
    """Where `paths` start, as in `local_path`. With neither this nor `named`, they are URIs."""
    paths: list[str]
    matches: list[int]
    texts: list[str]
    """Each file's hits, with LF between them. Empty in a list of files."""


class End(Totals, Remarks):
    """The last event, with the totals and any warnings."""

    type: Literal["end"]


Event = File | Line | Change | End


def runs(events: Iterable[Event | Batch]) -> Iterator[tuple[File | Batch, Iterator[Line]]]:
    """Each file with its lines, and each batch."""
    for kind, run in groupby(events, itemgetter("type")):
        if kind == "file":
            file = cast(File, list(run)[-1])
        elif kind == "line":
            yield file, cast(Iterator[Line], run)
        elif kind == "batch":
            yield from ((cast(Batch, batch), iter(())) for batch in run)


def last_line(line: Line) -> int:
    return line.get("end_line", line["line"])


def by_file(events: Iterable[Event]) -> Iterator[tuple[File, Iterator[Line]]]:
    return cast(Iterator[tuple[File, Iterator[Line]]], runs(events))


def with_context(
    lines: Iterable[Line], around: Around, most: int | None
) -> Iterator[tuple[Line, list[Line]]]:
    """The first `most` hits among one file's `lines`, each with the lines around it, which may be
    hits too."""
    return islice(_each_with_context(lines, around), most)


def _each_with_context(lines: Iterable[Line], around: Around) -> Iterator[tuple[Line, list[Line]]]:
    before, after = around
    if not (before or after):
        yield from ((line, []) for line in lines if line["hit"])
        return
    recent: deque[Line] = deque(maxlen=before)
    waiting: deque[tuple[Line, list[Line]]] = deque()
    for line in lines:
        number = line["line"]
        while waiting and last_line(waiting[0][0]) + after < number:
            yield waiting.popleft()
        for hit, context in waiting:
            if number > last_line(hit):
                context.append(line)
        if line["hit"]:
            waiting.append((line, [other for other in recent if other["line"] >= number - before]))
        recent.append(line)
    yield from waiting
