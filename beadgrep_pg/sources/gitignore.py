"""The patterns of one ignore file."""

import re
from collections.abc import Iterable
from contextlib import suppress

from beadgrep_pg.globs import FOLDERS, alternatives, translate

# A line's `!`, and its glob without any unescaped trailing spaces.
_LINE = re.compile(r"(!?)((?:\\.|[^ ]| ++(?=.))*+) *", re.DOTALL)


class IgnoreFile:
    """The patterns of one ignore file. As in git, a pattern is tested on a path alone. The caller
    tests the folders above it."""

    def __init__(self, lines: Iterable[str], *, braces: bool = False) -> None:
        """Git reads braces as text, and ripgrep as alternatives."""
        regexes = []
        self._verdicts: list[bool] = []
        # One regex has a group for each line. They go last first, since the last match wins.
        for line in reversed(list(lines)):
            found = _LINE.fullmatch(line)
            if not found or line.startswith("#"):
                continue
            glob = found[2].removesuffix("/")
            with suppress(
                ValueError, RecursionError
            ):  # Git passes over a line that it cannot read.
                parts = translate(glob.removeprefix("/"), braces=braces)
                body = alternatives(parts if "/" in glob else [FOLDERS, *parts])
                regexes.append(f"((?:{body})(?<!/){'/' if glob != found[2] else '/?'})")
                self._verdicts.append(not found[1])
        self._regex = re.compile("|".join(regexes), re.DOTALL)

    def __bool__(self) -> bool:
        return bool(self._verdicts)

    @property
    def has_exceptions(self) -> bool:
        """Whether a line begins with `!`."""
        return not all(self._verdicts)

    def ignores(self, path: str) -> bool | None:
        """Whether the last pattern that matches ignores the path, or None if none matches. A
        folder's path ends in a slash."""
        found = self._regex.fullmatch(path)
        return self._verdicts[found.lastindex - 1] if found and found.lastindex else None
