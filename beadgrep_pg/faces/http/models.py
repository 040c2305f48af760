"""Requests that only HTTP takes, and the shapes of replies for the OpenAPI document."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from beadgrep_pg.faces.arguments import GrepArguments, RankArguments, ReplaceArguments, Texts


class GrepParameters(GrepArguments):
    pattern: str = ""
    """The text to find, on one line, at most 4096 bytes. Literal unless `regex` is set."""
    q: str = ""
    """The same as `pattern`."""
    stats: bool = False
    """Add timings, and whether the index served."""
    format: Literal["api", "jsonl", "rg-json"] = "api"
    """`jsonl` and `rg-json` stream every hit."""


class RankParameters(RankArguments):
    query: str = ""
    """The same as `q`."""
    q: str = ""
    """Keywords, in any order."""


class GrepBody(GrepArguments):
    """Everything that the `bead-grep` command can ask."""

    pattern: Texts  # type: ignore[assignment]
    """A line matches if any of these does."""
    smart_case: bool = False
    invert: bool = False
    before: int | None = None
    after: int | None = None
    context_only_in_beads: bool = False
    sync: bool = True
    use_index: bool = True
    stats: bool = False
    paths: Texts = []  # noqa: RUF012
    """Only on the private socket."""
    commons: bool = False


class EventsBody(GrepBody):
    offsets: bool = False
    max_files: int | None = None


class ReplaceBody(GrepBody, ReplaceArguments):
    replace: str


class Shape(BaseModel):
    model_config = ConfigDict(extra="allow")


class Error(Shape):
    error: str
    code: str
    hint: str | None = None
    details: dict[str, Any] | None = None


class Truncation(Shape):
    reasons: list[str]
    limits: dict[str, int]


class ContextLine(Shape):
    line: int
    text: str


class Match(ContextLine):
    col: int
    section: str
    spans: list[tuple[int, int]]
    context: list[ContextLine] = []


class Named(Shape):
    uri: str
    path: str
    title: str


class Result(Named):
    vault: str
    collection: str
    payload_placement: str
    resource_type: Literal["document", "file"]
    revision: str
    content_hash: str
    total_matches: int
    matches: list[Match]


class RankedResult(Named):
    vault: str
    score: float
    matched_section: str
    line: int
    text: str


class Ranked(Shape):
    query: str
    total: int
    returned: int
    results: list[RankedResult]
    corrections: dict[str, str] = {}


class Reply(Shape):
    pattern: str | list[str]
    regex: bool
    truncated: bool = False
    truncation: Truncation | None = None
    next_cursor: str | None = None
    hint: str | None = None
    warnings: list[str] = []
    ranked: Ranked | None = None


class Hits(Reply):
    returned_docs: int
    returned_matches: int
    total_docs: int
    total_matches: int
    results: list[Result]


class Counts(Reply):
    total_docs: int
    total_matches: int
    by_doc: dict[str, int]


class Files(Reply):
    n_files: int
    files: list[str]


class Replacement(Named):
    commit: str
    previous_commit: str


class Diff(Named):
    diff: str


class Outcome(Shape):
    replaced_docs: int
    replacement_complete: bool
    campaign_id: str | None
    replacements: list[Replacement]


class Replaced(Hits, Outcome):
    replace: str
    max_replacements: int
    unchanged_docs: int
    plan_id: str | None = None
    spellings: dict[str, int] = {}
    diffs: list[Diff] = []


class Document(Named):
    vault: str
    content: str
    current_commit: str | None
    content_hash: str
    total_lines: int
    start_line: int
    end_line: int
    truncated: bool


class Synced(Shape):
    name: str
    commit: str | None


class Vault(Synced):
    role: str
    kind: str
    synced_at: str | None
    last_error: str | None
    documents: int
    text_files: int
    skipped_files: int
    collections: list[str]


class Skipped(Shape):
    path: str
    reason: str


class Status(Vault):
    skipped: list[Skipped]


class Vaults(Shape):
    user: str | None
    vaults: list[Vault]


class Campaign(Shape):
    id: str
    vault: str
    kind: str
    name: str
    author: str
    created_at: str
    state: str
    documents: int
    undoes: str | None
    undone_by: str | None


class CampaignDetail(Campaign, Outcome):
    rules: list[dict[str, Any]]


class Campaigns(Shape):
    campaigns: list[Campaign]


class Session(Shape):
    token: str
