"""Giving files their new paths on disk. Every step can be repeated after a crash."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path


def is_free(old: str, new: str) -> bool:
    """Whether `old` can be renamed to `new` with nothing overwritten."""
    if not os.path.lexists(new):
        return True
    # Where names have no case, a file that only changes its case is found in its own way.
    folder, name = os.path.split(new)
    is_respelled = old.lower() == new.lower() and os.path.lexists(old)
    return is_respelled and name not in os.listdir(folder)


def rename_all(top: Path, moves: Mapping[str, str]) -> set[str]:
    """`moves` has each new path below `top`, by its old one. Returns the new paths that did not get
    their file, because someone else has removed it or taken the path."""
    left_alone, top = set(), top.resolve()
    for old_path, new_path in moves.items():
        old, new = top / old_path, top / new_path
        if any(path.parent.resolve() != path.parent for path in (old, new)):
            left_alone.add(new_path)  # A symbolic link has taken a folder's place.
        elif not os.path.lexists(old):
            if not os.path.lexists(new):
                left_alone.add(new_path)
        elif not (is_free(str(old), str(new)) and _made(new.parent)):
            left_alone.add(new_path)
        else:
            old.rename(new)
    for folder in sorted({up for path in moves for up in Path(path).parents[:-1]}, reverse=True):
        with suppress(OSError):  # As git does, leave no folder that the move has emptied.
            (top / folder).rmdir()
    return left_alone


def _made(folder: Path) -> bool:
    """False if a file is in the way. Under root, a new folder is given to its parent's owner."""
    if os.path.lexists(folder):
        return folder.is_dir()
    if not _made(folder.parent):
        return False
    folder.mkdir()
    if os.geteuid() == 0:
        owner = folder.parent.stat()
        os.chown(folder, owner.st_uid, owner.st_gid)
    return True
