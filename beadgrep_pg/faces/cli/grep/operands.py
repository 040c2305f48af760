"""The patterns and paths on a command line, and the default path if it has none."""

import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from beadgrep_pg.beads.commons import find_commons
from beadgrep_pg.errors import BeadGrepError, invalid, not_found
from beadgrep_pg.faces.cli.flags import Flags
from beadgrep_pg.faces.cli.shared import service
from beadgrep_pg.faces.cli.shell import shell
from beadgrep_pg.globs import escape
from beadgrep_pg.options.declare import words
from beadgrep_pg.settings import Settings
from beadgrep_pg.sources.log import former_kind
from beadgrep_pg.sources.text import MAX_FILE_BYTES, decode

STDIN = "<stdin>"
_FEW_FILES = 8


class Operand(NamedTuple):
    """A PATH on the command line."""

    typed: str
    """As the user wrote it. Its files' paths are printed with this prefix."""
    path: str
    is_folder: bool = False
    is_copy: bool = False
    """`path` is a temporary copy of standard input or of a pipe."""


def patterns(flags: Flags, operands: list[str], is_regex: bool) -> tuple[list[str], bool]:
    """The patterns, and whether they are regexes. Without -e or -f, pops the first operand."""
    if not (flags.patterns or flags.pattern_files or operands):
        raise invalid("There is no pattern.", "See `bead-grep --help`.")
    found = (
        list(words(flags.patterns)) if flags.patterns or flags.pattern_files else [operands.pop(0)]
    )
    for name in words(flags.pattern_files):
        if not (text := decode(_read(name))):
            raise invalid(f"{name!r} is not text.", "Give a file with a pattern on each line.")
        found += text.lines()
    if (found and all(found)) or flags.replace is not None:
        return found, is_regex
    # As in ripgrep, the empty pattern matches every line, and an empty file of them matches none.
    return [(text if is_regex else escape(text)) or "(?:)" for text in found] or ["$."], True


def place(typed: str, in_the_past: bool) -> Operand:
    """Resolve one PATH. With `in_the_past` (--at or --history), it may have been deleted since."""
    path = os.path.join(shell().cwd, typed)
    if typed == "-" or typed.startswith(("/dev/", "/proc/")):
        shell().require_own_process()  # In the daemon, these would be the daemon's own.
    if typed != "-" and not (typed and os.path.exists(path)):
        if typed and in_the_past and (kind := former_kind(path)):
            return Operand(typed, path, kind == "folder")
        raise not_found(f"There is no folder or file {typed!r}.", "Check the path.")
    if typed != "-" and (os.path.isdir(path) or (os.path.isfile(path) and typed != "/dev/stdin")):
        return Operand(typed, path, os.path.isdir(path))
    copy = Path(click.get_current_context().with_resource(tempfile.TemporaryDirectory()), STDIN)
    copy.write_bytes(_read(typed))
    return Operand(STDIN if typed == "-" else typed, str(copy), is_copy=True)


def are_many_files(places: Sequence[Operand]) -> bool:
    """Whether too many files are named, as by `*.md`, to register a vault for each."""
    return sum(not each.is_folder for each in places) > _FEW_FILES


def default(wants_beads: bool) -> tuple[Operand, bool]:
    """Where to search when nothing is named, and whether that is the commons."""
    cwd, named = shell().cwd, shell().env.get("BEAD_GREP_COMMONS")
    try:
        commons = str(find_commons(Path(cwd), named))
        return Operand(os.path.relpath(commons, cwd), commons, True), True
    except BeadGrepError:
        if named or wants_beads or not _is_project(Path(cwd)):
            raise
    return Operand("", cwd, True), False


def _is_project(folder: Path) -> bool:
    """Whether the folder is in a git repository or a vault, and so may be searched by default.

    Never the home folder or one above it: a forgotten PATH must not index all of that.
    """
    if Path(os.path.realpath(os.path.expanduser("~"))).is_relative_to(folder):
        return False
    above: Sequence[Path] = (folder, *folder.parents)
    if ".git" not in folder.parts and any(os.path.lexists(each / ".git") for each in above):
        return True
    settings = Settings()
    has_vaults = settings.database_url or (settings.home / "server.json").exists()
    return bool(has_vaults and (shell().service or service()).vault_at(folder))


def _read(name: str) -> bytes:
    path = os.path.join(shell().cwd, name)
    if name == "-" or name.startswith(("/dev/", "/proc/")) or not os.path.isfile(path):
        shell().require_own_process()
    if name == "-":
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if sys.stdin else b""
    else:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise invalid(f"{STDIN if name == '-' else name} is over 32 MiB.", "Split it.")
    return data
