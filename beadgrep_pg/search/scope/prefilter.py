"""Telling which files on disk may hold a pattern. It may pass too many files, never too few."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection
from pathlib import Path

from beadgrep_pg import deadline
from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.sources.text import WINDOWS_1252, decode

_MANY_FILES = 2000
"""Fewer are read in about the time that it takes to start ripgrep and have it read them."""
_FOLDERS_AT_ONCE = 1000
_FROM_STRAY_BYTES = {character.casefold() for character in WINDOWS_1252[128:]}
_ALWAYS_NAMED = (r"(?-u:[\x00\xfe\xff])", "^version https://", "^/annex/")
"""Files that we do not read as their bytes stand: UTF-16, binary ones, and pointers."""
_NOT_UTF8 = r"(?-u:[\xc2-\xf4](?:[^\x80-\xbf]|$)|(?:^|[\x00-\x7f])[\x80-\xc1\xf5-\xff])"
"""A first byte that nothing continues, or another that follows no first byte."""
_RIPGREP_FLAGS = (
    *("--no-config", "--no-ignore", "--hidden", "--max-depth=1", "--text", "--encoding=none"),
    *("--ignore-case", "--files-with-matches", "--null", "--file=-"),
)


class Prefilter:
    def __init__(self, matcher: Matcher) -> None:
        # Characters 1 to 6 are a skeleton's gaps and anchors.
        self._needles = {max(re.split("[\1-\6]", s), key=len) for s in matcher.skeletons or [""]}
        self._folded = {needle.casefold() for needle in self._needles}
        self._wants_other_encodings = not all(map(str.isascii, matcher.skeletons or ()))
        """A reply names the files that are not UTF-8, if a letter outside ASCII was asked for."""

    def may_match(self, data: bytes) -> bool:
        if "" in self._folded:
            return True
        if data.isascii() and b"\0" not in data:
            text = data.decode().lower()
        elif not (decoded := decode(data)):
            return False
        elif decoded.encoding != "utf-8" and self._wants_other_encodings:
            return True
        else:
            text = decoded.text.casefold()
        return any(map(text.__contains__, self._folded))

    def worth_reading(self, root: Path, paths: Collection[str]) -> Collection[str]:
        """Those of the files below `root` that may match, or that cannot be searched.

        An installed ripgrep names them in a fifth of the time that we take to read them all. It is
        given each folder by itself, so none of its own rules decides which files there are.
        """
        patterns = set(map(_as_regex, self._needles))
        if len(paths) < _MANY_FILES or "" in patterns or not (ripgrep := shutil.which("rg")):
            return paths
        patterns.update(_ALWAYS_NAMED, [_NOT_UTF8] if self._wants_other_encodings else [])
        folders = sorted({f"./{path.rpartition('/')[0]}" for path in paths})
        named: set[str] = set()
        for start in range(0, len(folders), _FOLDERS_AT_ONCE):
            deadline.renew()
            done = subprocess.run(
                [ripgrep, *_RIPGREP_FLAGS, *folders[start : start + _FOLDERS_AT_ONCE]],
                input="\n".join(patterns).encode(),
                capture_output=True,
                cwd=root,
            )
            if done.returncode not in (0, 1):  # It could not read some file, which we must report.
                return paths
            named.update(path.removeprefix("./") for path in os.fsdecode(done.stdout).split("\0"))
        return named


def _as_regex(needle: str) -> str:
    """The needle's longest piece that is the same bytes in UTF-8 and in Windows-1252, or that only
    UTF-8 can spell."""
    pieces = "".join("\0" if c.casefold() in _FROM_STRAY_BYTES else c for c in needle).split("\0")
    return "".join(f"\\x{{{ord(character):x}}}" for character in max(pieces, key=len))
