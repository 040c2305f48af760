"""Help in sections: of flags for `bead-grep`, and of commands for `bead-vault`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

_FLAG_COLUMN = 26


class GroupedOptions(click.Command):
    """A command whose `--help` lists its flags under headings."""

    def __init__(
        self,
        name: str,
        *,
        sections: Mapping[str, Sequence[click.Option]],
        params: Sequence[click.Parameter],
        **settings: Any,
    ) -> None:
        self.sections = sections
        options = (option for section in sections.values() for option in section)
        super().__init__(name, params=[*options, *params], **settings)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, rows in self.help_rows(ctx).items():
            with formatter.section(title):
                formatter.write_dl(rows, col_max=_FLAG_COLUMN)

    def help_rows(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        """Each section's flags with their help. Flags that are in no section come last."""
        placed = [option for section in self.sections.values() for option in section]
        flags = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        sections = {**self.sections, "Other": [flag for flag in flags if flag not in placed]}
        return {
            title: [row for param in params if (row := param.get_help_record(ctx))]
            for title, params in sections.items()
        }

    def short_help_text(self, ctx: click.Context, flags: Iterable[str], ending: str) -> str:
        """The usage, the first sentence about each of these flags, and then `ending`."""
        by_flag = {flag: param for param in self.params for flag in param.opts}
        rows = filter(None, (by_flag[flag].get_help_record(ctx) for flag in flags))
        formatter = ctx.make_formatter()
        self.format_usage(ctx, formatter)
        formatter.write_text(self.get_short_help_str(limit=80))
        with formatter.section("Common flags"):
            formatter.write_dl([(names, text.split(". ")[0].rstrip(".")) for names, text in rows])
        return f"{formatter.getvalue()}\n{ending}"


class GroupedCommands(click.Group):
    """A group whose help lists its commands under headings."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.sections: dict[str, Sequence[click.Command]] = {}

    def add_section(self, title: str, commands: Sequence[click.Command]) -> None:
        self.sections[title] = commands
        for command in commands:
            self.add_command(command)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))  # So that the sections line up.
        for title, commands in self.sections.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{each.name:{width}}", each.get_short_help_str(200)) for each in commands]
                )
