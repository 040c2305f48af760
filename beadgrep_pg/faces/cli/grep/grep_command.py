"""The `bead-grep` command."""

from typing import Any

import click

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.flags import (
    Flags,
    MatchFlags,
    OtherFlags,
    OutputFlags,
    ReplaceFlags,
    ScopeFlags,
    parameters,
)
from beadgrep_pg.faces.cli.grep import operands, unsupported_flags
from beadgrep_pg.faces.cli.grep.backend import with_backend
from beadgrep_pg.faces.cli.grep.invocation import (
    Invocation,
    parse_invocation,
    rename_as_replacement,
    replacement_as_output,
)
from beadgrep_pg.faces.cli.grep.replace import run_replace
from beadgrep_pg.faces.cli.grep.search import run_search
from beadgrep_pg.faces.cli.help import GroupedOptions
from beadgrep_pg.faces.cli.shell import shell
from beadgrep_pg.options import types
from beadgrep_pg.options.declare import taken_by
from beadgrep_pg.options.match import Matching
from beadgrep_pg.options.page import Page
from beadgrep_pg.options.where import Where
from beadgrep_pg.options.writing import Writing

_COMMON_FLAGS = (
    *("-i", "-F", "-w", "-v"),
    *("-g", "-t", "--all", "--vault"),
    *("-C", "-l", "-c", "--json"),
    *("--rename", "-r", "--write"),
)
_LISTS = ("count_only", "count_matches", "files_with_matches", "files_without_match")
_EXAMPLES = """\
Examples:
  bead-grep -C 2 'time(out|limit)' docs     Search a folder, with context
  bead-grep -l -F 'a.b()' --vault notes     List a vault's files that hold a text
  bead-grep colour --rename color docs      Preview a rename; --write applies it

bead-grep --help lists every flag."""


def _case_flag(short: str, long: str, value: str, help: str) -> click.Option:
    """The three flags share one value, so the last one given holds."""
    return click.Option([short, long, "case"], flag_value=value, help=help)


_SECTIONS = {
    "Matching": [
        *parameters(MatchFlags),
        _case_flag(
            "-S",
            "--smart-case",
            "smart",
            "Ignore case unless the pattern has a capital (the default).",
        ),
        _case_flag("-i", "--ignore-case", "ignore", "Ignore case."),
        _case_flag("-s", "--case-sensitive", "exact", "Match case exactly."),
        *parameters(Matching),
    ],
    "Scope": [
        *parameters(Where, ScopeFlags),
        click.Option(
            ["-u", "--unrestricted"], count=True, help="Once, --no-ignore; twice, --hidden too."
        ),
        click.Option(
            ["--url"],
            envvar="BEAD_GREP_URL",
            metavar="URL",
            help="Ask this server, with BEAD_GREP_TOKEN.",
        ),
    ],
    "Output": [*parameters(Page, OutputFlags)],
    "Replace": [*parameters(ReplaceFlags, Writing)],
}


def _print_short_help(ctx: click.Context, _: click.Parameter, is_given: bool) -> None:
    if is_given and not ctx.resilient_parsing:
        click.echo(command.short_help_text(ctx, _COMMON_FLAGS, _EXAMPLES))
        ctx.exit()


class _GrepCommand(GroupedOptions):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            rest = super().parse_args(ctx, list(args))
        except click.NoSuchOption as error:
            if refusal := unsupported_flags.refusal(error.option_name):
                raise click.ClickException(refusal) from None
            raise
        if ctx.params.get("word") and ctx.params.get("line_regexp"):
            # As in ripgrep, the last of -w and -x holds.
            both = [name for name in self._order(ctx, args) if name in ("word", "line_regexp")]
            del ctx.params["word" if both[-1] == "line_regexp" else "line_regexp"]
        if len(lists := [name for name in _LISTS if ctx.params.get(name)]) > 1:
            # Likewise for -c, -l and the like.
            last = [name for name in self._order(ctx, args) if name in lists][-1]
            for name in set(lists) - {last}:
                del ctx.params[name]
        if ctx.params.get("type") and ctx.params.get("type_not"):
            # As in ripgrep, the last -t or -T that matches a file decides. Click collects each
            # flag's values apart, so merge them into `type`.
            marked = {"type_not": (f"!{name}" for name in ctx.params.pop("type_not"))}
            given = {"type": iter(ctx.params["type"]), **marked}
            order = self._order(ctx, args)
            ctx.params["type"] = tuple(next(given[name]) for name in order if name in given)
        return rest

    def _order(self, ctx: click.Context, args: list[str]) -> list[str]:
        """The names of the options, once for each time that they were given."""
        return [str(each.name) for each in self.make_parser(ctx).parse_args(list(args))[2]]


@click.command(
    "bead-grep",
    _GrepCommand,
    sections=_SECTIONS,
    params=[*parameters(OtherFlags)],
    context_settings=console.HELP | {"help_option_names": ["--help"]},
)
@click.argument(
    "operands",
    nargs=-1,
    # Click's own type for paths would stat each of what may be thousands.
    type=click.UNPROCESSED,
    shell_complete=click.Path().shell_complete,
    metavar="PATTERN [PATH]...",
)
@click.option(
    "-h",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_short_help,
    help="Show the common flags and exit.",
)
@click.version_option(None, "-V", "--version", package_name="bead-grep")
def command(**parsed: Any) -> int:
    """Search documents exactly, or replace in them.

    PATH is a folder or a file, indexed on first use, or - for standard input. With no PATH and no
    --vault, piped input is searched; or else the nearest .agents commons that holds a bead; or else
    the working folder. Exit codes: 0 hits, 1 none, 2 error.
    """
    given = {name: value for name, value in parsed.items() if value not in (None, ())}
    try:
        given = replacement_as_output(rename_as_replacement(given))
        flags = Flags(**taken_by(Flags, given))
        if flags.generate:
            shell().require_own_process()
            return console.complete(command, f"{flags.generate.partition('-')[2]}_source")
        if flags.type_list:
            for name, globs in sorted(types.table(given.get("type_add", ())).items()):
                console.echo(f"{name}: {', '.join(sorted(globs))}")
            return 0
        asked = parse_invocation(given, flags)
        code = with_backend(asked, run_search if flags.replace is None else run_replace)
        _note_the_scope(asked)
        return 2 if asked.missing and not (flags.quiet and code == 0) else code
    except BeadGrepError as error:
        if parsed.get("format") == "api":
            console.print_json(error.body())
        raise


def _note_the_scope(asked: Invocation) -> None:
    """Say what was not searched, though the user may think that it was."""
    for typed in () if asked.flags.no_messages else asked.missing:
        console.note(f"bead-grep: {operands.no_such_path(typed).message}")
    if asked.defaulted_to_commons and not asked.flags.quiet:
        typed = asked.places[0].typed
        console.note(f"hint: Only {typed} was searched: for the working folder, add the PATH `.`")


def main() -> None:
    console.launch(command)
