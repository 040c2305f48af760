"""Our globs start inside each PATH. Ripgrep's start at the working folder, and so may name it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from beadgrep_pg.errors import invalid
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.operands import Place
from beadgrep_pg.faces.cli.session import here
from beadgrep_pg.globs import glob_regex
from beadgrep_pg.sources.log import former_kind


class Rooting(NamedTuple):
    places: Sequence[Place]
    in_the_past: bool
    writes: bool

    def globs(self, given: Iterable[str], *, folds: bool) -> Iterator[str]:
        """Those that are written for ripgrep are made to start inside the one PATH."""
        for glob in given:
            readings = (self._readings(glob, each, folds) for each in self.places if each.is_folder)
            if (meant := next(filter(None, readings), None)) and len(self.places) > 1:
                cause = f"The glob {glob!r} names a PATH, but globs start inside each PATH."
                remedy = "Search one PATH at a time, or the working folder."
                if self.writes and glob.startswith("!"):
                    raise invalid(cause, remedy)
                console.note(f"warning: {cause} {remedy}")
                meant = None
            yield from meant or [glob]

    def _readings(self, glob: str, place: Place, folds: bool) -> list[str] | None:
        """None unless it begins by naming the place, and cannot mean a folder inside."""
        sign, own = "!" * glob.startswith("!"), os.path.relpath(place.path, here().cwd)
        body = glob.removeprefix(sign).removeprefix("./").removeprefix("/")
        slashes = islice(re.finditer("/", body.rstrip("/")), own.count("/") + 2)
        heads = (body[: slash.start()] for slash in slashes)
        if not (head := next((head for head in heads if _names(head, own, folds)), None)):
            return None
        inside = os.path.join(place.path, first := own.partition("/")[0])
        if first != ".." and (
            os.path.lexists(inside) or (self.in_the_past and former_kind(inside))
        ):
            return None
        # With braces or `**` in its head, it may match inside the place as well.
        return [glob] * (head != own) + [sign + body.removeprefix(head)]


def _names(head: str, folder: str, folds: bool) -> bool:
    """A wildcard names nothing: `*/old` has a meaning inside any PATH."""
    if head == folder:
        return True
    if re.search(r"[*?\[\\]", head.removeprefix("**/")) or head.count("{") != head.count("}"):
        return False
    return bool(head and re.match(glob_regex(f"/{head}"), folder, re.IGNORECASE * folds))
