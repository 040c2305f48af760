"""Where a search looks."""

from dataclasses import dataclass
from functools import partial

from beadgrep_pg.errors import invalid
from beadgrep_pg.globs import glob_regex, require_small
from beadgrep_pg.notices import Wording
from beadgrep_pg.options import types
from beadgrep_pg.options.declare import Declared, Words, option, words
from beadgrep_pg.uri import clean_path

MAX_GLOBS = 100
MANY_FILES = 8
"""Where more files than this are named, they do not get a vault each."""
KINDS = ("notes", "chats", "skills", "other")
_on_disk = partial(option, False, agents=False, campaigns=False, replaces=False)


@dataclass(frozen=True, kw_only=True)
class Where(Declared):
    vault: Words | None = option(
        None,
        "The vault or vaults to search. Default: all that you may read.",
        "--vault",
        metavar="NAME",
        flag_help="Search a registered vault; repeatable.",
        ranked=True,
        campaigns=False,
    )
    paths: Words | None = option(
        None,
        "Absolute folders or files on this machine. Only the operator may name them.",
        agents=False,
        campaigns=False,
    )
    working_folder: str | None = option(
        None,
        "Where relative `paths` start, and their globs, as in ripgrep.",
        agents=False,
        campaigns=False,
    )
    files_from: Words | None = option(
        None,
        "Only these files, each by its URI or its path in the vault.",
        campaigns=False,
        may_be_empty=True,
    )
    commons: bool = option(
        False, "Each of `paths` is a commons, whatever its name.", agents=False, campaigns=False
    )
    collection: str | None = option(
        None, "Only this folder, and those below it.", "--collection", metavar="DIR", ranked=True
    )
    glob: Words | None = option(
        None, "Only paths that match; `!GLOB` excludes.", "-g", "--glob", ranked=True
    )
    bead: str | None = option(
        None, "One bead: its GUID, the start of that, or its slug.", "--bead", ranked=True
    )
    kind: Words | None = option(
        None, "Of a bead's files, only these kinds.", choices=KINDS, ranked=True
    )
    include_text_files: bool = option(
        False, "Search text files too (code, plain text), not only documents.", "--all"
    )
    measurement_include_text_files: bool = option(
        False, "The same as `include_text_files`.", campaigns=False
    )
    at: str | None = option(
        None,
        "Search as of this git revision, or date: `2024-03-01`.",
        "--at",
        metavar="REV",
        replaces=False,
    )
    iglob: Words | None = option(
        None, "A glob that ignores case.", "--iglob", metavar="GLOB", agents=False
    )
    max_depth: int | None = option(
        None,
        "Only files this many folders deep, or less.",
        "-d",
        "--max-depth",
        bounds=(0, 10**6),
        agents=False,
    )
    type: Words | None = option(
        None,
        "Only files of these types, such as `py`, text files too. `!TYPE` excludes.",
        "-t",
        "--type",
    )
    type_not: Words | None = option(
        None, "No files of these types.", "-T", "--type-not", metavar="TYPE", agents=False
    )
    type_add: Words | None = option(
        None, "Add a glob to a type.", "--type-add", metavar="TYPE:GLOB", agents=False
    )
    hidden: bool = _on_disk("Read a named folder's hidden files too.", "-.", "--hidden")
    no_ignore: bool = _on_disk("Read a named folder's ignored files too.", "--no-ignore")
    from_disk: bool = _on_disk("Read each of `paths` that is a file, and store nothing of it.")
    unindexed_from_disk: bool = _on_disk("As `from_disk`, for those files that are in no index.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.measurement_include_text_files:
            object.__setattr__(self, "include_text_files", True)
            object.__setattr__(self, "measurement_include_text_files", False)
        globs = words(self.glob) + words(self.iglob)
        if len(globs + words(self.type_add)) > MAX_GLOBS:
            raise invalid("There are too many globs.", f"Give at most {MAX_GLOBS}.")
        if self.type or self.type_not or self.type_add:
            names = [name.removeprefix("!") for name in words(self.type)]
            globs += tuple(types.globs([*names, *words(self.type_not)], words(self.type_add)))
            if names and all(name.startswith("!") for name in words(self.type)):
                object.__setattr__(self, "type_not", (*names, *words(self.type_not)))
                object.__setattr__(self, "type", None)
        for glob in globs:
            glob_regex(glob.removeprefix("!"))
        for glob in words(self.glob) + words(self.iglob):
            require_small(glob.removeprefix("!"))
        if (self.hidden or self.no_ignore) and (self.at or not self.paths):
            cause = "Hidden and ignored files are not stored, so only a path on disk has them."
            raise invalid(cause, "Name a folder, and no revision.")
        if self.at and (self.from_disk or self.unindexed_from_disk):
            cause = "Standard input and files that are read from disk have no revisions."
            raise invalid(cause, "Name files in git, or no revision.")
        clean_path(self.collection or "")
        if self.paths and self.vault:
            raise invalid(
                "Both a path and a vault are named.",
                Wording("Use {option:collection} for a vault's folder."),
            )
