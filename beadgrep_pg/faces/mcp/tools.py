"""The tools: each one's arguments, what it does, and how an agent should choose it."""

from typing import Any, Literal, NamedTuple, cast

from pydantic import Field

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.events import Line
from beadgrep_pg.faces.arguments import (
    Acknowledging,
    Arguments,
    LinksArguments,
    RankArguments,
    ReadArguments,
    ReplaceArguments,
)
from beadgrep_pg.faces.browsing import (
    BrowseArguments,
    DiffArguments,
    HistoryArguments,
)
from beadgrep_pg.faces.mcp.truncate import text_of
from beadgrep_pg.faces.output import records
from beadgrep_pg.options.declare import declared
from beadgrep_pg.options.json_lists import json_list
from beadgrep_pg.options.models import taking
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.where import KINDS
from beadgrep_pg.replies import Counts, Drilled, Edited, Files, History, Hits, Outcome
from beadgrep_pg.service import Service


class ListArguments(Arguments):
    filter: str = ""
    """Text that a vault's name must hold."""
    limit: int | None = Field(None, ge=1)
    """Vaults in the reply."""
    offset: int = Field(0, ge=0)
    """Vaults to pass over."""

    def call(self, service: Service) -> object:
        fields = ("name", "role", "documents", "collections")
        listed = [v for v in service.list_vaults(fresh=True) if self.filter.lower() in v["name"]]
        some = listed[self.offset :][: self.limit]
        reply = {"vaults": [{key: vault.get(key) for key in fields} for vault in some]}
        is_paged = self.filter or self.limit or self.offset
        paging = {"total": len(listed), "offset": self.offset, "returned": len(some)}
        return reply | paging if is_paged else reply


class AkbGrepArguments(ReplaceArguments):
    replace: str | None = None
    """Rewrite every match with this text and commit, all or nothing. Null only searches. Empty
    previews deleting the matches, and deletes them only with that preview's `plan_id`. With
    `regex`, `$0`, `$1`, `${name}`, `\\1`, `\\n` and `\\t` expand."""

    def call(
        self, service: Service, max_chars: int | None = None
    ) -> Hits | Counts | Files | History:
        given = vars(self)
        if self.replace == "" and not (given["plan_id"] or given["dry_run"]):
            reply = self._preview_or_search(service)
        else:
            reply = super().call(service, service.settings.mcp_chars)
        if json_list(given["pattern"]):
            _warn(reply, "The pattern was one literal text. For any of several, use the regex a|b.")
        return reply

    def _preview_or_search(self, service: Service) -> Hits | Counts | Files | History:
        """Answer an empty `replace`, which a model also sends when it only means to search."""
        call, max_chars = ReplaceArguments.call, service.settings.mcp_chars
        try:
            reply = call(self.model_copy(update={"dry_run": True}), service, max_chars)
            _warn(reply, "Nothing was written: an empty replace deletes only with the plan_id.")
        except BeadGrepError as error:
            if error.code in ("timeout", "internal"):
                raise
            # The call may still be a good search, such as a count, or one by a reader. If it is
            # not, the search raises its own error.
            reply = call(self.model_copy(update={"replace": None}), service, max_chars)
            _warn(reply, f"The empty replace was ignored, and nothing was written. {error.message}")
        return reply


def _warn(reply: Hits | Counts | Files | History, warning: str) -> None:
    reply["warnings"] = [*reply.get("warnings", ()), warning]


class DrillArguments(Arguments):
    uri: str
    """The document's `akb://` URI."""
    mode: Literal["sections", "outline"] = "sections"
    section: str | None = None
    """Only under this heading: its text, its anchor, or part of its text."""
    pattern: str | None = None
    """Only sections that hold this text, in either case."""

    def call(self, service: Service) -> Drilled:
        return service.drill_down(**self.model_dump())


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

    def call(self, service: Service) -> Edited:
        return service.edit(**self.model_dump(exclude={"guide_ack"}))


class UndoArguments(Acknowledging):
    campaign_id: str
    """From the reply of the replace or edit."""

    def call(self, service: Service) -> Outcome:
        return service.undo(self.campaign_id)


