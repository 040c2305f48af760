"""Wording notices and errors for the shell, where an option is a flag."""

from collections.abc import Iterable
from functools import cache

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.cli.flags import Flags
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import NameOption, Notice, Wording, fill
from beadgrep_pg.options.declare import declared
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.writing import Writing

WITHOUT_A_FLAG = {
    "pattern": "PATTERN",
    "paths": "PATH",
    "regex": "a regex (no -F)",
    "regex=false": "-F",
    "dry_run": "a preview (no --write)",
    "kind": "--notes, --chats or --skills",
}
"""How the command expresses the arguments that have no flag of their own."""


def worded(text: str, name_option: NameOption | None = None) -> str:
    """The text, with each option that it names spelled by `name_option`, or else as a flag."""
    if not isinstance(text, Wording):
        return text
    return fill(text.template, text.facts, name_option or flag_for)


def worded_error(error: BeadGrepError) -> str:
    return " ".join(worded(text) for text in (error.message, error.hint) if text)


def without(texts: Iterable[str], *codes: NoticeCode) -> list[str]:
    """The texts, less the notices that have one of these codes."""
    return [text for text in texts if not (isinstance(text, Notice) and text.code in codes)]


def flag_for(name: str, value: str) -> str:
    """An argument as it is typed at the shell, such as `--skip code`."""
    if phrase := WITHOUT_A_FLAG.get(f"{name}={value}") or WITHOUT_A_FLAG.get(name):
        return phrase
    flag = _declared_flags().get(name) or "--" + name.replace("_", "-")
    if "/" in flag:  # As in --fix-anchors/--no-fix-anchors.
        return flag.split("/")[value == "false"]
    return f"{flag} {value}" if value else flag


@cache
def _declared_flags() -> dict[str, str]:
    """Each option's first long flag, or its short one if it has no other."""
    options = (option for group in (Flags, Query, Writing) for option in declared(group))
    return {
        option.name: min(option.flags, key=lambda flag: not flag.startswith("--"))
        for option in options
        if option.flags
    }
