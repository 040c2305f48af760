"""The `bead-grep-format` command: ripgrep's JSON in, citations or records out."""

import sys
from operator import itemgetter

import click

from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.grep import ripgrep_json
from beadgrep_pg.faces.output import streams, text
from beadgrep_pg.faces.output.style import Style, View


@click.command("bead-grep-format", context_settings=console.HELP)
@click.option("--json", "as_json", is_flag=True, help="Print one record for each matching line.")
@click.option(
    "-C",
    "--context",
    type=click.IntRange(0),
    metavar="N",
    help="Lines of context for a hit (default: as many as ripgrep gave).",
)
@click.version_option(package_name="bead-grep")
def command(as_json: bool, context: int | None) -> int:
    """Cite the hits of `rg --json`, with no index and no database.

    \b
    rg -S -C 2 --json PATTERN .agents | bead-grep-format
    """
    if sys.stdin is None or sys.stdin.isatty():
        raise click.UsageError("Pipe the output of `rg --json` into it.")
    style = Style(console.wants_colour(), console.is_terminal())
    reader = ripgrep_json.RipgrepReader(sys.stdin.buffer)
    printer = text.TextPrinter()
    for events in reader.files():
        around = reader.around if context is None else (context, context)
        view = View(style, itemgetter("local_path"), around, any(around), heading=style.terminal)
        if as_json:
            console.write_json_lines(streams.jsonl(events, view))
        else:
            console.write(printer.text(events, view))
        sys.stdout.flush()
    return 0 if reader.hits else 1


def main() -> None:
    console.launch(command)
