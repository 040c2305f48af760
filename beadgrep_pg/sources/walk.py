"""Listing the files of a folder vault."""

import os
import stat as modes
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from beadgrep_pg.sources.dotignore import NAMES
from beadgrep_pg.sources.ignore import IgnoreRules
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.sources.snapshot import Entry, named
from beadgrep_pg.sources.stats import fold, is_settled, stamp
from beadgrep_pg.sources.text import MAX_FILE_BYTES

MEASURED_FILES = 3000
"""A walk for one search takes the stats of only this many files, which shows whether it is long."""
_UNMEASURED = Entry(None, 0)


class Walk:
    """One pass over `root`. Paths passed in and kept are relative to it."""

    def __init__(
        self,
        root: Path,
        home: Path,
        on_folder: Callable[[str], None] | None = None,
        hidden: bool = False,
        ignored: bool = False,
        unhides: Callable[[str], bool] | None = None,
        is_for_search: bool = False,
    ) -> None:
        """`hidden` and `ignored` bring in those kinds of files, which a vault leaves out. `unhides`
        brings in those of them that it says yes to, by absolute path. For `is_for_search` see
        `MEASURED_FILES`."""
        self._is_for_search = is_for_search
        self.unhidden: list[str] = []
        """The paths that `unhides` has brought in. A folder's ends in a slash."""
        self._unhides = unhides
        self.ignore_files: list[str] = []
        """The .ignore and .rgignore files that were found."""
        self._on_folder = on_folder
        self.entries: dict[str, Entry] = {}
        self.linked: dict[str, str | None] = {}
        """The stamps of the files that have other hard links."""
        self.seen: list[str] = []
        """Every file and folder whose stats were taken."""
        self.total = 0
        """The sum of the hashes of those stats."""
        self.asked: set[str] = set()
        """With `on_folder`: the paths for which it mattered whether git tracks them."""
        self.settled = True
        """False if something changed so recently that its stats might miss another change."""
        self.began_ns = time.time_ns()
        self._root = str(root).rstrip("/") + "/"
        self._home = os.path.realpath(home)
        self._above = replace(
            IgnoreRules.above(root, self.asked if on_folder else None),
            hidden=hidden,
            ignored=ignored,
            unhides=self._note_unhidden if unhides else None,
        )
        self._inside: dict[str, IgnoreRules | None] = {}
        self.consulted = self._above.consulted

    def _note_unhidden(self, path: str) -> bool:
        if is_unhidden := bool(self._unhides and self._unhides(path)):
            self.unhidden.append(path.removeprefix(self._root))
        return is_unhidden

    def unhidden_files(self) -> dict[str, Entry]:
        """The entries that are there because of `unhides`."""
        files, folders = set(self.unhidden), tuple(p for p in self.unhidden if p.endswith("/"))
        entries = self.entries.items()
        return {path: entry for path, entry in entries if path in files or path.startswith(folders)}

    def admits_file(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        rules = self.rules_inside(folder)
        return bool(rules and rules.admits_file(self._root + path, name))

    def rules_inside(self, folder: str) -> IgnoreRules | None:
        """The rules in `folder`, or None if a walk from the root would not enter it."""
        if folder not in self._inside:
            inherited = self._inherited(folder)
            path = (self._root + folder).rstrip("/") or "/"
            self._inside[folder] = inherited and inherited.inside(path)
        return self._inside[folder]

    def visit(self, path: str = "") -> None:
        """Add the file or folder at `path`, if it exists and belongs."""
        if list(self.folders(path)):
            return
        folder, _, name = path.rpartition("/")
        rules = self.rules_inside(folder)
        if rules and name in NAMES and os.path.lexists(self._root + path):
            self.ignore_files.append(path)
        if rules and rules.admits_file(self._root + path, name):
            self.add_file(path)

    def folders(self, path: str) -> Iterator[str]:
        """Add the folder at `path`, if it belongs, and yield each folder as it has been listed."""
        pending = [(path, rules)] if (rules := self._inherited(path)) else []
        while pending:
            folder, rules = pending.pop()
            pending += self._list(folder, rules)
            yield folder

    def add_file(self, path: str) -> None:
        try:
            stat = os.lstat(self._root + path)
        except (FileNotFoundError, NotADirectoryError):
            self.settled = False
            return
        except OSError:
            self._add(path, Entry(None, 0, Problem.UNREADABLE))
            return
        problem = None
        if modes.S_ISLNK(stat.st_mode):
            problem = Problem.SYMLINK
        elif not modes.S_ISREG(stat.st_mode):
            return
        elif stat.st_size > MAX_FILE_BYTES:
            problem = Problem.TOO_LARGE
        known = stamp(stat) if self._note_stats(path, stat) else None
        if stat.st_nlink > 1:
            self.linked[path] = known
        self._add(path, Entry(known, stat.st_size, problem))

    def _add(self, path: str, entry: Entry) -> None:
        path, entry = named(path, entry)
        self.entries[path] = entry

    def _note_stats(self, path: str, stat: os.stat_result) -> bool:
        """Note a path's stats. Returns whether they are old enough to be trusted."""
        self.seen.append(path or ".")
        self.total += fold(stat)
        settled = is_settled(stat, self.began_ns)
        self.settled &= settled
        return settled

    def _inherited(self, folder: str) -> IgnoreRules | None:
        """The rules that `folder` gets from above, or None if it is no folder to enter."""
        if not folder:
            return self._above
        parent, _, name = folder.rpartition("/")
        path = self._root + folder
        if os.path.islink(path) or not os.path.isdir(path) or path == self._home:
            return None
        rules = self.rules_inside(parent)
        return rules and rules.for_subfolder(path, name)

    def _list(self, folder: str, rules: IgnoreRules) -> list[tuple[str, IgnoreRules]]:
        """Add the files in `folder`, and return its subfolders."""
        place = (self._root + folder).rstrip("/") or "/"
        if self._on_folder:
            self._on_folder(folder)
        try:
            # Stats before names: a file that appears in between then shows as a change.
            # The root may have become a link, which is followed here as in `StatList.check`.
            self._note_stats(folder, os.stat(place, follow_symlinks=not folder))
            with os.scandir(place) as listing:
                children = {child.name: child for child in listing}
        except OSError as error:
            if not folder:
                raise
            if isinstance(error, FileNotFoundError | NotADirectoryError):
                self.settled = False
            else:
                self._add(folder, Entry(None, 0, Problem.UNREADABLE_FOLDER))
            return []
        rules = rules.inside(place, has_git=".git" in children, has_ignore=".gitignore" in children)
        lead = f"{folder}/" if folder else ""
        subfolders = []
        self.ignore_files += [lead + name for name in NAMES if name in children]
        skips_stats = self._is_for_search and len(self.entries) > MEASURED_FILES
        for name, child in children.items():
            if child.is_dir(follow_symlinks=False):
                if child.path != self._home and (inner := rules.for_subfolder(child.path, name)):
                    subfolders.append((lead + name, inner))
            elif rules.admits_file(child.path, name):
                if skips_stats and child.is_file(follow_symlinks=False):
                    self._add(lead + name, _UNMEASURED)
                else:
                    self.add_file(lead + name)
        return subfolders
