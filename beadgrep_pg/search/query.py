"""The arguments of a search, checked once for every face."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from beadgrep_pg.errors import BeadGrepError, require_text
from beadgrep_pg.globs import glob_regex
from beadgrep_pg.uri import clean_path

MAX_PATTERN_BYTES = 4096
MAX_PATTERNS = 1000
MAX_LIMIT = 1000
MAX_CONTEXT = 1000
MAX_GLOBS = 100
KINDS = ("notes", "chats", "skills", "other")
SKIPS = ("code", "urls", "frontmatter")

Words = str | Sequence[str]


def words(value: Words | None) -> tuple[str, ...]:
    """An argument that takes one string or several, as several."""
    if isinstance(value, str | os.PathLike):
        return (os.fspath(value),)
    return tuple(map(os.fspath, value or ()))


class Options(TypedDict, total=False):
    """The fields of `Query` other than `pattern`, as keyword arguments."""

    regex: bool
    case_sensitive: bool
    smart_case: bool
    word: bool
    invert: bool
    whole_url: bool
    skip: Words | None
    vault: Words | None
    paths: Words | None
    commons: bool
    collection: str | None
    glob: Words | None
    bead: str | None
    kind: Words | None
    include_text_files: bool
    measurement_include_text_files: bool
    at: str | None
    limit: int
    count_only: bool
    files_with_matches: bool
    context: int
    before: int | None
    after: int | None
    context_only_in_beads: bool
    cursor: str | None
    then_ranked: bool
    sync: bool
    use_index: bool
    stats: bool


@dataclass(frozen=True)
class Query:
    """What to match, where, and how much to return. Every field is plain JSON."""

    pattern: Words
    """Several patterns match a line when any of them does."""
    regex: bool = False
    case_sensitive: bool = False
    smart_case: bool = False
    """Exact case if the pattern holds a capital, by ripgrep's rule."""
    word: bool = False
    invert: bool = False
    whole_url: bool = False
    skip: Words | None = None

    vault: Words | None = None
    paths: Words | None = None
    """Absolute folders or files on this machine. Only the operator may name them."""
    commons: bool = False
    """Each of `paths` is a commons, whatever its name."""
    collection: str | None = None
    glob: Words | None = None
    bead: str | None = None
    kind: Words | None = None
    include_text_files: bool = False
    measurement_include_text_files: bool = False
    """Another name for `include_text_files`."""
    at: str | None = None

    limit: int = 20
    count_only: bool = False
    files_with_matches: bool = False
    context: int = 0
    before: int | None = None
    after: int | None = None
    context_only_in_beads: bool = False
    """In a stream, give no context to hits outside a bead."""
    cursor: str | None = None
    then_ranked: bool = False

    sync: bool = True
    use_index: bool = True
    stats: bool = False

    def __post_init__(self) -> None:
        self._check_patterns()
        if self.measurement_include_text_files:
            object.__setattr__(self, "include_text_files", True)
            object.__setattr__(self, "measurement_include_text_files", False)
        for name in ("vault", "paths", "collection", "glob", "bead", "at", "cursor"):
            for text in words(getattr(self, name)):
                if len(require_text(name, text)) > 4 * MAX_PATTERN_BYTES:
                    raise _invalid(f"The {name} is too long.", "Shorten it.")
        for name, allowed in (("kind", KINDS), ("skip", SKIPS)):
            for text in words(getattr(self, name)):
                if text not in allowed:
                    raise _invalid(f"Unknown {name} {text[:40]!r}.", f"Use {', '.join(allowed)}.")
        if len(words(self.glob)) > MAX_GLOBS:
            raise _invalid("There are too many globs.", f"Give at most {MAX_GLOBS}.")
        for glob in words(self.glob):
            glob_regex(glob.removeprefix("!"))
        clean_path(self.collection or "")
        if not 1 <= self.limit <= MAX_LIMIT:
            raise _invalid(f"The limit is {self.limit}.", f"Use 1 to {MAX_LIMIT}.")
        if not all(0 <= lines <= MAX_CONTEXT for lines in (self.context, *self.around)):
            raise _invalid("The context is out of range.", f"Use 0 to {MAX_CONTEXT} lines.")
        if self.count_only and self.files_with_matches:
            raise _invalid("count_only and files_with_matches exclude each other.", "Choose one.")
        if self.paths and self.vault:
            raise _invalid(
                "Both a path and a vault are named.", "Use --collection for a vault's folder."
            )
        if self.invert and self.skip:
            raise _invalid("An inverted search has no matches to skip.", "Drop one of the two.")

    def _check_patterns(self) -> None:
        if len(self.patterns) > MAX_PATTERNS:
            raise _invalid("There are too many patterns.", f"Give at most {MAX_PATTERNS}.")
        for pattern in self.patterns or ("",):
            if not pattern:
                raise _invalid("The pattern is empty.", "To match every line, use the regex ^.")
            if len(require_text("pattern", pattern).encode()) > MAX_PATTERN_BYTES:
                raise _invalid(f"The pattern is over {MAX_PATTERN_BYTES} bytes.", "Shorten it.")
            if "\n" in pattern:
                raise _invalid("The pattern holds a line break.", "Search for one of its lines.")

    @property
    def patterns(self) -> tuple[str, ...]:
        return words(self.pattern)

    @property
    def around(self) -> tuple[int, int]:
        """Context lines before and after a hit."""
        return (
            self.context if self.before is None else self.before,
            self.context if self.after is None else self.after,
        )


def _invalid(message: str, hint: str) -> BeadGrepError:
    return BeadGrepError("invalid_argument", message, hint)
