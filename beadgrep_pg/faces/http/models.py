"""Requests that only HTTP takes."""

from typing import Literal

from beadgrep_pg.faces.arguments import GrepArguments, RankArguments, ReplaceArguments
from beadgrep_pg.options.declare import declared
from beadgrep_pg.options.models import taking
from beadgrep_pg.options.query import Query


@taking(each for each in declared(Query) if each.name == "stats")
class GrepParameters(GrepArguments):
    pattern: str = ""
    """The same as `q`."""
    q: str = ""
    """The text to find, on one line. Literal unless `regex` is set."""
    format: Literal["api", "jsonl", "rg-json"] = "api"
    """`jsonl` and `rg-json` stream every hit."""


class RankParameters(RankArguments):
    query: str = ""
    """The same as `q`."""
    q: str = ""
    """Keywords, in any order."""


@taking(declared(Query))
class GrepBody(GrepArguments):
    """Everything that the `bead-grep` command can ask."""

    pattern: str | list[str]
    """A line matches if any of these does."""


class EventsBody(GrepBody):
    offsets: bool = False
    max_files: int | None = None


class ReplaceBody(GrepBody, ReplaceArguments):
    replace: str
    hunks: bool = False
    """Give each diff also as `hunks`: lists of lines, each with `sign`, `number` and `text`."""
