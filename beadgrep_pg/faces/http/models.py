"""Requests that only HTTP takes."""

from typing import Literal, Self

from pydantic import Field, model_validator

from beadgrep_pg.faces.arguments import (
    Arguments,
    GrepArguments,
    MoveArguments,
    RankArguments,
    ReplaceArguments,
)
from beadgrep_pg.options.calls import OPTIONS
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
    replace: str | None = None
    """The text for every match. Empty deletes them. It, or else `rename`, is required."""
    hunks: bool = False
    """Give each diff also as `hunks`: lists of lines, each with `sign`, `number` and `text`."""

    @model_validator(mode="after")
    def _has_new_text(self) -> Self:
        if self.replace is None and not vars(self)["rename"]:
            raise ValueError("replace or rename is required")
        return self


@taking(OPTIONS["move"])
class MoveBody(MoveArguments):
    hunks: bool = False
    """As for a replace."""


class CheckBody(Arguments):
    text: str
    """A campaign file, which names its vaults."""
    name: str = Field("campaign.toml", max_length=255)
    """The file's name, for messages."""
    tables: dict[str, str] = Field(default_factory=dict)
    """The text of each CSV table, by the name that the file gives it."""
