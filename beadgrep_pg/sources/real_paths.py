"""Resolving symbolic links in many paths, at the cost of one stat for each."""

import os
import stat
from typing import Literal

Kind = Literal["file", "folder"]


class RealPaths:
    """Resolves symbolic links, and caches where each folder leads. Use it for one call only."""

    def __init__(self) -> None:
        self._folders: dict[str, str] = {}

    def of(self, path: str) -> tuple[str, Kind | None]:
        """The absolute path without links, and what lies there."""
        folder, slash, name = path.rpartition("/")
        try:
            mode = os.lstat(path).st_mode
            if stat.S_ISLNK(mode) or name in ("", ".", ".."):
                return os.path.realpath(path), _kind(os.stat(path).st_mode)
        except (OSError, ValueError):
            mode = 0
        if (folder := folder or slash) not in self._folders:
            self._folders[folder] = os.path.realpath(folder).rstrip("/")
        real = f"{self._folders[folder]}/{name}"
        return real if mode else os.path.normpath(real), _kind(mode)


def _kind(mode: int) -> Kind | None:
    return "folder" if stat.S_ISDIR(mode) else "file" if stat.S_ISREG(mode) else None
