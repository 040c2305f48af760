"""The arguments of the calls that HTTP and MCP share, and those calls."""

from dataclasses import fields
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.search.query import Query
from beadgrep_pg.service import Service

_QUERY_FIELDS = {field.name for field in fields(Query)}


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _split(value: Any) -> Any:
    value = _listed(value)
    is_texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
    return (
        [word.strip() for item in value for word in item.split(",") if word] if is_texts else value
    )


Texts = Annotated[list[str], BeforeValidator(_listed, json_schema_input_type=str | list[str])]
Choices = Annotated[list[str], BeforeValidator(_split, json_schema_input_type=str | list[str])]


class Arguments(BaseModel):
    # A misspelt `dry_run` must not become a write.
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return (
            {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else given
        )


class ScopeArguments(Arguments):
    vault: Texts = []
    """The vault or vaults to search. Default: all that you may read."""
    collection: str = ""
    """Only this folder, and those below it."""
    limit: int = 20
    """Documents in the reply, 1 to 1000. It never limits counts or writes."""
    glob: Texts = []
    """Only paths that match; `!GLOB` excludes."""
    bead: str = ""
    """One bead of a commons: its GUID, the start of that, or its slug."""
    kind: Choices = []
    """Of a bead's files, only `notes`, `chats`, `skills` or `other`."""

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in self if name in _QUERY_FIELDS and name != "pattern"}


class GrepArguments(ScopeArguments):
    pattern: str
    """The text to find, on one line, at most 4096 bytes. Literal unless `regex` is set."""
    regex: bool = False
    """Read the pattern as a PostgreSQL regex, in which `\\b` is a word boundary."""
    case_sensitive: bool = False
    count_only: bool = False
    """Return only counts of matching lines, by document."""
    files_with_matches: bool = False
    """Return only the URIs of the documents that match."""
    measurement_include_text_files: bool = False
    """Search text files too (code, plain text), not only documents."""
    include_text_files: bool = False
    """The same as `measurement_include_text_files`."""
    context: int = 0
    """Lines around each hit."""
    word: bool = False
    """Whole words only."""
    whole_url: bool = False
    """The pattern is a literal URL, and matches only a whole one."""
    skip: Choices = []
    """Leave out matches in Markdown's `code`, `urls` or `frontmatter`."""
    at: str = ""
    """Search the vault as of this git commit."""
    then_ranked: bool = False
    """On no exact hit, add typo-tolerant results under `ranked`."""
    cursor: str = ""
    """A reply's `next_cursor`, to get the next page."""

    def query(self) -> Query:
        return Query(self.pattern, **self.options())


class Acknowledging(Arguments):
    guide_ack: str = Field("", alias="_vault_skill_ack")
    """After a `vault_skill_required` error over MCP: its `vault_skill.ack_token`."""


class ReplaceArguments(GrepArguments, Acknowledging):
    replace: str | None = None
    """Rewrite every match with this text and commit, all or nothing. Empty deletes the matches.
    With `regex`, `\\1` to `\\9` and `\\&` expand."""
    max_replacements: int = 50
    """Refuse if more documents than this match (1 to 100000)."""
    dry_run: bool = False
    """With `replace`: return each diff and a `plan_id`, and write nothing."""
    plan_id: str = ""
    """Apply only if this preview still holds. Repeating it is safe."""
    single_commit: bool = False
    """One commit in all, not one for each document."""
    message: str = ""
    """The commit message."""
    preserve_case: bool = False
    """Give the new text the case of each match."""

    def call(self, service: Service) -> dict[str, Any]:
        if self.replace is None:
            if self.plan_id or self.dry_run:
                raise BeadGrepError(
                    "invalid_argument",
                    "plan_id and dry_run need replace.",
                    "Repeat the preview's arguments.",
                )
            return service.grep(self.query())
        names = (
            "dry_run",
            "max_replacements",
            "plan_id",
            "single_commit",
            "message",
            "preserve_case",
        )
        return service.replace(
            self.query(), self.replace, **{name: getattr(self, name) for name in names}
        )


class RankArguments(ScopeArguments):
    query: str
    """Keywords, in any order."""

    def call(self, service: Service) -> dict[str, Any]:
        return service.rank(self.query, **self.options())


class ReadArguments(Arguments):
    uri: str
    """A document's `akb://` URI, as a search returns it."""
    version: str | None = None
    """Read it as of this git commit."""
    start_line: int | None = None
    """The first line, from 1."""
    end_line: int | None = None
    """The last line."""

    def call(self, service: Service) -> dict[str, Any]:
        return service.read(
            self.uri, version=self.version, start_line=self.start_line, end_line=self.end_line
        )


def invalid(problems: Any) -> BeadGrepError:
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
    return BeadGrepError(
        "invalid_argument",
        f"Bad arguments. {'; '.join(said)}.",
        "See the tool's schema, or /openapi.json.",
    )
