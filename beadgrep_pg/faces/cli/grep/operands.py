"""The patterns and paths on a command line, and the default path if it has none."""

import os
import select
import stat
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from beadgrep_pg.beads.commons import find_commons
from beadgrep_pg.errors import BeadGrepError, invalid, not_found
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.flags import Flags
from beadgrep_pg.faces.cli.shell import shell
from beadgrep_pg.globs import escape
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.where import MANY_FILES
from beadgrep_pg.sources.log import former_kind
from beadgrep_pg.sources.text import MAX_FILE_BYTES, decode

STDIN = "<stdin>"
_SILENT_PIPE_SECONDS = 1
_NAME_A_SCOPE = (
    "Give the PATH - for standard input, . for the working folder, or --commons for the commons."
)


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


def listed_files(name: str) -> list[str]:
    """The entries in the file of --files-from. As `-l -0` prints them, NUL may end each."""
    data = _read(name)
    if not (text := decode(data)):
        return [os.fsdecode(entry) for entry in data.split(b"\0") if entry]
    return [line for line in text.lines() if line]


def places(typed: Sequence[str], in_the_past: bool) -> tuple[list[Operand], list[str]]:
    """The PATHs that exist, and those that do not. With `in_the_past` (--at or --history), one that
    has been deleted since counts as existing."""
    cwd = shell().cwd
    found = [(word, _place(word, cwd, in_the_past)) for word in typed]
    return [place for _, place in found if place], [word for word, place in found if not place]


def no_such_path(typed: str) -> BeadGrepError:
    return not_found(f"There is no folder or file {typed!r}.", "Check the path.")


def _place(typed: str, cwd: str, in_the_past: bool) -> Operand | None:
    if typed == "-":
        return _copy(STDIN, _read(typed))
    if not typed:
        return None
    if typed.startswith(("/dev/", "/proc/")):
        shell().require_own_process()  # In the daemon, these would be the daemon's own.
    path = typed if typed.startswith("/") else f"{cwd}/{typed}"
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        kind = former_kind(path) if in_the_past else None
        return Operand(typed, path, kind == "folder") if kind else None
    if stat.S_ISDIR(mode) or (stat.S_ISREG(mode) and typed != "/dev/stdin"):
        return Operand(typed, path, stat.S_ISDIR(mode))
    return _copy(typed, _read(typed))


def _copy(typed: str, data: bytes) -> Operand:
    copy = Path(click.get_current_context().with_resource(tempfile.TemporaryDirectory()), STDIN)
    copy.write_bytes(data)
    return Operand(typed, str(copy), is_copy=True)


def piped_input() -> Operand:
    """Standard input, where it is searched because nothing else is named.

    A program that runs the command may leave a pipe there that it never writes to.
    """
    shell().require_own_process()
    is_pipe = stat.S_ISFIFO(os.fstat(0).st_mode)
    if is_pipe and not select.select([0], [], [], _SILENT_PIPE_SECONDS)[0]:
        console.note(f"Waiting for standard input, which is a pipe. {_NAME_A_SCOPE}")
    data = _read("-")
    if is_pipe and not data:
        cause = "Standard input is an empty pipe, so it is not clear what to search."
        raise invalid(cause, _NAME_A_SCOPE)
    return _copy(STDIN, data)


def are_many_files(places: Sequence[Operand]) -> bool:
    """Whether too many files are named, as by `*.md`, to register a vault for each."""
    return sum(not each.is_folder for each in places) > MANY_FILES


def default(wants_beads: bool) -> tuple[Operand, bool]:
    """Where to search when nothing is named, and whether that is the commons."""
    cwd, named = shell().cwd, shell().env.get("BEAD_GREP_COMMONS")
    if commons := find_commons(Path(cwd), named, needs_bead=not wants_beads):
        return Operand(os.path.relpath(commons, cwd), str(commons), True), True
    remedy = "Name a folder to search, as in `bead-grep PATTERN .`, or use --vault."
    if wants_beads:
        raise not_found("There is no commons (a .agents folder) here.", remedy)
    if Path(os.path.realpath(os.path.expanduser("~"))).is_relative_to(cwd):
        # A forgotten PATH must not index all of that.
        raise not_found("The home folder, or one above it, is searched only if named.", remedy)
    return Operand("", cwd, True), False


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
