"""Our globs start at each PATH, and ripgrep's at the working folder, so that they may name it."""

import os
from collections.abc import Iterable, Sequence

from beadgrep_pg.errors import invalid
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.operands import Place
from beadgrep_pg.faces.cli.session import here
from beadgrep_pg.globs import glob_matcher
from beadgrep_pg.sources.log import former_kind


def rooted(
    globs: Iterable[str], places: Sequence[Place], in_the_past: bool, writes: bool
) -> list[str]:
    """`globs`, with those that are written for ripgrep made to start at the one PATH."""
    found = []
    for glob in globs:
        meant = next(filter(None, (_readings(glob, each, in_the_past) for each in places)), None)
        if meant and len(places) > 1:
            cause = f"The glob {glob!r} names a PATH, but globs start inside each PATH."
            remedy = "Search one PATH at a time, or the working folder."
            if writes and glob.startswith("!"):
                raise invalid(cause, remedy)
            console.note(f"warning: {cause} {remedy}")
        found += meant if meant and len(places) == 1 else [glob]
    return found


def _readings(glob: str, place: Place, in_the_past: bool) -> list[str] | None:
    """None if it does not begin by naming the place, or may mean a folder of that name inside."""
    sign, own = "!" * glob.startswith("!"), os.path.relpath(place.path, here().cwd)
    body = glob.removeprefix(sign).removeprefix("./").removeprefix("/")
    heads = (body[:end] for end, char in enumerate(body.rstrip("/")) if char == "/")
    head = next((head for head in heads if _names(head, own)), None) if place.is_folder else None
    if head is None:
        return None
    inside = os.path.join(place.path, first := own.partition("/")[0])
    if first != ".." and (os.path.lexists(inside) or (in_the_past and former_kind(inside))):
        return None
    # With a wildcard in its head, it may match inside the place as well.
    return [glob] * (head != own) + [sign + body.removeprefix(head)]


def _names(head: str, folder: str) -> bool:
    """Wildcards alone name nothing: `*/old` has a meaning inside any PATH."""
    is_whole = all(head.count(a) == head.count(b) for a, b in ("{}", "[]")) and head[-1:] != "\\"
    if folder == "." or (not (is_whole and head.strip("*?/.")) and head != folder):
        return False
    return head == folder or bool(glob_matcher(f"/{head}").fullmatch(folder))
