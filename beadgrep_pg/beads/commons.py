"""Finding the commons that a command searches when it is given no scope."""

import os
from pathlib import Path

from beadgrep_pg.beads.layout import COMMONS
from beadgrep_pg.errors import not_found
from beadgrep_pg.notices import Wording


def find_commons(start: Path, named: str | None) -> Path:
    """The one `named`, else the nearest `.agents` from `start` up to its repository's root."""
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
    for folder in _candidates(start):
        if os.path.isdir(folder / COMMONS) and os.path.realpath(folder) != home:
            return folder / COMMONS
    raise not_found(
        "There is no commons (a .agents folder) here.",
        Wording("Name a folder to search, as in `bead-grep PATTERN .`, or use {option:vault}."),
    )


def _candidates(start: Path) -> list[Path]:
    """The folders that may hold the commons, nearest first."""
    above = [start, *start.parents]
    for depth, folder in enumerate(above):
        if os.path.lexists(folder / ".git"):
            return above[: depth + 1]
    # With no repository to bound it, a walk upwards could end in a stranger's `/tmp/.agents`.
    return [start, *(folder.parent for folder in above if folder.name == COMMONS)]
