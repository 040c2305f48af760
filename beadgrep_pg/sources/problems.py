"""Why a file's text is not in the index."""

from enum import StrEnum


class Problem(StrEnum):
    """The code that the `problem` columns store. Decisions use it, and people are shown `text`."""

    BINARY = "binary"
    TOO_LARGE = "too_large"
    SYMLINK = "symlink"
    LFS_POINTER = "lfs_pointer"
    ANNEX_POINTER = "annex_pointer"
    UNREADABLE = "unreadable"
    NAME_NOT_UTF8 = "name_not_utf8"
    PATH_TOO_LONG = "path_too_long"
    SUBMODULE_IN_COMMIT = "submodule_in_commit"
    UNREADABLE_FOLDER = "unreadable_folder"

    @property
    def text(self) -> str:
        """The problem in words. The SQL function `problem_text` gives the same."""
        return _TEXTS[self]

    @property
    def is_unentered(self) -> bool:
        """Whether the path is a folder that was not entered, and so may hold files of any kind.
        In SQL, `is_unentered`."""
        return self in (Problem.SUBMODULE_IN_COMMIT, Problem.UNREADABLE_FOLDER)


_TEXTS = {
    Problem.BINARY: "binary",
    Problem.TOO_LARGE: "over 32 MiB",
    Problem.SYMLINK: "symlink",
    Problem.LFS_POINTER: "a Git LFS pointer",
    Problem.ANNEX_POINTER: "a git-annex pointer",
    Problem.UNREADABLE: "unreadable",
    Problem.NAME_NOT_UTF8: "unreadable: its name is not UTF-8",
    Problem.PATH_TOO_LONG: "unreadable: its path is too long",
    Problem.SUBMODULE_IN_COMMIT: "a submodule: search its own repository",
    Problem.UNREADABLE_FOLDER: "unreadable folder",
}
