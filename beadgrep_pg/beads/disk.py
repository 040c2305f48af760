"""A bead as it lies on disk."""

import os
from contextlib import suppress
from pathlib import Path

from beadgrep_pg.beads.layout import ABOUT, Bead, labels
from beadgrep_pg.beads.slug import slug_of
from beadgrep_pg.sources.text import MAX_FILE_BYTES, decode


def read_bead(folder: Path, guid: str) -> Bead:
    about = None
    with suppress(OSError):
        file = folder / ABOUT
        if file.is_file() and not file.is_symlink() and file.stat().st_size <= MAX_FILE_BYTES:
            about = decode(file.read_bytes())
    files = [
        os.path.relpath(os.path.join(parent, name), folder)
        for parent, _, names in os.walk(folder)
        for name in names
    ]
    return Bead(slug_of(guid, about.text if about else None), labels(files))
