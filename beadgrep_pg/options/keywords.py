"""The keyword arguments of the service's calls, for type checkers and editors.

`make reference` writes this file from `calls.py`. `docs/reference.md` says what each option means.
"""

from typing import TypedDict

from beadgrep_pg.options.declare import Words


class SearchKeywords(TypedDict, total=False):
    regex: bool
    case_sensitive: bool
    smart_case: bool
    word: bool
    invert: bool
    whole_url: bool
    skip: Words | None
    line_regexp: bool
    phrase: bool
    term: bool
    multiline: bool
    only: Words | None
    having: Words | None
    lacking: Words | None
    where: Words | None
    vault: Words | None
    paths: Words | None
    working_folder: str | None
    files_from: Words | None
    commons: bool
    collection: str | None
    glob: Words | None
    bead: str | None
    kind: Words | None
    include_text_files: bool
    measurement_include_text_files: bool
    at: str | None
    iglob: Words | None
    max_depth: int | None
    type: Words | None
    type_not: Words | None
    type_add: Words | None
    hidden: bool
    no_ignore: bool
    from_disk: bool
    unindexed_from_disk: bool
    limit: int
    count_only: bool
    files_with_matches: bool
    context: int
    before: int | None
    after: int | None
    context_only_in_beads: bool
    cursor: str | None
    then_ranked: bool
    sync: bool
    use_index: bool
    stats: bool
    count_matches: bool
    files_without_match: bool
    files: bool
    max_count: int | None
    sort: str | None
    max_chars: int | None
    history: bool
    since: str | None
    until: str | None
    blame: bool
    substitute: str | None


class ScopeKeywords(TypedDict, total=False):
    vault: Words | None
    paths: Words | None
    working_folder: str | None
    files_from: Words | None
    commons: bool
    collection: str | None
    glob: Words | None
    bead: str | None
    kind: Words | None
    include_text_files: bool
    measurement_include_text_files: bool
    at: str | None
    iglob: Words | None
    max_depth: int | None
    type: Words | None
    type_not: Words | None
    type_add: Words | None
    hidden: bool
    no_ignore: bool
    from_disk: bool
    unindexed_from_disk: bool


class RankKeywords(TypedDict, total=False):
    regex: bool
    case_sensitive: bool
    smart_case: bool
    word: bool
    line_regexp: bool
    phrase: bool
    having: Words | None
    lacking: Words | None
    where: Words | None
    vault: Words | None
    paths: Words | None
    commons: bool
    collection: str | None
    glob: Words | None
    bead: str | None
    kind: Words | None
    at: str | None
    iglob: Words | None
    max_depth: int | None
    limit: int
    sync: bool


class ReplaceKeywords(TypedDict, total=False):
    regex: bool
    case_sensitive: bool
    smart_case: bool
    word: bool
    whole_url: bool
    skip: Words | None
    line_regexp: bool
    phrase: bool
    term: bool
    multiline: bool
    only: Words | None
    having: Words | None
    lacking: Words | None
    where: Words | None
    vault: Words | None
    paths: Words | None
    working_folder: str | None
    files_from: Words | None
    commons: bool
    collection: str | None
    glob: Words | None
    bead: str | None
    kind: Words | None
    include_text_files: bool
    measurement_include_text_files: bool
    iglob: Words | None
    max_depth: int | None
    type: Words | None
    type_not: Words | None
    type_add: Words | None
    limit: int
    context: int
    before: int | None
    after: int | None
    context_only_in_beads: bool
    cursor: str | None
    use_index: bool
    stats: bool
    sort: str | None
    max_chars: int | None
    dry_run: bool
    max_replacements: int
    plan_id: str | None
    single_commit: bool
    message: str | None
    rename: str | None
    preserve_case: bool | None
    prose_defaults: bool
    write_id: str | None
    branch: str | None
    no_commit: bool
    exclude_hits: Words | None
    fix_anchors: bool
    allow_breaking: bool


class MoveKeywords(TypedDict, total=False):
    cursor: str | None
    max_chars: int | None
    dry_run: bool
    plan_id: str | None
    message: str | None
    write_id: str | None
    branch: str | None
    no_commit: bool
    exclude_hits: Words | None
    allow_breaking: bool


class CampaignKeywords(TypedDict, total=False):
    max_replacements: int
    single_commit: bool
    message: str | None
    branch: str | None
    no_commit: bool
    exclude_hits: Words | None
    fix_anchors: bool
    allow_breaking: bool
