"""The flags that only the command has, and every declared option as a click option."""

from collections.abc import Iterator
from dataclasses import dataclass

import click

from beadgrep_pg.options.declare import Declared, Words, declared, option

FORMATS = ("text", "jsonl", "rg-json", "vimgrep", "api")


@dataclass(frozen=True)
class Flags(Declared):
    patterns: Words | None = option(
        None, "A pattern; repeatable. Every operand is then a PATH.", "-e", "--regexp"
    )
    fixed_strings: bool = option(
        False, "Take the pattern as literal text.", "-F", "--fixed-strings"
    )
    in_beads: bool = option(
        False, "Search the commons; with PATH or --vault, only the beads there.", "--commons"
    )
    notes: bool = option(False, "Beads' notes.", "--notes")
    chats: bool = option(False, "Beads' chats.", "--chats")
    skills: bool = option(False, "Beads' skills.", "--skills")
    only_matching: bool = option(False, "Print only the matched text.", "-o", "--only-matching")
    null: bool = option(False, "Follow each path with a NUL.", "-0", "--null")
    quiet: bool = option(False, "Print no hits; the exit code tells.", "-q", "--quiet")
    line_number: bool = option(False, "Line numbers are always on.", "-n", "--line-number")
    format: str | None = option(None, "How to print (default text).", "--format", choices=FORMATS)
    json: bool = option(False, "The same as --format jsonl.", "--json")
    color: str = option(
        "auto", "When to use colour.", "--color", choices=("auto", "always", "never")
    )
    max_files: int | None = option(
        None,
        "Documents to show. It never limits totals or writes.",
        "--limit",
        bounds=(1, 2**31 - 1),
    )
    replace: str | None = option(
        None, "Preview replacing each match.", "-r", "--replace", metavar="TEXT"
    )
    write: bool = option(False, "Apply the replace, and commit it.", "--write")

    @property
    def output(self) -> str:
        return self.format or ("jsonl" if self.json else "text")


def parameters(*groups: type) -> Iterator[click.Option]:
    """A flag that is not given has the value None, or () if it can be repeated."""
    for each in (each for group in groups for each in declared(group) if each.flags):
        names, help = [*each.flags, each.name], each.flag_help or each.description.replace("`", "")
        if each.kind is bool:
            yield click.Option(names, flag_value=not each.default, default=None, help=help)
            continue
        many = each.kind == Words | None
        if each.choices and not many:
            yield click.Option(names, type=click.Choice(each.choices), help=each.help)
            continue
        kind, metavar = (int, "N") if each.bounds else (str, each.name.upper().removesuffix("S"))
        yield click.Option(
            names, type=kind, multiple=many, metavar=each.metavar or metavar, help=help
        )
