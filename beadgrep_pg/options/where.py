"""Where a search looks."""

from dataclasses import dataclass

from beadgrep_pg.errors import invalid
from beadgrep_pg.globs import glob_regex
from beadgrep_pg.options.declare import Declared, Words, option, words
from beadgrep_pg.uri import clean_path

MAX_GLOBS = 100
KINDS = ("notes", "chats", "skills", "other")


@dataclass(frozen=True)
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
        None, "Search as of this git revision.", "--at", metavar="REV", replaces=False
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.measurement_include_text_files:
            object.__setattr__(self, "include_text_files", True)
            object.__setattr__(self, "measurement_include_text_files", False)
        if len(words(self.glob)) > MAX_GLOBS:
            raise invalid("There are too many globs.", f"Give at most {MAX_GLOBS}.")
        for glob in words(self.glob):
            glob_regex(glob.removeprefix("!"))
        clean_path(self.collection or "")
        if self.paths and self.vault:
            raise invalid(
                "Both a path and a vault are named.", "Use --collection for a vault's folder."
            )
