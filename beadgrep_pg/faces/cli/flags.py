"""The flags that only the command has, and every declared option as a click option."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import click

from beadgrep_pg.options.declare import Declared, Words, declared, option

FORMATS = ("text", "jsonl", "rg-json", "vimgrep", "api")
SHELLS = ("complete-bash", "complete-zsh", "complete-fish")
_flag = partial(option, False)
_number = partial(option, bounds=(0, 2**31 - 1))


@dataclass(frozen=True)
class MatchFlags(Declared):
    """What to look for."""

    patterns: Words | None = option(
        None, "A pattern; repeatable. Every operand is then a PATH.", "-e", "--regexp"
    )
    pattern_files: Words | None = option(
        None, "The same, for each line of this file.", "-f", "--file", metavar="FILE"
    )
    fixed_strings: bool = _flag("Take the pattern as literal text.", "-F", "--fixed-strings")


@dataclass(frozen=True)
class ScopeFlags(Declared):
    """Where to look."""

    file_list: str | None = option(
        None,
        "Only the files that FILE lists: a path or a URI on each line. - is standard input.",
        "--files-from",
        metavar="FILE",
    )
    in_beads: bool = _flag("The commons; with PATH or --vault, only the beads there.", "--commons")
    notes: bool = _flag("Beads' notes.", "--notes")
    chats: bool = _flag("Beads' chats.", "--chats")
    skills: bool = _flag("Beads' skills.", "--skills")
    type_list: bool = _flag("List the types of file, with their globs.", "--type-list")


@dataclass(frozen=True)
class OutputFlags(Declared):
    """How to print. Of two flags with a slash between them, the last one given holds."""

    only_matching: bool = _flag("Print only the matched text.", "-o", "--only-matching")
    null: bool = _flag("Follow each path with a NUL.", "-0", "--null")
    quiet: bool = _flag("Print no hits; the exit code tells.", "-q", "--quiet")
    line_number: bool | None = option(
        None, "Print line numbers (the default), or not.", "-n/-N", "--line-number/--no-line-number"
    )
    with_filename: bool | None = option(
        None, "Print paths (the default), or not.", "-H/-I", "--with-filename/--no-filename"
    )
    heading: bool | None = option(
        None,
        "Put a path above its hits, as on a terminal, or before each.",
        "--heading/--no-heading",
    )
    column: bool = _flag("Print the first match's column, in bytes.", "--column")
    vimgrep: bool = _flag(
        "The same as --format vimgrep: a line for each match, with its column.", "--vimgrep"
    )
    trim: bool = _flag("Drop the white space that begins a line.", "--trim")
    max_columns: int = _number(0, "Omit lines of more bytes than this.", "-M", "--max-columns")
    max_columns_preview: bool = _flag("Print the start of such lines.", "--max-columns-preview")
    format: str | None = option(None, "How to print (default text).", "--format", choices=FORMATS)
    json: bool = _flag("The same as --format jsonl.", "--json")
    color: str = option(
        "auto", "When to use colour.", "--color", choices=("auto", "always", "never")
    )
    max_files: int | None = option(
        None,
        "Documents to show. It never limits totals or writes.",
        "--limit",
        bounds=(1, 2**31 - 1),
    )
    no_messages: bool = _flag("Say nothing of files that cannot be read.", "--no-messages")


@dataclass(frozen=True)
class ReplaceFlags(Declared):
    """What to write in place of the matches."""

    replace: str | None = option(
        None, "Preview replacing each match.", "-r", "--replace", metavar="TEXT"
    )
    write: bool = _flag("Apply the replace, and commit it.", "--write")
    interactive: bool = _flag("Ask about each match, and write at the end.", "-p", "--interactive")
    hits: bool = _flag("Preview each match with its id, in place of the diff.", "--hits")


@dataclass(frozen=True)
class OtherFlags(Declared):
    """The flags that have no bearing on a search."""

    generate: str | None = option(
        None, "Print a shell's completions.", "--generate", choices=SHELLS
    )
    no_config: bool = _flag("Accepted for ripgrep's sake. It does nothing.", "--no-config")
    threads: int = _number(0, "Accepted for ripgrep's sake. It does nothing.", "-j", "--threads")


@dataclass(frozen=True)
class Flags(MatchFlags, ScopeFlags, OutputFlags, ReplaceFlags, OtherFlags):
    """All of the command's own flags. The class that declares one is its section in the help."""

    @property
    def output(self) -> str:
        return self.format or ("jsonl" if self.json else "vimgrep" if self.vimgrep else "text")


def parameters(*groups: type) -> Iterator[click.Option]:
    """A click option for each declared option that has a flag.

    A flag that is not given has the value None, or () if it can be repeated.
    """
    for each in (each for group in groups for each in declared(group) if each.flags):
        names, help = [*each.flags, each.name], each.flag_help or each.description.replace("`", "")
        many = each.kind == Words | None
        if each.kind is bool and "/" not in each.flags[0]:
            yield click.Option(names, flag_value=not each.default, default=None, help=help)
        elif each.kind in (bool, bool | None):
            yield click.Option(names, default=None, help=help)
        elif each.choices and not many:
            yield click.Option(
                names, type=click.Choice(each.choices), help=help if each.flag_help else each.help
            )
        elif each.bounds:
            yield click.Option(
                names, type=int, metavar="N", help=help if each.flag_help else each.help
            )
        else:
            metavar = each.metavar or each.name.upper().removesuffix("S")
            yield click.Option(names, multiple=many, metavar=metavar, help=help)
