"""The shape of every reply: checked by mypy, and published in the OpenAPI document."""

from datetime import datetime
from typing import Literal, NotRequired

# Before Python 3.12, pydantic cannot read typing's own.
from typing_extensions import TypedDict


class Error(TypedDict):
    error: str
    code: str
    reason: NotRequired[str]
    hint: NotRequired[str]
    details: NotRequired[dict[str, object]]
    vault_skill: NotRequired[dict[str, object]]


class Truncation(TypedDict):
    reasons: list[str]
    limits: dict[str, int]


class Cut(TypedDict, total=False):
    truncated: bool
    truncation: Truncation
    next_cursor: str
    hint: str
    warnings: list[str]


class Place(TypedDict):
    """Where a file lies in a bead. `path` starts at the GUID, and `label` is as it is cited."""

    guid: str
    slug: str
    kind: str
    path: str
    label: str


class Named(TypedDict):
    uri: str
    path: str
    title: str


class Located(Named):
    vault: str
    bead: NotRequired[Place]
    named: NotRequired[int]


class ContextLine(TypedDict):
    line: int
    text: str


class Blame(TypedDict):
    """What last changed a line. Each is null if it is uncommitted."""

    commit: str | None
    author: str | None
    date: str | None


class Match(ContextLine):
    commit: NotRequired[str | None]
    author: NotRequired[str | None]
    date: NotRequired[str | None]
    col: int
    section: str
    spans: list[list[int]]
    end_line: NotRequired[int]
    context: NotRequired[list[ContextLine]]


class Result(Located):
    collection: str
    payload_placement: str
    resource_type: Literal["document", "file"]
    revision: str
    content_hash: str
    total_matches: int
    matches: list[Match]


class RankedResult(Located, ContextLine):
    score: float
    matched_section: str


class Ranked(Cut):
    query: str
    total: int
    returned: int
    results: list[RankedResult]
    corrections: NotRequired[dict[str, str]]


class Stats(TypedDict):
    freshness_ms: float
    standby: bool
    methods: list[str]
    index: bool
    search_ms: float


class Remarks(Cut, total=False):
    skipped_matches: int
    phrase_matches: int
    ranked: Ranked
    stats: Stats


class Totals(TypedDict):
    total_docs: int
    total_matches: int


class Reply(Remarks):
    pattern: str | list[str]
    regex: bool


class Hits(Reply, Totals):
    returned_docs: int
    returned_matches: int
    results: list[Result]


class Counts(Reply, Totals):
    by_doc: dict[str, int]


class Files(Reply):
    n_files: int
    files: list[str]


class Logged(TypedDict):
    commit: str
    author: str
    date: str
    subject: str


class Changed(ContextLine):
    path: str
    uri: str
    change: Literal["added", "removed"]


class LoggedChanges(Logged):
    changes: list[Changed]


class History(Remarks):
    pattern: str | list[str]
    total_commits: int
    returned_commits: int
    total_changes: int
    returned_changes: int
    commits: list[LoggedChanges]


class DocumentCommit(Logged):
    uri: str
    """The document's, as of this commit."""


class DocumentHistory(Cut):
    uri: str
    history: list[DocumentCommit]


class DocumentDiff(DocumentCommit, Cut):
    type: str
    """`added`, `modified`, `renamed`, `deleted` or `unchanged`."""
    diff: str


class Item(Named):
    type: Literal["collection", "document"]
    documents: NotRequired[int]


class Listing(Cut):
    vault: str
    collection: str
    total: int
    offset: int
    returned: int
    items: list[Item]


class Property(TypedDict):
    """A key of front matter, with how many documents have it, and each of its commonest values."""

    key: str
    documents: int
    values: dict[str, int]


class Properties(TypedDict):
    properties: list[Property]


class Document(Located):
    content: str
    current_commit: str | None
    content_hash: str
    total_lines: int
    start_line: int
    end_line: int
    truncated: bool


class SectionText(TypedDict):
    """From a heading up to the next one, of any level."""

    section_path: str
    anchor: str
    start_line: int
    end_line: int
    content: str


class Drilled(Located, Cut):
    total: int
    returned: int
    outline: NotRequired[list[str]]
    sections: NotRequired[list[SectionText]]


class Link(TypedDict):
    path: str
    line: int
    target: str
    to_path: str | None
    anchor: str | None
    broken: bool


class Links(Cut):
    vault: str
    total: int
    returned: int
    links: list[Link]


class Replacement(Named):
    commit: str
    previous_commit: str


class PlannedHit(TypedDict):
    """One match that a replace would change. `exclude_hits` takes its id."""

    id: str
    path: str
    line: int
    col: int
    old: str
    new: str


class Diff(Named):
    """Only `on_diff` is given the optional keys."""

    diff: str
    hits: NotRequired[list[PlannedHit]]
    local_path: NotRequired[str]
    patch: NotRequired[str]


class Diffs(TypedDict):
    diffs: list[Diff]
    next_start: int | None


