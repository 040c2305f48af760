"""The arguments and calls of those tools that are not the same as an HTTP route's."""

from typing import Any, Literal, cast

from pydantic import Field

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.events import Line
from beadgrep_pg.faces.arguments import Acknowledging, Arguments, MoveArguments, ReplaceArguments
from beadgrep_pg.faces.browsing import HistoryArguments
from beadgrep_pg.faces.mcp.compact import compacted
from beadgrep_pg.faces.mcp.truncate import text_of
from beadgrep_pg.faces.output import records
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import notices_in
from beadgrep_pg.options.declare import declared
from beadgrep_pg.options.json_lists import json_list
from beadgrep_pg.options.models import taking
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.where import KINDS
from beadgrep_pg.replies import Counts, Drilled, Edited, Files, History, Hits, Outcome, Replaced
from beadgrep_pg.service import Service

# With no section or pattern, a document is given whole only up to this many characters of JSON.
_WHOLE_DOCUMENT_CHARS = 2000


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
        return {
            "vaults": [{key: vault.get(key) for key in fields} for vault in some],
            "total": len(listed),
            "returned": len(some),
        } | ({"offset": self.offset} if self.filter or self.limit or self.offset else {})


class AkbGrepArguments(ReplaceArguments):
    replace: str | None = None
    """Rewrite every match with this text and commit, all or nothing. Null only searches. Empty
    previews deleting the matches, and deletes them only with that preview's `plan_id`. With
    `regex`, `$0`, `$1`, `${name}`, `\\1`, `\\n` and `\\t` expand."""

    def call(self, service: Service, max_chars: int | None = None) -> Any:
        given = vars(self)
        if self.replace == "" and not (given["plan_id"] or given["dry_run"] or given["rename"]):
            reply = self._preview_or_search(service)
        else:
            reply = super().call(service, service.settings.mcp_chars)
        if json_list(given["pattern"]):
            _warn(reply, "The pattern was one literal text. For any of several, use the regex a|b.")
        if given["dry_run"] and given["plan_id"]:
            _warn(reply, "Nothing was written. To apply the plan, leave dry_run out.")
        if longer := cast(Replaced, reply).get("left", {"longer_forms": 0})["longer_forms"]:
            _warn(reply, f"{longer} longer form(s), such as plurals, stay: rename each by itself.")
        return compacted(reply, given)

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


class McpMoveArguments(MoveArguments):
    def call(self, service: Service) -> Any:
        given = self.model_dump(exclude={"guide_ack"})
        return compacted(service.move(**given, max_chars=service.settings.mcp_chars // 2), given)


class AkbHistoryArguments(HistoryArguments):
    def call(self, service: Service) -> Any:
        reply = super().call(service)
        # Clients of AKB know these two by other names.
        entries = [e | {"hash": e["commit"], "message": e["subject"]} for e in reply["history"]]
        return {**reply, "history": entries}


class DrillArguments(Arguments):
    uri: str
    """The document's `akb://` URI."""
    mode: Literal["sections", "outline"] = "sections"
    """With no mode, section or pattern, a long document gives its outline and first sections."""
    section: str | None = None
    """Only under this heading: its text, its anchor, or part of its text."""
    pattern: str | None = None
    """Only sections that hold this text, in either case."""

    def call(self, service: Service) -> Drilled:
        reply = service.drill_down(**self.model_dump())
        if self.model_fields_set != {"uri"} or len(text_of(reply)) <= _WHOLE_DOCUMENT_CHARS:
            return reply
        first, room = [], _WHOLE_DOCUMENT_CHARS // 2
        for section in reply["sections"]:
            if (room := room - len(text_of(section))) < 0:
                break
            first.append(section)
        return {
            **reply,
            "returned": len(first),
            "sections": first,
            "outline": service.drill_down(self.uri, mode="outline")["outline"],
            "truncated": True,
            "hint": "For more, pass a heading as section, or read the document with akb_get.",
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

    def call(self, service: Service) -> Edited:
        return service.edit(**self.model_dump(exclude={"guide_ack"}))


class UndoArguments(Acknowledging):
    campaign_id: str
    """From the reply of the replace or edit."""

    def call(self, service: Service) -> Outcome:
        return service.undo(self.campaign_id)


@taking(o for o in declared(Query) if o.name in ("vault", "bead", "kind", "then_ranked", "cursor"))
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
        is_empty = any(n.code == NoticeCode.EMPTY_SCOPE for n in notices_in(reply.get("hint", "")))
        if is_empty and not vars(self)["kind"]:
            rest["hint"] = "No bead of agents' notes is in scope. For documents, use akb_grep."
        return rest | {"records": found, "citations": citations}
