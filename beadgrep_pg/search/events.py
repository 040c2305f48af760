"""What a streamed search yields. Every face prints from these, and they are plain JSON.

A stream is `File`, that file's `Line`s, the next `File`, and so on, then one `End`.
With `count_only` or `files_with_matches` it has no `Line`s. Without `End` it is incomplete.
"""

from typing import Any, Literal, NotRequired, TypedDict


class Place(TypedDict):
    """Where a file lies in a bead."""

    guid: str
    slug: str
    kind: str
    path: str
    """From the GUID on."""
    label: str
    """As a citation shows it: `notes/02`, or the path inside the bead."""


class File(TypedDict):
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
    size: int
    bead: Place | None
    """Like `size`, only in a stream that has lines."""


class Line(TypedDict):
    type: Literal["line"]
    line: int
    text: str
    hit: bool
    """False for a context line."""
    spans: list[tuple[int, int]]
    """Each match's start and end, in characters from 0. Empty when inverted."""
    offset: NotRequired[int]
    """With `offsets=True`: bytes before this line, as ripgrep counts them."""
    ending: NotRequired[str]
    """With `offsets=True`: LF, CRLF, or nothing."""


class End(TypedDict):
    type: Literal["end"]
    total_docs: int
    total_matches: int
    hint: NotRequired[str]
    warnings: NotRequired[list[str]]
    skipped_matches: NotRequired[int]
    ranked: NotRequired[dict[str, Any]]
    stats: NotRequired[dict[str, Any]]


Event = File | Line | End
