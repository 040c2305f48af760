"""The replies of a replace, an edit, a campaign file and an undo, and the journal's entries."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from beadgrep_pg.replies.common import Cut, Named
from beadgrep_pg.replies.search import (
    Hits,
)


class Replacement(Named):
    """A file that was changed."""

    commit: str
    """The commit that changed it. Empty with `no_commit`."""
    previous_commit: str
    """That commit's parent."""
    moved_from: NotRequired[str]
    """Its old path, if it was moved."""


class PlannedHit(TypedDict):
    """One match that a replace would change."""

    id: str
    """For `exclude_hits`. It holds while the document is unchanged."""
    path: str
    """The file that holds it."""
    line: int
    """Its line, from 1."""
    col: int
    """Its column, in characters from 1."""
    old: str
    """The text that matches."""
    new: str
    """The text that would take its place."""
    is_link: NotRequired[bool]
    """It is no match, but a link's target that follows a heading or a moved file."""


class BrokenLink(TypedDict):
    """A link that works today, and would not after the change."""

    path: str
    """The file that holds it."""
    line: int
    """Its line, from 1."""
    target: str
    """Its target, as it is written today."""
    harm: Literal["broken", "misled", "outside_scope"]
    """It would lead nowhere, to another file or heading, or out of the token's scope."""
    cause: Literal["left_out", "target_changed", "heading_changed", "no_target"]
    """Its hit is excluded; a rule rewrites it; its heading goes, or links do not follow; or no
    target that it could be given leads there."""


class Blocker(TypedDict):
    """An error with which applying a preview would be refused. A warning has its words."""

    code: str
    """The error's code."""
    reason: NotRequired[str]
    """Its reason, if it has one."""
    paths: list[str]
    """The files that it is about, if any: at most 1,000."""


class Left(TypedDict):
    """The matches that a rename leaves as they are."""

    code: int
    """In code."""
    urls: int
    """In URLs, links' targets, file names and tags."""
    longer_forms: int
    """In longer words and other forms, such as plurals."""


class Finding(TypedDict):
    """A match that `campaign check` reports."""

    path: str
    """The file that holds it."""
    line: int
    """Its line, from 1."""
    col: int
    """Its column, in characters from 1."""
    rule: int
    """The rule's number, from 1."""
    message: str
    """The rule's own, or else the change that it would make."""


class DiffLine(TypedDict):
    """One line of a hunk."""

    sign: str
    """`+` for an added line, `-` for a removed one, and a space for context."""
    number: int
    """Its number in the new file if it was added, and otherwise in the old one."""
    text: str
    """Its text, without the line ending."""


class Diff(Named):
    """The change to one file. Only the callback `on_diff` gets `hits`, `local_path` and `patch`."""

    diff: str
    """A unified diff of its text."""
    moved_from: NotRequired[str]
    """Its old path, if it is moved. `path` is then the new one."""
    content_hash: NotRequired[str]
    """In a preview, the SHA-256 of the bytes that would be changed."""
    hunks: NotRequired[list[list[DiffLine]]]
    """The same diff as data. Only over HTTP, when the request sets `hunks`."""
    hits: NotRequired[list[PlannedHit]]
    """The matches that make up the change."""
    local_path: NotRequired[str]
    """The file on disk. Only for the operator, in a folder vault."""
    patch: NotRequired[str]
    """A diff of its bytes for `git apply`, if it is not plain UTF-8."""


class Diffs(TypedDict):
    """A page of what a campaign changed."""

    diffs: list[Diff]
    """One for each file."""
    next_start: int | None
    """Pass it as `start` for the next page. Null on the last."""


class Planned(Cut, total=False):
    """What a preview says."""

    changed_docs: int
    """How many files would change."""
    spellings: dict[str, int]
    """The commonest texts that match, each with its count."""
    diffs: list[Diff]
    """The change to each file on this page."""
    hits: list[PlannedHit]
    """The matches in those files."""
    total_hits: int
    """How many matches would change, on all pages."""
    excluded_hits: list[str]
    """The ids of the matches that were left out."""
    diffs_truncated: bool
    """Whether more diffs follow on another page."""
    dry_run: bool
    """True in a preview: nothing was written."""
    plan_id: str
    """Pass it when applying, to be refused if anything has changed since the preview."""
    already_applied: bool
    """Whether this campaign file was applied to the vault before."""
    blockers: list[Blocker]
    """Why applying it would be refused now. Empty if it would not."""
    broken_links: list[BrokenLink]
    """Every working link that it would break, up to 10,000."""
    findings: list[Finding]
    """Of a check: where its rules match. Over HTTP, at most 20,000."""
    folder: str
    """Of the operator's check in a folder: where on disk its paths start."""
    left: Left
    """What its renames leave."""
    holding_old_path: list[str]
    """The files that name a moved path, but not in a link that could be mended."""