@taking(o for o in declared(Query) if o.name in ("bead", "kind", "then_ranked", "cursor"))
class BeadArguments(Arguments):
    pattern: str
    """A regex. Case is ignored unless it holds a capital."""
    context: int = 2
    """Lines around each hit."""
    limit: int = 50
    """Documents in the reply."""

    def call(self, service: Service) -> object:
        room = limit = service.settings.mcp_chars
        # Each hit appears as a record and as a citation, so the result is larger than the search's
        # reply. Halve the search's budget until it fits.
        while True:
            room //= 2
            result = self._page(service, room)
            if len(text_of(result)) < limit or room <= 1:
                return result

    def _page(self, service: Service, room: int) -> object:
        options: dict[str, Any] = vars(self) | {"max_chars": max(room, 1)}
        options["kind"] = options["kind"] or KINDS
        reply = cast(Hits, service.grep(**options, regex=True, smart_case=True))
        found, citations = [], []
        for result in reply["results"]:
            for match in result["matches"]:
                line, context = cast(Line, match), cast(list[Line], match.get("context", []))
                citations.append(records.citation(result, line))
                found.append(records.record(result, line, context) | {"col": match["col"]})
        rest = {key: value for key, value in reply.items() if key != "results"}
        return rest | {"records": found, "citations": citations}


class Tool(NamedTuple):
    arguments: Any
    title: str
    description: str
    writes: bool = False


TOOLS = {
    "akb_grep": Tool(
        AkbGrepArguments,
        "Exact search and replace",
        "Find every line that holds an exact text or regex, with exact totals. Use it for names, "
        "identifiers, URLs and quotations, and to prove that something is absent; for a topic "
        "whose wording you do not know, use akb_search. The pattern is literal and ignores case "
        "unless you say otherwise. If `truncated`, pass `next_cursor` as `cursor`. Without "
        "`replace` it only reads. With `replace` it rewrites every match in one vault and commits: "
        "call it with `dry_run` first, read the diffs, then repeat it with the `plan_id`, and "
        "with the ids of any wrong `hits` as `exclude_hits`.",
        writes=True,
    ),
    "akb_list_vaults": Tool(
        ListArguments,
        "List vaults",
        "List the vaults that you may read, with your role and their folders. Call it to learn "
        "what `vault` and `collection` can be.",
    ),
    "akb_get": Tool(
        ReadArguments,
        "Read a document",
        "Read a document, or a section or range of lines, by the URI that a search gave. Of a long "
        "one the reply is `truncated`: go on from `end_line`.",
    ),
    "akb_edit": Tool(
        EditArguments,
        "Edit a document",
        "Replace one exact passage in one document, and commit it. Read the document first, and "
        "pass its `content_hash` so that nobody's later edit is overwritten. For many documents, "
        "use akb_grep with `replace`.",
        writes=True,
    ),
    "akb_search": Tool(
        RankArguments,
        "Ranked keyword search",
        "Ranked keyword search: the documents that best fit some words, in any order, forgiving "
        "word endings and typing slips. It is not semantic and not exhaustive: for exact text or a "
        "count, use akb_grep.",
    ),
    "bead_grep": Tool(
        BeadArguments,
        "Search the commons",
        "Search agents' notes, chats and skills (the beads of a .agents commons) by regex, and get "
        "each hit with a citation to quote. Use it to learn what was decided or tried before.",
    ),
    "undo_replace": Tool(
        UndoArguments,
        "Undo a replace",
        "Take back a replace or an edit with new commits, all or nothing. Later edits elsewhere in "
        "its files are kept. Repeating it is safe.",
        writes=True,
    ),
    "akb_drill_down": Tool(
        DrillArguments,
        "Read sections",
        "Read part of a long document: first its headings, with `mode` outline, then the sections "
        "under one heading or that hold some text.",
    ),
    "links": Tool(
        LinksArguments,
        "List links",
        "List the Markdown and wiki links within a vault. Use `to` for what links to a document, "
        "and `broken` for links whose file or heading is missing.",
    ),
    "akb_browse": Tool(
        BrowseArguments,
        "Browse a vault",
        "List a vault's or a collection's folders and documents, with titles. With `where` and "
        "`depth` -1 it lists every document whose front matter passes.",
    ),
    "akb_history": Tool(
        HistoryArguments,
        "A document's commits",
        "List the commits that changed a document, newest first. To learn when some text came or "
        "went, use akb_grep with `history`; for who wrote a line, with `blame`.",
    ),
    "akb_diff": Tool(
        DiffArguments,
        "One commit's change",
        "Show what one commit changed in a document. Take `commit` and `uri` from akb_history.",
    ),
}
