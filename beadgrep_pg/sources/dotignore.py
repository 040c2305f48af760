"""Ripgrep's own ignore files. They hide files from a search of a folder, never from its vault."""

import os
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from beadgrep_pg.sources.gitignore import IgnoreFile
from beadgrep_pg.sources.stats import StatList, write_whole
from beadgrep_pg.sources.text import decode
from beadgrep_pg.uri import is_within

NAMES = (".rgignore", ".ignore")
"""In order of precedence."""

Ignores = tuple[tuple[str, bytes], ...]
"""Each file's folder, which is absolute and ends in a slash, and its bytes. The first one wins."""


class IgnoreList:
    """Where a vault's ignore files were at its last walk, so that no search has to look."""

    def __init__(self, home: Path, source: Path | str) -> None:
        self._source = os.fspath(source)
        self.path = StatList(home, Path(source)).path.with_suffix(".ignores")

    def save(self, found: Iterable[str], within: Collection[str] | None) -> None:
        known = self._known()
        kept = [] if within is None else known
        kept = [path for path in kept if not any(is_within(path, w) for w in within or ())]
        if (listed := sorted({*kept, *found})) != known:
            write_whole(self.path, os.fsencode("\0".join(listed)))

    def read(self, root: str, found: Iterable[str] | None = None) -> Ignores:
        """The files that bear on the folder `root`, as they are now. A walk may list them."""
        folder = os.path.join(self._source, root).rstrip("/") + "/"
        above = [folder[: n + 1] + name for n, c in enumerate(folder) if c == "/" for name in NAMES]
        known = self._known() if found is None else found
        inside = [f"{self._source}/{path}" for path in known if is_within(path, root)]
        read = []
        for file in filter(os.path.isfile, {*above, *inside}):
            with suppress(OSError), open(file, "rb") as opened:
                place, _, name = file.rpartition("/")
                read.append((NAMES.index(name), -len(place), f"{place}/", opened.read(2**20)))
        # By precedence: .rgignore before .ignore, and then the deepest first.
        return tuple((place, data) for _, _, place, data in sorted(read))

    def _known(self) -> list[str]:
        with suppress(OSError), open(self.path, "rb") as file:
            return list(filter(None, os.fsdecode(file.read()).split("\0")))
        return []


@lru_cache(maxsize=16)
def _parsed(ignores: Ignores) -> list[tuple[str, IgnoreFile]]:
    texts = ((place, decode(data)) for place, data in ignores)
    return [(place, IgnoreFile(text.lines(), braces=True)) for place, text in texts if text]


def unhider(ignores: Ignores) -> Callable[[str], bool] | None:
    """A test of whether a `!` line decides an absolute path; None if there is no such line."""
    specs = _parsed(ignores)

    def unhides(path: str) -> bool:
        verdicts = (spec.ignores(path[len(at) :]) for at, spec in specs if path.startswith(at))
        return next((not verdict for verdict in verdicts if verdict is not None), False)

    return unhides if any(spec.has_exceptions for _, spec in specs) else None


def hidden(
    ignores: Ignores, folder: str, paths: Iterable[str], is_named: Callable[[str], bool]
) -> list[str]:
    """The files among `paths`, and the folders above them, that are hidden.

    `paths` lie below `folder`, which ends in a slash, as the folders that are returned do. As in
    ripgrep, a folder that a glob names (`is_named`) is not hidden.
    """
    specs = _parsed(ignores)
    rules_in = {"": [each for each in specs if folder.startswith(each[0])]}
    found = []
    hidden_folders: set[str] = set()

    def is_shown(path: str) -> bool:
        parent = path[: path.rfind("/", 0, -1) + 1]
        if parent not in rules_in and parent not in hidden_folders:
            if is_shown(parent):
                rules_in[parent] = [each for each in specs if (folder + parent).startswith(each[0])]
            else:
                hidden_folders.add(parent)
        if parent in hidden_folders:
            return False
        verdicts = (spec.ignores((folder + path)[len(at) :]) for at, spec in rules_in[parent])
        is_ignored = next((verdict for verdict in verdicts if verdict is not None), False)
        if is_hidden := is_ignored and not (path.endswith("/") and is_named(path[:-1])):
            found.append(path)
        return not is_hidden

    for path in paths:
        is_shown(path)
    return found
