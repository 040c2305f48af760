"""The replies of exact search, ranked search and history search."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from beadgrep_pg.replies.common import ContextLine, Cut, Located, Logged, Place


class Blame(TypedDict):
    """What last changed a line."""

    commit: str | None
    """The commit's id. Like the others, null if the line is uncommitted."""
    author: str | None
    """That commit's author."""
    date: str | None
    """That commit's date."""


class Match(ContextLine):
    """A line that matches."""

    commit: NotRequired[str | None]
    """With `blame`: the commit that last changed it, or null if it is uncommitted."""
    author: NotRequired[str | None]
    """With `blame`: that commit's author."""
    date: NotRequired[str | None]
    """With `blame`: that commit's date."""
    col: int
    """The column of its first match, in characters from 1."""
    section: str
    """The headings above it, outermost first."""
    spans: list[list[int]]
    """The start and end of each match, in characters from 0."""
    end_line: NotRequired[int]
    """With `phrase` or `multiline`: the line on which its last match ends."""
    context: NotRequired[list[ContextLine]]
    """The lines around it, if those were asked for."""


class Result(Located):
    """A file with matches."""

    collection: str
    """Its folder in the vault."""
    payload_placement: str
    """Always `pg-lines-v1`: how the text is stored."""
    resource_type: Literal["document", "file"]
    """`document`, or `file` for any other text file."""
    revision: str
    """Git's id for this version of its content."""
    content_hash: str
    """The SHA-256 of its bytes."""
    total_matches: int
    """How many hits it has, whether or not `matches` holds them all."""
    matches: list[Match]
    """Its hits, in order."""


class RankedResult(Located, ContextLine):
    """A document that a ranked search found, with its best line."""

    score: float
    """Higher is better. Scores compare only within one reply."""
    matched_section: str
    """The headings above that line."""


class Ranked(Cut):
    """The reply of a ranked search."""

    query: str
    """The keywords, as given."""
    total: int
    """How many documents match."""
    returned: int
    """How many of them `results` holds."""
    results: list[RankedResult]
    """Best first."""
    corrections: NotRequired[dict[str, str]]
    """Each keyword that was taken for a typo, and the word that was searched for."""


class Stats(TypedDict):
    """How a search ran."""

    freshness_ms: float
    """The time spent in bringing the index up to date."""
    standby: bool
    """Whether a standby database answered."""
    methods: list[str]
    """How candidate lines were found, such as `trigrams`, `pairs` or `scan`."""
    index: bool
    """Whether an index served every part of the scope, with no scan."""
    search_ms: float
    """The time spent in searching."""


class Remarks(Cut, total=False):
    """What a search may say besides its hits."""

    skipped_matches: int
    """How many matches a filter such as `skip` or `only` left out."""
    text_files_left_out: int
    """How many text files match too, and were not asked for."""
    phrase_matches: int
    """How many more `phrase` would find, since they wrap across lines."""
    ranked: Ranked
    """When nothing matches exactly: what a ranked search finds."""
    stats: Stats
    """Given if `stats` was asked for."""


class Totals(TypedDict):
    """Exact counts for the whole scope, however little of it a reply holds."""

    total_docs: int
    """How many files match."""
    total_matches: int
    """How many hits they have."""


class Reply(Remarks):
    """What every reply of an exact search has."""

    pattern: str | list[str]
    """The pattern or patterns, as given."""
    regex: bool
    """Whether they were read as regular expressions."""


class Hits(Reply, Totals):
    """The default reply of a search: the matching lines."""

    returned_docs: int
    """How many files `results` holds."""
    returned_matches: int
    """How many hits `results` holds."""
    results: list[Result]
    """One for each file."""


class Counts(Reply, Totals):
    """The reply of a search with `count_only`."""

    by_doc: dict[str, int]
    """Each file's count, by its URI."""


class Files(Reply):
    """The reply of a search that only lists files."""

    n_files: int
    """How many files there are in all."""
    files: list[str]
    """Their URIs."""


class ChangedLine(ContextLine):
    """A matching line that a commit added or removed."""

    path: str
    """The file's path in that commit."""
    uri: str
    """The version that holds the line: `…@COMMIT`, or `…@COMMIT^` for a removed line."""
    change: Literal["added", "removed"]
    """What the commit did with the line."""


class Changed(ChangedLine):
    """Such a line, as a reply lists it."""

    vault: str
    """The vault's name."""
    bead: NotRequired[Place]
    """Its file's place in a bead, if it lies in one."""
    spans: list[list[int]]
    """The start and end of its first 100 matches, in characters from 0."""


class LoggedChanges(Logged):
    """A commit, with its matching lines."""

    changes: list[Changed]
    """The matching lines that it added or removed."""


class History(Remarks):
    """The reply of a search with `history`."""

    pattern: str | list[str]
    """The pattern or patterns, as given."""
    total_commits: int
    """How many commits added or removed a matching line."""
    returned_commits: int
    """How many of them `commits` holds."""
    total_changes: int
    """How many such lines there are."""
    returned_changes: int
    """How many of them `commits` holds."""
    commits: list[LoggedChanges]
    """Newest first."""
