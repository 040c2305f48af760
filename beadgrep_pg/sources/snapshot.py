"""What a source holds at one moment."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.sources.git import Repository
from beadgrep_pg.sources.problems import Problem


class Entry(NamedTuple):
    stamp: str | None
    """Equal stamps mean equal bytes. None promises nothing, so the file is read again."""
    size: int
    problem: Problem | None = None
    """Why the file cannot be indexed, where that shows without reading it."""


@dataclass(frozen=True)
class Snapshot:
    entries: dict[str, Entry]
    commit: str | None
    state: str | None
    """What `Source.state` returns for as long as this snapshot holds."""


class Source(Protocol):
    repository: Repository | None
    prefix: str
    """The source's folder inside its repository."""

    def state(self) -> str | None:
        """A cheap summary that changes whenever the snapshot does. None means unknown."""

    def snapshot(self, within: Collection[str] | None = None) -> Snapshot:
        """Every file, or only those at or below the paths `within`."""

    def read(self, entries: Mapping[str, Entry]) -> Iterator[tuple[str, bytes | Problem]]:
        """Each path with its bytes, or with the reason that it cannot be read."""


def gone(what: str) -> BeadGrepError:
    remedy = "Restore it, or point the vault elsewhere with `bead-vault set`."
    return BeadGrepError("not_found", f"The {what} is gone.", remedy)


def named(path: str, entry: Entry) -> tuple[str, Entry]:
    """A path as `os.fsdecode` gave it, made fit for the database."""
    if path.isascii():
        return path, entry
    try:
        path.encode()
    except UnicodeEncodeError:
        shown = path.encode(errors="surrogateescape").decode(errors="backslashreplace")
        return shown, entry._replace(problem=Problem.NAME_NOT_UTF8)
    return path, entry