class Planned(Cut, total=False):
    changed_docs: int
    spellings: dict[str, int]
    diffs: list[Diff]
    hits: list[PlannedHit]
    total_hits: int
    excluded_hits: list[str]
    diffs_truncated: bool
    dry_run: bool
    plan_id: str
    already_applied: bool


class Written(Cut):
    replaced_docs: int
    replacement_complete: bool
    campaign_id: str | None
    replacements: list[Replacement]
    left_alone: NotRequired[list[str]]
    left_alone_because: NotRequired[Literal["edited", "head_switched"]]
    branch: NotRequired[str]
    remote_said: NotRequired[str]


class Replaced(Hits, Written, Planned):
    replace: str
    max_replacements: int
    unchanged_docs: int


# An undo's reply. Clients that are made from the OpenAPI document know it by this name.
class Outcome(Written):
    vault: str
    undoes: str
    already_undone: bool


class Edited(TypedDict):
    uri: str
    commit_hash: str | None
    previous_commit: str
    content_hash: str
    campaign_id: NotRequired[str]
    left_alone: NotRequired[list[str]]


class RuleCounts(TypedDict):
    label: str
    documents: int
    lines: int
    matches: int
    skipped_matches: int
    unmatched_rows: list[str]


class VaultPlan(Written, Planned):
    vault: str
    rules: list[RuleCounts]


class IdleRule(TypedDict):
    rule: int
    label: str


class IdleRows(TypedDict):
    rule: int
    rows: list[str]


class CampaignPlan(TypedDict):
    name: str
    plan_id: str
    vaults: list[VaultPlan]
    unmatched_rules: list[IdleRule]
    unmatched_rows: list[IdleRows]


class Campaign(TypedDict):
    id: str
    vault: str
    created_at: str
    user: str | None
    kind: str
    name: str
    author: str
    state: str
    documents: int
    old_head: str
    new_head: str | None
    undoes: str | None
    undone_by: str | None
    pending: NotRequired[bool]
    """Its state is `prepared`, and it could not be finished, as on a full disk."""
    left_alone_docs: NotRequired[int]
    plan_id: str | None
    committed: bool
    branch: NotRequired[str]


class CampaignDetail(Campaign, Written):
    rules: list[dict[str, object]]


class Campaigns(TypedDict):
    campaigns: list[Campaign]


class Synced(TypedDict):
    name: str
    commit: str | None
    written: NotRequired[int]
    removed: NotRequired[int]


class Failed(TypedDict):
    name: str
    error: str


class Sizes(TypedDict):
    documents: int
    text_files: int
    skipped_files: int
    lines: int
    bytes: int
    collections: list[str]


class OnHost(TypedDict, total=False):
    """Only for the operator."""

    source: str
    automatic: bool
    document_globs: list[str] | None
    poll: float | None
    max_bytes: int | None


class Vault(Sizes, OnHost):
    name: str
    role: str | None
    kind: str
    branch: str | None
    commit: str | None
    synced_at: str | None
    last_error: str | None


class Skipped(TypedDict):
    path: str
    reason: str


class Encoded(TypedDict):
    path: str
    encoding: str


class Indexing(TypedDict):
    """How far a first sync is."""

    stage: str
    done: int
    total: int | None


class Status(Vault):
    indexing: Indexing | None
    skipped: list[Skipped]
    not_utf8: list[Encoded]


class Vaults(TypedDict):
    user: str | None
    admin: bool
    vaults: list[Vault]


class Difference(TypedDict):
    path: str
    fault: str


class Pruned(TypedDict):
    removed_vaults: list[str]
    removed_blobs: int


class Token(TypedDict):
    id: str
    user: str
    vault: str | None
    collection: str | None
    bead: str | None
    read_only: bool
    admin: bool
    created_at: datetime
    expires_at: datetime | None


class Tokens(TypedDict):
    tokens: list[Token]


class NewToken(TypedDict):
    id: str
    token: str


class Grant(TypedDict):
    vault: str
    role: str


class User(TypedDict):
    name: str
    grants: list[Grant]


class Users(TypedDict):
    users: list[User]


class VaultState(TypedDict):
    name: str
    kind: str
    source: str
    branch: str | None
    documents: list[str] | None
    poll: float | None
    max_bytes: int | None
    commit: str | None
    synced_at: str | None
    state: Literal["syncing", "ready", "failed"]
    reason: str | None


class VaultStates(TypedDict):
    vaults: list[VaultState]


class Hook(TypedDict):
    secret: str


class Done(TypedDict):
    ok: bool


class AuditRow(TypedDict):
    at: str
    user: str | None
    token_id: str | None
    action: str
    vaults: list[str]
    outcome: str
    ms: float
    pattern: str | None


class Audit(TypedDict):
    audit: list[AuditRow]
    next_cursor: str | None


class Check(TypedDict):
    name: str
    ok: bool
    found: str
    remedy: str | None


class Session(TypedDict):
    token: str


class SignedOut(TypedDict):
    ended: bool
