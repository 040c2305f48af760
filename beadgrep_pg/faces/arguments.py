"""The arguments of the calls that HTTP and MCP share, and those calls."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, joined
from beadgrep_pg.options.calls import OPTIONS
from beadgrep_pg.options.declare import declared, taken_by
from beadgrep_pg.options.models import Texts, taking
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.replies import Counts, Document, Files, History, Hits, Links, Moved, Ranked
from beadgrep_pg.service import Service

_TYPE_IS_FRONT_MATTER = Notice(
    NoticeCode.NONE_PASS_CONDITIONS,
    "Here {option:type} tests the key `type` of a document's front matter, and is no file type. "
    "For files by their extension, use {option:glob}, as in *.md.",
)


class Arguments(BaseModel):
    # A misspelt `dry_run` must not become a write.
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return (
            {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else given
        )


@taking(each for each in declared(Query) if each.agents)
class GrepArguments(Arguments):
    def query(self, **instead: Any) -> Query:
        return Query(**taken_by(Query, vars(self)) | instead)


class Acknowledging(Arguments):
    guide_ack: str = Field("", alias="_vault_skill_ack")
    """After a `vault_skill_required` error over MCP: its `vault_skill.ack_token`."""


@taking(declared(Writing))
class ReplaceArguments(GrepArguments, Acknowledging):
    replace: str | None = None
    """Rewrite every match with this text and commit, all or nothing. Empty deletes the matches.
    With `regex`, `$0`, `$1`, `${name}`, `\\1`, `\\n` and `\\t` expand."""

    def call(
        self, service: Service, max_chars: int | None = None
    ) -> Hits | Counts | Files | History:
        writing = taken_by(Writing, vars(self))
        if self.replace is not None or writing["rename"]:
            # The reply holds both the search's hits and the diffs, so each gets half the budget.
            query = self.query(max_chars=max_chars // 2 or 1) if max_chars else self.query()
            return service.replace(query, self.replace, **writing)
        if writing["plan_id"] or writing["dry_run"]:
            raise invalid(
                "plan_id and dry_run need replace or rename.", "Repeat the preview's arguments."
            )
        return service.grep(self.query(max_chars=max_chars))


@taking(each for each in declared(Query) if each.ranked)
class RankArguments(Arguments):
    query: str
    """Keywords, in any order."""
    tags: Texts = []
    """Only documents whose front matter has all of these `tags`."""
    type: str = ""
    """Only documents whose front matter has this `type`."""

    def call(self, service: Service) -> Ranked:
        options = taken_by(Query, vars(self))
        named = [("type", options.pop("type")), *(("tags", tag) for tag in self.tags)]
        options["where"] = [*options["where"], *(f"{key}= {text}" for key, text in named if text)]
        reply = service.rank(self.query, **options)
        if self.type and not reply["total"]:
            reply["hint"] = joined(filter(None, (_TYPE_IS_FRONT_MATTER, reply.get("hint"))))
        return reply


class ReadArguments(Arguments):
    uri: str
    """A document's `akb://` URI, as a search returns it."""
    version: str | None = None
    """Read it as of this git commit."""
    start_line: int | None = None
    """The first line, from 1."""
    end_line: int | None = None
    """The last line."""
    section: str | None = None
    """Only the section under this heading, named by its text or anchor."""

    def call(self, service: Service) -> Document:
        return service.read(**self.model_dump())


@taking(each for each in OPTIONS["move"] if each.agents)
class MoveArguments(Acknowledging):
    vault: str
    old: str
    """A file's or a folder's path, from the vault's root."""
    new: str
    """Its new path. A folder that exists, or that ends in a slash, is moved into."""

    def call(self, service: Service) -> Moved:
        return service.move(**self.model_dump(exclude={"guide_ack", "hunks"}))


class LinksArguments(Arguments):
    vault: str
    to: str | None = None
    """Only links to this: a path from the vault's root, a wiki name or a URI."""
    broken: bool = False
    """Only links whose file or heading is missing."""
    orphans: bool = False
    """List the documents that nothing links to, in place of links."""
    limit: int = Field(1000, ge=1, le=10_000)
    offset: int = 0

    def call(self, service: Service) -> Links:
        return service.links(**self.model_dump())


def bad_arguments(problems: Any, remedy: str = "See /openapi.json.") -> BeadGrepError:
    """Pydantic's list of problems as one error."""
    said = []
    for problem in list(problems)[:5]:
        name = next((part for part in problem["loc"][:2][::-1] if isinstance(part, str)), "body")
        fault = {
            "extra_forbidden": "no such argument here",
            "missing": "it is required",
            "model_attributes_type": "send an object, with Content-Type: application/json",
        }.get(problem["type"], problem["msg"])
        said.append(f"{name[:60]!a}: {fault}")
    return invalid(f"Bad arguments. {'; '.join(said)}.", remedy)
