"""The tools: how an agent should choose each, and the arguments that it is told of.

An agent pays for the list of tools before it does any work, so that names only the usual arguments,
in few words. A tool takes all those of its model, and `listing.py` offers them as a resource.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from beadgrep_pg.faces.arguments import LinksArguments, RankArguments, ReadArguments
from beadgrep_pg.faces.browsing import BrowseArguments, DiffArguments
from beadgrep_pg.faces.mcp import calls


class Tool(NamedTuple):
    arguments: Any
    title: str
    description: str
    listed: Mapping[str, str]
    """The arguments in the list of tools, each with what its name does not already say."""
    writes: bool = False
    """It does nothing else, so it is not listed to a caller who cannot write."""
    for_writers: "Writes | None" = None


class Writes(NamedTuple):
    """What a tool that otherwise only reads adds for a caller who can write."""

    description: str
    listed: Mapping[str, str]


_ACK = {"_vault_skill_ack": "The ack_token of a vault_skill_required error"}
_PREVIEW = {"dry_run": "Preview only", "plan_id": "From the preview, to apply it"}

TOOLS = {
    "akb_grep": Tool(
        calls.AkbGrepArguments,
        "Exact search",
        "Find every line with an exact text or regex, with exact totals. For a topic whose wording "
        "you do not know, use akb_search.",
        {
            "pattern": "Literal and in any case, by default",
            "regex": "",
            "case_sensitive": "",
            "word": "Whole words only",
            "phrase": "Also where wrapped across lines",
            "vault": "Default: all",
            "collection": "A folder",
            "glob": "Paths; !GLOB excludes",
            "include_text_files": "Code and plain text too",
            "measurement_include_text_files": "The same, with hashes",
            "limit": "Documents in the reply",
            "context": "Lines around each hit",
            "count_only": "",
            "files_with_matches": "",
            "history": "Commits that added or removed it",
            "blame": "",
            "at": "As of this commit or date",
            "cursor": "A reply's next_cursor",
        },
        for_writers=Writes(
            "With replace or rename it rewrites every match in one vault and commits: send dry_run "
            "first, read the diffs, then repeat the call with plan_id in its place.",
            {
                "replace": "New text, exactly as given. With regex, $1 expands",
                "rename": "New name for a term of prose: whole words, each in its own case, not in "
                "code or URLs",
                **_PREVIEW,
                "exclude_hits": "Ids of a preview's hits to leave out",
                "max_replacements": "Refuse if more documents match",
                "skip": "Regions to leave: code, urls, frontmatter, headings",
                "single_commit": "Not one for each document",
                "message": "",
                **_ACK,
            },
        ),
    ),
    "akb_list_vaults": Tool(
        calls.ListArguments,
        "List vaults",
        "List your vaults, with their folders.",
        {"filter": ""},
    ),
    "akb_get": Tool(
        ReadArguments,
        "Read",
        "Read a document, a section or some lines.",
        {
            "uri": "akb://VAULT/PATH, with @COMMIT for a past version",
            "section": "A heading",
            "start_line": "",
            "end_line": "",
        },
    ),
    "akb_edit": Tool(
        calls.EditArguments,
        "Edit",
        "Replace one exact passage in one document, and commit.",
        {
            "uri": "",
            "old_string": "It must occur once",
            "new_string": "",
            "replace_all": "",
            "message": "",
            "expected_content_hash": "From akb_get, so that no later edit is overwritten",
            **_ACK,
        },
        writes=True,
    ),
    "akb_search": Tool(
        RankArguments,
        "Ranked search",
        "Rank documents by a few keywords, forgiving endings and typos. It is not semantic: send "
        "no sentence.",
        {"query": "", "vault": "", "collection": "", "limit": ""},
    ),
    "bead_grep": Tool(
        calls.BeadArguments,
        "Search agents' notes",
        "Search only agents' notes and chats (.agents beads), with citations.",
        {
            "pattern": "A regex",
            "bead": "Its slug or GUID",
            "kind": "notes, chats, skills or other",
            "cursor": "",
        },
    ),
    "undo_replace": Tool(
        calls.UndoArguments,
        "Undo",
        "Take back a replace, rename, move or edit, with new commits.",
        {"campaign_id": "From its reply", **_ACK},
        writes=True,
    ),
    "akb_drill_down": Tool(
        calls.DrillArguments,
        "Outline",
        "Get a document's outline, or its sections under a heading or with some text.",
        {"uri": "", "section": "A heading", "pattern": "Literal text"},
    ),
    "links": Tool(
        LinksArguments,
        "List links",
        "List the links within a vault: those to a path, or the broken ones.",
        {"vault": "", "to": "", "broken": "", "limit": "", "offset": ""},
    ),
    "akb_browse": Tool(
        BrowseArguments,
        "Browse",
        "List a vault's folders and documents.",
        {
            "vault": "",
            "collection": "",
            "depth": "-1 for all",
            "filter": "Text in a path or title",
            "where": "Front matter tests: KEY=VALUE",
            "offset": "",
        },
    ),
    "akb_history": Tool(
        calls.AkbHistoryArguments,
        "Commits",
        "List a document's commits, newest first.",
        {"uri": "", "limit": ""},
    ),
    "akb_diff": Tool(
        DiffArguments,
        "Diff",
        "Show what a commit changed in a document.",
        {"uri": "", "commit": ""},
    ),
    "move": Tool(
        calls.McpMoveArguments,
        "Move",
        "Move or rename a file or folder, mend the links to it, and commit.",
        {"vault": "", "old": "Its path", "new": "Its new path", **_PREVIEW, **_ACK},
        writes=True,
    ),
}
