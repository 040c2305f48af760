"""The tools: each one's arguments, what it does, and how an agent should choose it."""

from typing import Any, NamedTuple

from beadgrep_pg.beads import records
from beadgrep_pg.faces.arguments import (
    Acknowledging,
    Arguments,
    Choices,
    RankArguments,
    ReadArguments,
    ReplaceArguments,
)
from beadgrep_pg.search.events import Line
from beadgrep_pg.search.query import KINDS
from beadgrep_pg.service import Service


class ListArguments(Arguments):
    def call(self, service: Service) -> dict[str, Any]:
        fields = ("name", "role", "documents", "collections")
        return {
            "vaults": [
                {key: vault[key] for key in fields} for vault in service.list_vaults(fresh=True)
            ]
        }


class EditArguments(Acknowledging):
    uri: str
    """The document's `akb://` URI."""
    old_string: str
    """The exact text to replace. It may span lines, and must occur once."""
    new_string: str
    replace_all: bool = False
    """Replace every occurrence."""
    message: str | None = None
    """The commit message."""
    base_commit: str | None = None
    """Refuse if the file has changed since this commit."""
    expected_content_hash: str | None = None
    """Refuse unless the file still has this `content_hash`."""

    def call(self, service: Service) -> dict[str, Any]:
        return service.edit(**self.model_dump(exclude={"guide_ack"}))


class UndoArguments(Acknowledging):
    campaign_id: str
    """From the reply of the replace or edit."""

    def call(self, service: Service) -> dict[str, Any]:
        return service.undo(self.campaign_id)


class BeadArguments(Arguments):
    pattern: str
    """A regex. Case is ignored unless it holds a capital."""
    bead: str = ""
    """One bead: its GUID, the start of that, or its slug."""
    kind: Choices = []  # noqa: RUF012
    """Only `notes`, `chats` or `skills`."""
    context: int = 2
    """Lines around each hit."""
    then_ranked: bool = False
    """On no exact hit, add typo-tolerant results under `ranked`."""
    limit: int = 50
    """Documents in the reply."""
    cursor: str = ""
    """A reply's `next_cursor`, to get the next page."""

    def call(self, service: Service) -> dict[str, Any]:
        options: dict[str, Any] = self.model_dump() | {"kind": self.kind or KINDS}
        reply = service.grep(**options, regex=True, smart_case=True)
        found, citations = [], []
        for result in reply.pop("results"):
            for match in result["matches"]:
                line: Line = {
                    "type": "line",
                    "hit": True,
                    "line": match["line"],
                    "text": match["text"],
                    "spans": match["spans"],
                }
                citations.append(records.citation(result, line))
                found.append(
                    records.record(result, line, match.get("context", [])) | {"col": match["col"]}
                )
        return reply | {"records": found, "citations": citations}


class Tool(NamedTuple):
    arguments: Any
    title: str
    description: str
    writes: bool = False


TOOLS = {
    "akb_grep": Tool(
        ReplaceArguments,
        "Exact search and replace",
        "Find every line that holds an exact text or regex, with exact totals. Use it for names, "
        "identifiers, URLs and quotations, and to prove that something is absent; for a "
        "topic whose "
        "wording you do not know, use akb_search. The pattern is literal and ignores case "
        "unless you "
        "say otherwise. If `truncated`, pass `next_cursor` as `cursor`. Without `replace` "
        "it only reads. "
        "With `replace` it rewrites every match in one vault and commits: call it with "
        "`dry_run` first, "
        "read the diffs, then repeat it with the `plan_id`.",
        writes=True,
    ),
    "akb_list_vaults": Tool(
        ListArguments,
        "List vaults",
        "List the vaults that you may read, with your role and their folders. Call it to "
        "learn what `vault` and `collection` can be.",
    ),
    "akb_get": Tool(
        ReadArguments,
        "Read a document",
        "Read a document, or a range of its lines, by the URI that a search gave. Past 256 "
        "KiB the reply is `truncated`: go on from `end_line`.",
    ),
    "akb_edit": Tool(
        EditArguments,
        "Edit a document",
        "Replace one exact passage in one document, and commit it. Read the document first, "
        "and pass its "
        "`content_hash` so that nobody's later edit is overwritten. For many documents, use "
        "akb_grep with `replace`.",
        writes=True,
    ),
    "akb_search": Tool(
        RankArguments,
        "Ranked keyword search",
        "Ranked keyword search: the documents that best fit some words, in any order, "
        "forgiving word endings "
        "and typing slips. It is not semantic and not exhaustive: for exact text or a "
        "count, use akb_grep.",
    ),
    "bead_grep": Tool(
        BeadArguments,
        "Search the commons",
        "Search agents' notes, chats and skills (the beads of a .agents commons) by regex, "
        "and get each hit "
        "with a citation to quote. Use it to learn what was decided or tried before.",
    ),
    "undo_replace": Tool(
        UndoArguments,
        "Undo a replace",
        "Take back a replace or an edit with new commits, all or nothing. Later edits "
        "elsewhere in its files are kept. Repeating it is safe.",
        writes=True,
    ),
}
