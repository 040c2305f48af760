"""Finding the commons that a command searches when it is given no scope."""

import os
import re
from contextlib import suppress
from pathlib import Path

from beadgrep_pg.beads.layout import COMMONS, GUID
from beadgrep_pg.errors import not_found


def find_commons(start: Path, named: str | None, *, needs_bead: bool) -> Path | None:
    """The one `named`, else the nearest `.agents` from `start` up to its repository's root.

    Other tools keep skills in a folder of that name, so one that holds a bead is preferred.
    """
    if named:
        folder = Path(os.path.abspath(start / os.path.expanduser(named)))
        if not os.path.isdir(folder):
            raise not_found(
                f"BEAD_GREP_COMMONS is {named!r}, which is not a folder.",
                "Set it to a .agents folder, or unset it.",
            )
        return folder / COMMONS if os.path.isdir(folder / COMMONS) else folder
    # Other tools keep their settings in the home folder's `.agents`.
    home = os.path.realpath(os.path.expanduser("~"))
    found = [
        folder / COMMONS
        for folder in _candidates(start)
        if os.path.isdir(folder / COMMONS) and os.path.realpath(folder) != home
    ]
    fallback = found[0] if found and not needs_bead else None
    return next(filter(_holds_a_bead, found), fallback)


def _holds_a_bead(commons: Path) -> bool:
    with suppress(OSError), os.scandir(commons) as children:
        return any(re.fullmatch(GUID, child.name) and child.is_dir() for child in children)
    return False


def _candidates(start: Path) -> list[Path]:
    """The folders that may hold the commons, nearest first."""
    above = [start, *start.parents]
    for depth, folder in enumerate(above):
        if os.path.lexists(folder / ".git"):
            return above[: depth + 1]
    # With no repository to bound it, a walk upwards could end in a stranger's `/tmp/.agents`.
    return [start, *(folder.parent for folder in above if folder.name == COMMONS)]
