"""What every command shares: safe output, one-line errors and exit codes."""

import gc
import json
import os
import shlex
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NoReturn, TextIO

import click

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.cli.shell import MustRunLocally, shell
from beadgrep_pg.faces.cli.wording import worded, worded_error
from beadgrep_pg.faces.output.style import CONTROL, escape_controls

HELP = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
_PIECES_PER_WRITE = 512


def escape_controls_in_json(line: str) -> str:
    """The same JSON value, with the control characters that JSON allows escaped too."""
    return CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", line[:-1]) + "\n"


def is_terminal() -> bool:
    return shell().out.isatty()


def arguments() -> list[str]:
    """The running command's arguments, as they were typed."""
    return list(click.get_current_context().meta["arguments"])


def with_flags(words: Sequence[str], flags: Sequence[str]) -> str:
    """A command to paste into a shell, with `flags` added before any `--`."""
    end = words.index("--") if "--" in words else len(words)
    return shlex.join([*words[:end], *flags, *words[end:]])


def echo(text: str) -> None:
    """Print one line of results."""
    shell().out.write((escape_controls(text) if shell().out.isatty() else text) + "\n")


def note(text: str) -> None:
    """Print one line on stderr, after the results so far."""
    shell().out.flush()
    print(escape_controls(worded(text)), file=shell().err, flush=True)


def warn(warning: str, about: str = "") -> None:
    """Print a reply's warning. `about` names its vault, where there are several."""
    note(f"warning: {about}: {worded(warning)}" if about else f"warning: {worded(warning)}")


def mark_failed() -> None:
    """Let the running command go on, and then exit with 2."""
    if context := click.get_current_context(silent=True):
        context.meta["failed"] = True


def write(pieces: Iterable[str]) -> None:
    """Print text that is already safe to show."""
    batch: list[str] = []
    out = shell().out
    size = 1 if out.isatty() else _PIECES_PER_WRITE
    try:
        for piece in pieces:
            batch.append(piece)
            if len(batch) >= size or len(piece) > 2**14:
                text, batch = "".join(batch), []
                out.write(text)
    finally:
        out.write("".join(batch))


def write_json_lines(lines: Iterable[str]) -> None:
    write(map(escape_controls_in_json, lines) if shell().out.isatty() else lines)


def print_json(value: Any) -> None:
    indent = 2 if shell().out.isatty() else None
    text = json.dumps(value, ensure_ascii=False, indent=indent, default=str)
    write_json_lines(line + "\n" for line in text.split("\n"))


def print_rows(rows: Iterable[Mapping[str, object]], keys: Sequence[str], **headings: str) -> None:
    """Aligned columns that are never cut or wrapped, so that each row stays one line."""
    from rich.cells import cell_len, set_cell_size

    cells = [[headings.get(key, key.replace("_", " ")).upper() for key in keys]]
    cells += (
        [escape_controls("-" if r[key] is None else str(r[key])) for key in keys] for r in rows
    )
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    write("  ".join(map(set_cell_size, row, widths)).rstrip() + "\n" for row in cells)


def wants_colour(choice: str = "auto") -> bool:
    if choice != "auto":
        return choice == "always"
    plain = shell().env.get("NO_COLOR") or shell().env.get("TERM") == "dumb"
    return shell().out.isatty() and not plain


def run(command: click.Command, arguments: Sequence[str]) -> int:
    """Run a command, and give its exit code: the integer that it returns, else 0."""
    name = command.name or ""
    try:
        with command.make_context(name, list(arguments)) as context:
            context.meta["arguments"] = arguments
            code = command.invoke(context)
        shell().out.flush()
        if context.meta.get("failed"):
            return 2
        return code if isinstance(code, int) else 0
    except MustRunLocally:
        raise
    except click.exceptions.Exit as stop:
        shell().require_own_process()  # Click has printed its help to this process's output.
        return stop.exit_code
    except BrokenPipeError:
        return 0
    except (KeyboardInterrupt, click.Abort):
        return 130
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else name
        problem = f"{' '.join(error.format_message().split())} See `{path} --help`."
    except BeadGrepError as error:
        problem = " ".join(worded_error(error).splitlines())
    except click.ClickException as error:
        problem = " ".join(str(error).splitlines())
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
    except Exception as error:
        if shell().env.get("BEAD_GREP_DEBUG"):
            raise
        problem = f"Unexpected {error!r}. Set BEAD_GREP_DEBUG=1 for a traceback, and report it."
    with suppress(OSError):
        shell().out.flush()
    with suppress(OSError):
        print(f"{name}: {escape_controls(problem)}", file=shell().err)
    return 2


def complete(command: click.Command, asked: str) -> int:
    """Print a shell's completion script, or answer that script."""
    from click.shell_completion import shell_complete

    return shell_complete(command, {}, str(command.name), _completion_variable(command), asked)


def _completion_variable(command: click.Command) -> str:
    return f"_{command.name}_COMPLETE".replace("-", "_").upper()


def launch(command: click.Command) -> NoReturn:
    """Run a command as this process."""
    # Imports and hits make many objects and few cycles: frequent collections only cost time.
    gc.set_threshold(100_000)
    sys.stdout = _utf8(sys.stdout, "surrogateescape")
    sys.stderr = _utf8(sys.stderr, "backslashreplace")
    if asked := os.environ.get(_completion_variable(command)):
        sys.exit(complete(command, asked))
    code = run(command, sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        # Discard the rest, or the interpreter would flush again at exit and print an error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # Skips the final collection, which only delays the exit.
    sys.exit(code)


def _utf8(stream: Any, errors: str) -> TextIO:
    """Reopen stdout or stderr as UTF-8, whatever the locale.

    It is buffered even under PYTHONUNBUFFERED, since a raw stream drops what a full pipe will not
    take. `stream` is None if it was closed at the start, and then output goes to the null device.
    """
    by_line = stream is sys.stderr or (stream and stream.isatty())
    target = stream.fileno() if stream else os.devnull
    return open(target, "w", 1 if by_line else -1, "utf-8", errors, closefd=not stream)
