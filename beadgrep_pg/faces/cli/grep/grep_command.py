"""The `bead-grep` command."""

import re
from typing import Any

import click

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.flags import Flags, parameters
from beadgrep_pg.faces.cli.grep import unsupported_flags
from beadgrep_pg.faces.cli.grep.backend import with_backend
from beadgrep_pg.faces.cli.grep.invocation import lowered
from beadgrep_pg.faces.cli.grep.replace import run_replace
from beadgrep_pg.faces.cli.grep.search import run_search
from beadgrep_pg.faces.cli.session import here
from beadgrep_pg.options import types
from beadgrep_pg.options.declare import taken_by
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.writing import Writing

_SMART = "Ignore case unless the pattern has a capital (the default)."
_URL = "Ask this server, with BEAD_GREP_TOKEN."
_UNRESTRICTED = "Once, --no-ignore; twice, --hidden too."


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            rest = self._cut_down_to(args).parse_args(ctx, list(args))
        except click.NoSuchOption as error:
            if said := unsupported_flags.refusal(error.option_name):
                raise click.ClickException(said) from None
            rest = super().parse_args(ctx, list(args))  # It fails too, and suggests from all flags.
        if ctx.params.get("type") and ctx.params.get("type_not"):
            # The last that matches a file decides, and only the parser knows their order.
            marked = {"type_not": (f"!{name}" for name in ctx.params.pop("type_not"))}
            given = {"type": iter(ctx.params["type"]), **marked}
            order = (each.name for each in self.make_parser(ctx).parse_args(args)[2])
            ctx.params["type"] = tuple(next(given[name]) for name in order if name in given)
        return rest

    def _cut_down_to(self, args: list[str]) -> click.Command:
        """The command less the flags that `args` cannot name. Click takes longer over ninety
        absent ones than PostgreSQL does to find a rare word."""
        named = {word.partition("=")[0] for word in args}
        named |= {f"-{each}" for word in args if re.match("-[^-]", word) for each in word}
        params = [
            each
            for each in self.params
            if isinstance(each, click.Argument)
            or each.envvar
            or not named.isdisjoint(each.opts + each.secondary_opts)
        ]
        return click.Command(self.name, params=params)


@click.command(
    "bead-grep",
    _Command,
    params=[*parameters(Query, Flags, Writing)],
    context_settings=console.HELP,
)
@click.argument("operands", nargs=-1, type=click.Path(readable=False), metavar="PATTERN [PATH]...")
@click.option("-S", "--smart-case", "case", flag_value="smart", help=_SMART)
@click.option("-i", "--ignore-case", "case", flag_value="ignore", help="Ignore case.")
@click.option("-s", "--case-sensitive", "case", flag_value="exact", help="Match case exactly.")
@click.option("-u", "--unrestricted", count=True, help=_UNRESTRICTED)
@click.option("--url", envvar="BEAD_GREP_URL", metavar="URL", help=_URL)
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
            here().require_own_process()
            return console.complete(command, f"{flags.generate.partition('-')[2]}_source")
        if flags.type_list:
            for name, globs in sorted(types.table(given.get("type_add", ())).items()):
                console.echo(f"{name}: {', '.join(sorted(globs))}")
            return 0
        asked = lowered(given, flags)
        code = with_backend(asked, run_search if flags.replace is None else run_replace)
        return 2 if asked.has_missing and not (flags.quiet and code == 0) else code
    except BeadGrepError as error:
        if parsed.get("format") == "api":
            console.print_json(error.body())
        elif error.code == "invalid_argument" and "'" not in error.message:
            error.message = re.sub(r"\b[a-z]+(?:_[a-z]+)+\b", _as_flag, error.message)
        raise


def _as_flag(name: re.Match[str]) -> str:
    """An option's name, as it is spelled here."""
    flags = [each.opts[0] for each in command.params if each.name == name[0]]
    return flags[0] if flags and f"({flags[0]})" not in name.string else name[0]


def main() -> None:
    console.launch(command)