class Written(Cut):
    """What a write says."""

    replaced_docs: int
    """How many files the campaign changes."""
    replacement_complete: bool
    """False in a preview, and if any file was left alone."""
    campaign_id: str | None
    """Its id in the journal, for an undo. Null if nothing was written."""
    replacements: list[Replacement]
    """The files, with their commits."""
    left_alone: NotRequired[list[str]]
    """The files on disk that did not get the new text."""
    left_alone_because: NotRequired[Literal["edited", "head_switched"]]
    """Someone edited them first, or switched HEAD away from the new commits."""
    branch: NotRequired[str]
    """The branch on which the change waits for review."""
    remote_said: NotRequired[str]
    """What the remote answered to the push, such as a link to open a pull request."""


class Replaced(Hits, Written, Planned):
    """The reply of a replace or of its preview."""

    replace: str
    """The replacement or the new name, as given."""
    max_replacements: int
    """The most files that this call was allowed to change."""
    unchanged_docs: int
    """How many files match, but would read the same afterwards."""


class Moved(Written, Planned):
    """The reply of a move or of its preview."""

    vault: str
    """The vault's name."""
    old: str
    """The file's or the folder's path, from the vault's root."""
    new: str
    """Its whole new path."""
    moved_files: int
    """How many files get a new path."""


class Outcome(Written):
    """The reply of an undo."""

    vault: str
    """The vault's name."""
    undoes: str
    """The id of the campaign that was taken back."""
    already_undone: bool
    """Whether an earlier call did it, so that this one wrote nothing."""


class Edited(TypedDict):
    """The reply of an edit."""

    uri: str
    """The document's URI."""
    commit_hash: str | None
    """The commit that has the new text."""
    previous_commit: str
    """The branch's commit before the edit."""
    content_hash: str
    """The SHA-256 of the new bytes."""
    campaign_id: NotRequired[str]
    """Its id in the journal, for an undo. Absent if nothing changed."""
    left_alone: NotRequired[list[str]]
    """The file, if someone changed it on disk first, so that only the commit has the edit."""


class RuleCounts(TypedDict):
    """What one rule matches in one vault."""

    label: str
    """The rule in short, as `old → new`."""
    documents: int
    """How many files it matches."""
    lines: int
    """How many lines it matches."""
    matches: int
    """How many matches those hold."""
    skipped_matches: int
    """How many more a filter such as `skip` left out."""
    unmatched_rows: list[str]
    """For a table: the old texts that match nothing."""


class VaultPlan(Written, Planned):
    """One vault's part of a campaign file."""

    vault: str
    """The vault's name."""
    rules: list[RuleCounts]
    """In the file's order."""


class IdleRule(TypedDict):
    """A rule that matches nothing in any vault."""

    rule: int
    """Its number, from 1."""
    label: str
    """The rule in short."""


class IdleRows(TypedDict):
    """The rows of a table that match nothing in any vault."""

    rule: int
    """The number of the table's rule, from 1."""
    rows: list[str]
    """Their old texts."""


class CampaignPlan(TypedDict):
    """The reply of planning, checking or applying a campaign file."""

    name: str
    """The campaign's name."""
    plan_id: str
    """One id for the plans of all its vaults."""
    vaults: list[VaultPlan]
    """Each vault's part."""
    unmatched_rules: list[IdleRule]
    """The rules that match nothing."""
    unmatched_rows: list[IdleRows]
    """The rows of tables that match nothing."""


class Campaign(TypedDict):
    """An entry of the journal."""

    id: str
    """Its id, which each of its commits names in a trailer."""
    vault: str
    """The vault's name."""
    created_at: str
    """When it began, in ISO 8601."""
    user: str | None
    """Who made it. Null for the operator, and for a user who has been removed."""
    kind: str
    """`replace`, `campaign`, `move`, `edit` or `undo`."""
    name: str
    """A campaign file's name, or a summary of the change."""
    author: str
    """The author of its commits."""
    state: str
    """`prepared`, `applied`, `abandoned`, `proposed`, `superseded`, or `withdrawn` if
    the branch of a proposal is gone and was not merged."""
    documents: int
    """How many files it changes."""
    old_head: str
    """The branch's commit before it. Empty if it commits nothing."""
    new_head: str | None
    """Its last commit."""
    undoes: str | None
    """For an undo: the id of the campaign that it takes back."""
    undone_by: str | None
    """The id of the undo that took it back."""
    pending: NotRequired[bool]
    """Its state is `prepared`, and it could not be finished, as on a full disk."""
    left_alone_docs: NotRequired[int]
    """How many files on disk did not get the new text."""
    plan_id: str | None
    """The id of the plan that it applied."""
    committed: bool
    """False if it changed files without a commit."""
    branch: NotRequired[str]
    """The branch on which it was proposed for review."""


class CampaignDetail(Campaign, Written):
    """An entry of the journal, with its rules and its files."""

    rules: list[dict[str, object]]
    """Each rule, with the keys that a campaign file would give it."""


class Campaigns(TypedDict):
    """The journal."""

    campaigns: list[Campaign]
    """Newest first."""
