"""Writes reference.md from the code's own declarations: `make reference`."""

import dataclasses
import inspect
import re
from pathlib import Path

import click

from beadgrep_pg import Query, Service
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.grep import format_command, grep_command
from beadgrep_pg.faces.cli.vault import vault_command
from beadgrep_pg.faces.http.models import GrepParameters
from beadgrep_pg.options.declare import declared
from beadgrep_pg.options.page import Page
from beadgrep_pg.options.writing import Writing

PAGE = Path(__file__).with_suffix(".md")


def table(headings, rows):
    cells = [[" ".join(cell.replace("|", "\\|").split()) for cell in row] for row in rows]
    return "\n".join(
        f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *cells]
    )


def long_name(names):
    return f"`{re.search(r'--[a-z-]+', names)[0]}`"


def flags(command):
    context = click.Context(command)
    records = (
        each.get_help_record(context) for each in command.params if isinstance(each, click.Option)
    )
    return [(f"`{record[0]}`", record[1]) for record in records if record]


def flag_sections(command):
    context = click.Context(command, **command.context_settings)
    for title, rows in command.help_rows(context).items():
        yield f"### {title}"
        yield table(("Flag", "Meaning"), [(f"`{names}`", help) for names, help in rows])


def grep_rows():
    command = grep_command.command
    context = click.Context(command, **command.context_settings)
    for rows in command.help_rows(context).values():
        yield from ((f"`{names}`", help) for names, help in rows)


def command_sections(group):
    explained = set(grep_rows())
    for title, commands in group.sections.items():
        yield f"### {title}"
        yield table(("Command", "Meaning"), subcommands(commands, explained))


def subcommands(commands, explained, lead=""):
    """A row for each command and flag. A flag that is `explained` already is only named."""
    for command in commands:
        name = command.name
        if isinstance(command, click.Group):
            yield from subcommands(command.commands.values(), explained, f"{lead}{name} ")
        else:
            # A command keeps the help flags of its first context, so they must be its group's.
            context = click.Context(command, **console.HELP | command.context_settings)
            usage = " ".join([lead + name, *command.collect_usage_pieces(context)[1:]])
            rows = flags(command)
            known = ", ".join(long_name(row[0]) for row in rows if row in explained)
            yield f"`{usage}`", command.help + (f" Takes {known}." if known else "")
            yield from (("", ": ".join(row)) for row in rows if row not in explained)
            explained.update(rows)


def arguments(group):
    flag_that_says = {help: names for names, help in grep_rows()}
    for each in declared(group):
        is_off = any(each.default is off for off in (None, False, dataclasses.MISSING))
        name = each.name if is_off else f"{each.name}={each.default}"
        faces = {
            "MCP": each.agents,
            "GET": each.name in GrepParameters.model_fields,
            "ranked": each.ranked,
            "campaigns": each.campaigns and each.replaces and not hasattr(Page, each.name),
        }
        also = ", ".join(face for face, takes in faces.items() if takes)
        flag = flag_that_says.get(each.description.replace("`", ""))
        meaning = long_name(flag) if flag else each.description
        yield f"`{name}`", meaning, also


def methods():
    for name, method in vars(Service).items():
        if name == "__init__" or not name.startswith("_"):
            signature = inspect.signature(method)
            bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()][1:]
            called = "Service" if name == "__init__" else name
            yield f"`{called}{inspect.Signature(bare)}`", method.__doc__


def page():
    headings = ("Argument", "Meaning, or its flag", "Also in")
    parts = [
        "# Reference",
        "This page lists every flag, command, argument and method. Each is explained once, "
        "where it first comes. `make reference` writes the page from the code.",
        "## bead-grep",
        "    bead-grep [OPTIONS] PATTERN [PATH]...",
        *flag_sections(grep_command.command),
        "## bead-vault",
        *command_sections(vault_command.command),
        "## bead-grep-format",
        table(("Flag", "Meaning"), flags(format_command.command)),
        "## Search arguments",
        "Python and the `POST` routes take all of these. Each but `pattern` is off unless a "
        "default is shown. The last column names the other faces: "
        "MCP's `akb_grep`, `GET /api/v1/grep`, ranked search and campaign files.",
        table(headings, arguments(Query)),
        "## Replace arguments",
        table(headings, arguments(Writing)),
        "## Python",
        table(("Call", "Meaning"), methods()),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
