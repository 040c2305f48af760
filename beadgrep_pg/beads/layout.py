"""Where things lie in a commons: `.agents/<GUID>/2026-06-20/notes/02-grep-or-index.md`."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from beadgrep_pg.replies import Place

COMMONS = ".agents"
ABOUT = "about.md"
GUID = "[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12}"
"""A regex that Python and PostgreSQL read alike."""

_IN_BEAD = re.compile(rf"((?:.*/)?\.agents/({GUID}))/(.*)", re.DOTALL)
_NUMBER = re.compile(r"[0-9]+")
_KINDS = ("notes", "chats", "skills")


class Bead(NamedTuple):
    slug: str
    labels: dict[str, str]
    """How a citation names each file, by its path inside the bead."""

    def place(self, located: tuple[str, str, str]) -> Place:
        """Where a file lies, from what `locate` said of it."""
        folder, guid, inner = located
        return {
            "guid": guid,
            "slug": self.slug,
            "kind": kind_of(inner),
            "path": f"{folder[-len(guid) :]}/{inner}",
            "label": self.labels.get(inner, inner),
        }


def locate(path: str) -> tuple[str, str, str] | None:
    """The folder of the nearest bead above `path`, its GUID in lower case, and the rest."""
    found = _IN_BEAD.match(path) if COMMONS in path else None
    return found and (found[1], found[2].lower(), found[3])


def kind_of(inner: str) -> str:
    return next((folder for folder in inner.split("/")[:-1] if folder in _KINDS), "other")


def labels(files: Iterable[str]) -> dict[str, str]:
    """How a citation names each of a bead's files: `notes/02` where that is unique."""
    short = {inner: _short_label(inner) for inner in files}
    uses = Counter(short.values())
    return {inner: label if uses[label] == 1 else inner for inner, label in short.items()}


def _short_label(inner: str) -> str:
    number = _NUMBER.match(inner, inner.rfind("/") + 1)
    return f"{kind_of(inner)}/{number[0]}" if number else inner
