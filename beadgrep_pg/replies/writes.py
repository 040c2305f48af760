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
    """The replacement, as given."""
    max_replacements: int
    """The most files that this call was allowed to change."""
    unchanged_docs: int
    """How many files match, but would read the same afterwards."""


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
    """`replace`, `campaign`, `edit` or `undo`."""
    name: str
    """A campaign file's name, or a summary of the change."""
    author: str
    """The author of its commits."""
    state: str
    """`prepared`, `applied`, `abandoned`, `proposed` or `superseded`."""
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
