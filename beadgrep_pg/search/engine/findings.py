"""What every way of finding files has in common: the request, and the result."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from beadgrep_pg.events import Span
from beadgrep_pg.search.results.cursor import Cursor, FileKey
from beadgrep_pg.search.scope.parts import Scope

BLOCK_BITS = 7
"""A block is 128 lines, so a line's block is `line >> BLOCK_BITS`. The SQL has the same shift."""


class Found(NamedTuple):
    """A file in a search's result.

    The two masks say roughly where its hits are, so that they can be fetched by primary key while
    few other lines are tested. Both may include too much, and never too little.
    """

    part_index: int
    """The index in `Scope.parts` of the part that holds it."""
    path: str
    """From the vault's root."""
    blob: int
    is_document: bool
    matches: int = 0
    """How many lines hold a hit; or with `count_matches`, how many hits there are."""
    block_mask: int = 0
    """For each block that holds a hit, the bit `block % 64` is set."""
    line_mask: int = 0
    """For each line that holds a hit, the bit `line % 64` is set. It is signed, like a bigint."""
    last_line: int = 0
    """A line in the last block that holds a hit."""

    @property
    def key(self) -> FileKey:
        return self.part_index, self.path

    def hit_blocks(self) -> list[int]:
        """The blocks that may hold a hit."""
        blocks = range((self.last_line >> BLOCK_BITS) + 1)
        return [block for block in blocks if self.block_mask >> (block % 64) & 1]


class LineHits(NamedTuple):
    """The hits that begin on one line."""

    spans: list[Span]
    """Counted in characters from the start of that line."""
    end_line: int
    """The line on which the last of them ends."""


KnownHits = Mapping[FileKey, Mapping[int, LineHits | None]]
"""By file and then by line. None stands for every match on a line that holds them whole."""


class Findings(NamedTuple):
    """The totals are of the whole scope, whatever the `Selection`."""

    total_docs: int = 0
    total_matches: int = 0
    text_files: int = 0
    """How many text files match too, but were not asked for."""
    files: Sequence[Found] = ()
    """Those that were selected, in order."""
    methods: Sequence[str] = ()
    """How the candidate lines were found: by `trigrams`, `pairs` or `scan`."""
    known_hits: KnownHits | None = None
    """Set by a finder whose hits cannot be found again by testing each line by itself."""
    left_out: int = 0
    """How many hits `skip` and `only` left out."""

    def with_files(self, files: Iterable[Found]) -> "Findings":
        """With these as all the files that were found, and totals to match."""
        listed = tuple(files)
        total = sum(file.matches for file in listed)
        return self._replace(total_docs=len(listed), total_matches=total, files=listed)


class Selection(NamedTuple):
    """Which of the files found are wanted."""

    cursor: Cursor = Cursor()
    limit: int | None = None
    is_sorted: bool = False
    """In ripgrep's order: as the paths were given, and then folder by folder. Otherwise by key."""

    def of(self, everything: Findings, scope: Scope) -> Findings:
        """Select from findings that list every file."""

        def as_ripgrep(file: Found) -> tuple[int, int, list[str]]:
            return scope.parts[file.part_index].named or 0, file.part_index, file.path.split("/")

        files = sorted(everything.files, key=as_ripgrep) if self.is_sorted else everything.files
        owed = [file for file in files if self.cursor.admits(file.key)]
        return everything._replace(files=tuple(owed[: self.limit]))


EVERY_FILE = Selection()


class Finder(Protocol):
    """One way of finding the files that a query asks for. `finders.choose` picks it."""

    def find(self, selection: Selection = EVERY_FILE) -> Findings: ...
