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
from beadgrep_pg.faces.cli.grep import unsupported_flags
from beadgrep_pg.faces.cli.grep.backend import with_backend
from beadgrep_pg.faces.cli.grep.invocation import parse_invocation
from beadgrep_pg.faces.cli.grep.replace import run_replace
from beadgrep_pg.faces.cli.grep.search import run_search
from beadgrep_pg.faces.cli.help import GroupedOptions
from beadgrep_pg.faces.cli.shell import shell
from beadgrep_pg.options import types
from beadgrep_pg.options.declare import taken_by
from beadgrep_pg.options.match import Match
from beadgrep_pg.options.page import Page
from beadgrep_pg.options.where import Where
from beadgrep_pg.options.writing import Writing

_COMMON_FLAGS = (
    *("-i", "-F", "-w", "-v"),
    *("-g", "-t", "--all", "--vault"),
    *("-C", "-l", "-c", "--json"),
    *("-r", "--write"),
)
_EXAMPLES = """\
Examples:
  bead-grep -C 2 'time(out|limit)' docs     Search a folder, with context
  bead-grep -l -F 'a.b()' --vault notes     List a vault's files that hold a text
  bead-grep -w colour -r color docs         Preview a replace; --write applies it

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
        *parameters(Match),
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
        if ctx.params.get("type") and ctx.params.get("type_not"):
            # As in ripgrep, the last -t or -T that matches a file decides. Click collects each
            # flag's values apart, so ask its parser for their order and merge them into `type`.
            marked = {"type_not": (f"!{name}" for name in ctx.params.pop("type_not"))}
            given = {"type": iter(ctx.params["type"]), **marked}
            order = (each.name for each in self.make_parser(ctx).parse_args(args)[2])
            ctx.params["type"] = tuple(next(given[name]) for name in order if name in given)
        return rest


@click.command(
    "bead-grep",
    _GrepCommand,
    sections=_SECTIONS,
    params=[*parameters(OtherFlags)],
    context_settings=console.HELP | {"help_option_names": ["--help"]},
)
@click.argument("operands", nargs=-1, type=click.Path(readable=False), metavar="PATTERN [PATH]...")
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
    --vault, the nearest .agents commons is searched, or else the working folder. Exit codes: 0
    hits, 1 none, 2 error.
    """
    given = {name: value for name, value in parsed.items() if value not in (None, ())}
    try:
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
        return 2 if asked.has_missing and not (flags.quiet and code == 0) else code
    except BeadGrepError as error:
        if parsed.get("format") == "api":
            console.print_json(error.body())
        raise


def main() -> None:
    console.launch(command)
