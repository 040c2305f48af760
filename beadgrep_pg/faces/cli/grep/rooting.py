"""Our globs start inside each PATH. Ripgrep's start at the working folder, and so may name it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from beadgrep_pg.errors import invalid
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.grep.operands import Operand
from beadgrep_pg.faces.cli.shell import shell
from beadgrep_pg.globs import backtracking_little, spellings, translate
from beadgrep_pg.sources.log import former_kind


class Rooting(NamedTuple):
    places: Sequence[Operand]
    in_the_past: bool
    writes: bool

    def globs(self, given: Iterable[str], *, folds: bool) -> Iterator[str]:
        """Each glob, and then what ripgrep would mean by it inside the PATH that it names."""
        for glob in given:
            yield glob
            yield from self._readings(glob, folds)

    def _readings(self, glob: str, folds: bool) -> list[str]:
        sign = "!" * glob.startswith("!")
        try:
            ways = spellings(glob.removeprefix(sign).removeprefix("./").removeprefix("/"))
        except (ValueError, RecursionError):
            return []  # The query says what is wrong with it.
        cause = f"The glob {glob!r} names a PATH, but globs start inside each PATH."
        for place in (each for each in self.places if each.is_folder):
            folders = os.path.relpath(place.path, shell().cwd).split("/")
            rests = sorted({rest for way in ways for rest in _rests(way, folders, folds)})
            if not rests:
                continue
            # Nobody names a PATH to leave it all out: `!**/vendor/**` is meant for what it holds.
            empties = bool(sign) and "/**" in rests and any(way[0] == "**" for way in ways)
            if empties or any(self._names_inside(way, place) for way in ways):
                remedy = f"If you mean the PATH itself, write {sign + rests[0]!r}."
            elif len(self.places) == 1:
                return [sign + rest for rest in rests]
            else:
                remedy = "Search one PATH at a time, or the working folder."
                if self.writes and sign:
                    raise invalid(cause, remedy)
            console.note(f"warning: {cause} {remedy}")
        return []

    def _names_inside(self, names: Sequence[str], place: Operand) -> bool:
        """Whether the place holds what the glob spells out before its first wildcard."""
        start = [re.sub(r"\\(.)", r"\1", name) for name in takewhile(_is_spelled_out, names)]
        if not start or ".." in start:
            return False
        path = os.path.join(place.path, *start)
        exists = os.path.lexists if len(start) == len(names) else os.path.isdir
        return exists(path) or bool(self.in_the_past and former_kind(path))


def _rests(names: Sequence[str], folders: Sequence[str], folds: bool) -> Iterator[str]:
    """What is left of a glob once it has passed the folders, if it spells out one of them.

    Wildcards alone name nothing: `*/old` has a meaning inside any PATH.
    """
    states = {(0, False)}
    for folder in folders:
        before, states = states, set()
        for start, has_named in before:
            for at, name in enumerate(names[start:], start):
                if name != "**":
                    regex = backtracking_little(translate(name, braces=False) if name else [])
                    if re.fullmatch(regex, folder, re.IGNORECASE * folds):
                        states.add((at + 1, has_named or _is_spelled_out(name)))
                    break
                states.add((at, has_named))
    return ("/" + "/".join(names[at:]) for at, has_named in states if has_named and any(names[at:]))


def _is_spelled_out(name: str) -> bool:
    return not re.search(r"[*?\[]", re.sub(r"\\.", "", name))
