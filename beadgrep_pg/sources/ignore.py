"""Which entries of a folder belong to its vault."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from beadgrep_pg.sources.excludes import excludes_file
from beadgrep_pg.sources.git import Repository, find_repository, repository_at
from beadgrep_pg.sources.gitignore import IgnoreFile
from beadgrep_pg.sources.text import decode


class _Tracked:
    """A repository's index, read only if a decision turns on it."""

    def __init__(self, repository: Repository, consulted: list[str]) -> None:
        self._repository = repository
        self._consulted = consulted

    @cached_property
    def paths(self) -> set[str]:
        """The absolute path of each tracked file, and of each folder above one."""
        self._consulted.append(str(self._repository.git_dir / "index"))
        top = str(self._repository.work_tree).rstrip("/")
        paths = set()
        for record in self._repository.records("ls-files", "-z"):
            path = f"{top}/{record}"
            while path not in paths and len(path) > len(top):
                paths.add(path)
                path = path.rpartition("/")[0]
        return paths


@dataclass(frozen=True)
class IgnoreRules:
    """The rules in force inside one folder. Paths are absolute."""

    consulted: list[str]
    """Files, present or not, whose change could change a decision."""
    specs: tuple[tuple[int, IgnoreFile], ...] = ()
    """Innermost first, each with the length of its folder's path."""
    tracked: _Tracked | None = None
    tracked_only: bool = False
    """Inside an ignored or hidden folder, where only the files that git tracks belong."""
    asked: set[str] | None = None
    """If given, it gains each path that is in or out because git does or does not track it."""
    hidden: bool = False
    ignored: bool = False
    """These two let hidden files in, and ignored files."""
    unhides: Callable[[str], bool] | None = None
    """Asked of each path that is hidden or ignored, whether to let it in nonetheless."""

    @classmethod
    def above(cls, root: Path, asked: set[str] | None = None) -> "IgnoreRules":
        """The rules that `root` inherits. A parent that ignores `root` itself has no say."""
        rules = cls([str(parent / ".git" / "HEAD") for parent in root.parents], asked=asked)
        repository = find_repository(root.parent)
        top = repository.work_tree if repository else None
        if repository:
            # A repository above this one changes nothing.
            del rules.consulted[root.parents.index(top) + 1 :]
            rules = rules._in_repository(repository)
        for parent, child in reversed(list(zip(root.parents, (root, *root.parents), strict=False))):
            if top is None or parent.is_relative_to(top):
                rules = rules._with_file(str(parent), parent / ".gitignore")
                if rules._ignores(f"{child}/"):
                    rules = replace(rules, specs=())
        return rules

    def inside(
        self, folder: str, *, has_git: bool = True, has_ignore: bool = True
    ) -> "IgnoreRules":
        """These rules, with those that `folder` adds."""
        rules = self
        if has_git and (repository := repository_at(Path(folder))):
            rules = rules._in_repository(repository)
        return rules._with_file(folder, Path(folder, ".gitignore")) if has_ignore else rules

    def admits_file(self, path: str, name: str) -> bool:
        if name == ".git":
            return self.hidden
        # Looking up a tracked file is much cheaper than matching it, once the index is read.
        is_read = self.asked is None and self.tracked and "paths" in vars(self.tracked)
        if is_read and not self.unhides and self._is_tracked(path):
            return True
        return not self._hides(path, name) or self._is_tracked(path)

    def for_subfolder(self, path: str, name: str) -> "IgnoreRules | None":
        """The rules that a subfolder inherits, or None if nothing in it belongs."""
        if name == ".git" and not self.hidden:
            return None
        if not self._hides(f"{path}/", name):
            return self
        return replace(self, tracked_only=True) if self._is_tracked(path) else None

    def _is_tracked(self, path: str) -> bool:
        if self.tracked and self.asked is not None:
            self.asked.add(path)
        return bool(self.tracked and path in self.tracked.paths)

    def _hides(self, path: str, name: str) -> bool:
        if self.tracked_only:
            return True
        is_hidden = name[0] == "." and name != ".agents" and not self.hidden
        if is_hidden or (self.specs and not self.ignored and self._ignores(path)):
            return not (self.unhides and self.unhides(path))
        return False

    def _ignores(self, path: str) -> bool:
        for length, spec in self.specs:
            if (verdict := spec.ignores(path[length:])) is not None:
                return verdict
        return False

    def _in_repository(self, repository: Repository) -> "IgnoreRules":
        tracked = _Tracked(repository, self.consulted)
        rules = replace(self, specs=(), tracked=tracked, tracked_only=False)
        own = excludes_file(repository, self.consulted)
        for file in (own, repository.common_dir / "info" / "exclude"):
            if file != Path(os.devnull):
                self.consulted.append(str(file))  # Unlike a .gitignore, these may be links.
                rules = rules._with_file(str(repository.work_tree), Path(os.path.realpath(file)))
        return rules

    def _with_file(self, folder: str, ignore_file: Path) -> "IgnoreRules":
        self.consulted.append(str(ignore_file))
        decoded = None
        with suppress(OSError):
            if ignore_file.is_file() and not ignore_file.is_symlink():
                decoded = decode(ignore_file.read_bytes())
        if not (patterns := IgnoreFile(decoded.lines() if decoded else ())):
            return self
        spec = (len(folder.rstrip("/")) + 1, patterns)
        return replace(self, specs=(spec, *self.specs))
