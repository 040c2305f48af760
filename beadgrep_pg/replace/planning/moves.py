"""Moving files and folders: where each file goes, and whether it can."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.beads.layout import COMMONS
from beadgrep_pg.errors import BeadGrepError, invalid, no_such_file
from beadgrep_pg.prose.dialects import Sites
from beadgrep_pg.replace.rules import Move
from beadgrep_pg.search.documents.links import VaultFile
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.uri import clean_path, join

_MAX_NAME_BYTES, _MAX_PATH_BYTES = 255, 2048
# Git refuses these too, since some file system takes each for `.git`.
_GIT_FOLDER = re.compile(r"(?i)(?:\.git|git~1)[. ]*(?:[:\\].*)?")
_IGNORED_BY_MACOS = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
_UNMOVABLE = (Problem.NAME_NOT_UTF8, Problem.PATH_TOO_LONG)


class Moves:
    """What some moves come to in one vault."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}
        """Each file's new path, by its old one."""
        self.folders: dict[str, str] = {}
        """The same for the folders that were named."""
        self.named: list[Move] = []
        """The moves as they were asked for, each with its whole new path."""
        self.documents: set[str] = set()
        """The old paths of those files that are documents."""

    def place(self, path: str) -> str:
        """Where a file or a folder will be."""
        if path in self.files or not self.folders:
            return self.files.get(path, path)
        for folder in reversed(list(accumulate(path.split("/"), join))):
            if folder in self.folders:
                return join(self.folders[folder], path[len(folder) + 1 :])
        return path

    def sites(self, before: Sites) -> Sites:
        listed = (
            site._replace(
                folder=self.place(site.folder), config=site.config and self.place(site.config)
            )
            for site in before.listed
        )
        return before._replace(listed=tuple(sorted(listed, key=lambda site: -len(site.folder))))


def expanded(asked: Sequence[Move], files: Sequence[VaultFile], caller: Caller) -> Moves:
    """`files` are those of the vault that the caller may see, in order."""
    by_path = {file.path: file for file in files}
    paths, moves = sorted(by_path), Moves()
    for move in asked:
        old, new = clean_path(move.old, "path"), clean_path(move.new, "path")
        inside = [old] if old in by_path else list(_below(paths, old))
        if not (old and inside):
            cause = f"The vault has no file or folder {move.old[:200]!r} to move."
            raise no_such_file(cause, "Check its path, and that git does not ignore it.")
        # As with `mv`, a folder that exists, or that is written with a slash, is moved into.
        is_into = move.new.endswith("/") and old in by_path
        if new != old and (is_into or not new or next(_below(paths, new), None)):
            new = join(new, posixpath.basename(old))
        if new == old:
            raise invalid(f"{old} is already there.", "Give it another path.")
        _check_name(old, new, caller)
        if old not in by_path:
            moves.folders[old] = new
        moves.named.append(Move(old, new))
        for path in inside:
            _check_movable(by_path[path], moves)
            moves.files[path] = new + path[len(old) :]
    moves.documents = {path for path in moves.files if by_path[path].is_document}
    require_free(list(moves.files.values()), paths)
    return moves


def _below(paths: Sequence[str], folder: str) -> Iterator[str]:
    # '0' follows '/' in ASCII.
    span = range(bisect_left(paths, f"{folder}/"), bisect_left(paths, f"{folder}0"))
    return (paths[index] for index in span)


def _check_name(old: str, new: str, caller: Caller) -> None:
    names = new.split("/")
    if any(_GIT_FOLDER.fullmatch(_IGNORED_BY_MACOS.sub("", name)) for name in names):
        raise invalid("Nothing can be moved into git's own folder.", "Give another path.")
    if re.search(r"[\0-\x1f\x7f]", new):
        raise invalid("The new path holds a control character.", "Remove it.")
    # A hidden file may be a setting of git, or a job that the forge runs.
    hidden = [name for name in names if name.startswith(".") and name != COMMONS]
    if hidden and not caller.names_paths:
        cause = f"Only the operator may move {old} to a hidden path."
        raise BeadGrepError("permission_denied", cause, "Give a path with no leading dot.")


def _check_movable(file: VaultFile, moves: Moves) -> None:
    if file.path in moves.files:
        raise invalid(f"{file.path} is moved twice.", "Keep one of its moves.")
    problem = file.problem and Problem(file.problem)
    if problem and (problem.is_unentered or problem in _UNMOVABLE):
        cause = f"{file.path} cannot be moved ({problem.text})."
        raise BeadGrepError(
            "conflict", cause, "Move it with `git mv` first.", {"paths": [file.path]}
        )


def require_free(new_paths: Sequence[str], paths: Sequence[str]) -> None:
    """Refuses a path that is taken, even by a file that moves too: after a crash, nobody could tell
    which of the two lay there. `paths` are the vault's, in order."""
    taken, wanted = set(paths), set(new_paths)
    seen: set[str] = set()
    for new in new_paths:
        names = new.split("/")
        longest = max(len(name.encode()) for name in names)
        if longest > _MAX_NAME_BYTES or len(new.encode()) > _MAX_PATH_BYTES:
            raise invalid(f"The path {new[:100]!r}… is too long.", "Shorten it.")
        folders = accumulate(names[:-1], join)
        in_the_way = next((path for path in folders if path in taken or path in wanted), None)
        if new in taken or new in seen or next(_below(paths, new), None):
            in_the_way = new
        if in_the_way:
            cause = f"{in_the_way} is in the way, and nothing is overwritten."
            remedy = "Choose another path, or move that first."
            raise BeadGrepError("conflict", cause, remedy, {"paths": [in_the_way]})
        seen.add(new)
