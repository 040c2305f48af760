"""The routes under /api/v1."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response, Security
from fastapi.security import HTTPBearer

from beadgrep_pg import replies
from beadgrep_pg.errors import invalid
from beadgrep_pg.events import Event
from beadgrep_pg.faces.arguments import LinksArguments, ReadArguments
from beadgrep_pg.faces.browsing import (
    BrowseArguments,
    DiffArguments,
    HistoryArguments,
    PropertyArguments,
)
from beadgrep_pg.faces.http import models
from beadgrep_pg.faces.http.cookies import SESSION
from beadgrep_pg.faces.http.quick import QuickRoute
from beadgrep_pg.faces.http.responses import STATUS, answer, as_json
from beadgrep_pg.faces.http.streaming import Stream
from beadgrep_pg.faces.notice_json import with_notices
from beadgrep_pg.faces.output import patches
from beadgrep_pg.faces.output.printers import PRINTERS
from beadgrep_pg.faces.output.style import View
from beadgrep_pg.service import Service

_LINES: dict[int | str, dict[str, Any]] = {200: {"content": {"application/x-ndjson": {}}}}
_GREP_REPLY = replies.Hits | replies.Counts | replies.Files | replies.History

router = APIRouter(
    prefix="/api/v1",
    route_class=QuickRoute,
    # Only for the OpenAPI document: the guard has checked the token before any route runs.
    dependencies=[Security(HTTPBearer(auto_error=False))],
    responses={status: {"model": replies.Error} for status in STATUS.values()},
)


@router.get("/grep", response_model=_GREP_REPLY, responses=_LINES)
async def grep(request: Request, given: Annotated[models.GrepParameters, Query()]) -> Response:
    """Exact search, with exact totals."""
    if given.q and given.pattern:
        raise invalid("Both q and pattern are given.", "They are one argument: drop one.")
    query = given.query(pattern=given.pattern or given.q)
    if given.format == "api":
        return await answer(request, lambda service: service.grep(query))
    if (query.history or query.blame) and given.format != "jsonl":
        raise invalid(f"{given.format} has no place for a commit.", "Use format=api or jsonl.")
    if query.is_list:
        raise invalid(f"{given.format} has no counts or lists.", "Use format=api.")
    limit = query.limit if "limit" in request.query_params else None
    printer = PRINTERS["jsonl-history" if query.history else given.format]
    return Stream(
        request,
        lambda service: service.stream(query, offsets=printer.offsets, max_files=limit),
        lambda events: printer.lines(events, View(around=query.around)),
    )


@router.post("/grep", response_model=_GREP_REPLY)
async def grep_by_body(request: Request, given: models.GrepBody) -> Response:
    """The same, with the command's further options, and the pattern kept out of the URL."""
    return await answer(request, lambda service: service.grep(given.query()))


@router.post("/events", response_class=Response, responses=_LINES)
async def events(request: Request, given: models.EventsBody) -> Response:
    """Every hit, as `bead-grep --url` reads them: lines that each hold a list of events."""
    query = given.query()
    if given.max_files is not None and not 1 <= given.max_files < 2**31:
        raise invalid("max_files is out of range.", "Use 1 or more.")
    return Stream(
        request,
        lambda service: service.stream(query, offsets=given.offsets, max_files=given.max_files),
        _in_lists,
    )


def _in_lists(events: Iterable[Event]) -> Iterator[str]:
    remaining = (with_notices(event) if event["type"] == "end" else event for event in events)
    while some := list(islice(remaining, 200)):
        yield json.dumps(some) + "\n"


@router.post("/replace", response_model=replies.Replaced)
async def replace_all(request: Request, given: models.ReplaceBody) -> Response:
    """Rewrite every match in one vault and commit, all or nothing; with `dry_run`, preview that."""
    if given.hunks:
        return await answer(request, lambda service: _with_hunks(given.call(service)))
    return await answer(request, given.call)


@router.post("/move", response_model=replies.Moved)
async def move(request: Request, given: models.MoveBody) -> Response:
    """Move a file or a folder and mend its links, in one commit; with `dry_run`, preview that."""
    if given.hunks:
        return await answer(request, lambda service: _with_hunks(given.call(service)))
    return await answer(request, given.call)


@router.post("/check", response_model=replies.CampaignPlan)
async def check(request: Request, given: models.CheckBody) -> Response:
    """Where the rules of a campaign file match. Nothing is written."""
    return await answer(request, lambda service: service.check_campaign_text(**vars(given)))


def _with_hunks(reply: Any) -> Any:
    for entry in reply.get("diffs", ()):
        entry["hunks"] = patches.hunks(entry["diff"])
    return reply


@router.get("/search", response_model=replies.Ranked)
async def search(request: Request, given: Annotated[models.RankParameters, Query()]) -> Response:
    """Ranked keyword search."""
    given.query = given.query or given.q
    return await answer(request, given.call)


@router.get("/documents", response_model=replies.Document)
async def document(request: Request, given: Annotated[ReadArguments, Query()]) -> Response:
    """A document, or a section or a range of its lines."""
    return await answer(request, given.call)


@router.get("/links", response_model=replies.Links)
async def links(request: Request, given: Annotated[LinksArguments, Query()]) -> Response:
    """The links between a vault's files, and whether each is broken."""
    return await answer(request, given.call)


@router.get("/browse", response_model=replies.Listing)
async def browse(request: Request, given: Annotated[BrowseArguments, Query()]) -> Response:
    """A folder's collections and documents."""
    return await answer(request, given.call)


@router.get("/properties", response_model=replies.Properties)
async def properties(request: Request, given: Annotated[PropertyArguments, Query()]) -> Response:
    """The commonest keys of front matter, and their commonest values."""
    return await answer(request, given.call)


@router.get("/history", response_model=replies.DocumentHistory)
async def history(request: Request, given: Annotated[HistoryArguments, Query()]) -> Response:
    """The commits that changed a document."""
    return await answer(request, given.call)


@router.get("/diff", response_model=replies.DocumentDiff)
async def diff(request: Request, given: Annotated[DiffArguments, Query()]) -> Response:
    """What one commit changed in a document."""
    return await answer(request, given.call)


@router.get("/vaults", response_model=replies.Vaults)
async def vaults(request: Request) -> Response:
    """The vaults that the caller may read."""
    caller = request.state.caller
    who = {
        "user": caller.user,
        "full_name": caller.full_name,
        "token_id": caller.token_id,
        "admin": caller.administers,
    }
    return await answer(
        request,
        lambda service: who | {"vaults": service.list_vaults(fresh=True)},
    )


@router.get("/vaults/{name}", response_model=replies.Status)
async def status(request: Request, name: str) -> Response:
    """One vault, with its skipped files."""
    return await answer(request, lambda service: service.status(name))


@router.post("/vaults/{name}/sync", response_model=replies.Synced)
async def sync(request: Request, name: str) -> Response:
    """Sync now, and wait for it."""
    return await answer(request, lambda service: service.sync_vault(name))


@router.get("/vaults/{name}/writes/{write_id}", response_model=replies.CampaignDetail)
async def write_outcome(request: Request, name: str, write_id: str) -> Response:
    """The campaign that you named `write_id`, once it has ended. 404 if it wrote nothing."""
    return await answer(request, lambda service: service.write_outcome(name, write_id))


@router.get("/campaigns", response_model=replies.Campaigns)
async def campaigns(request: Request, vault: str | None = None, limit: int = 100) -> Response:
    """The journal, newest first."""
    return await answer(
        request, lambda service: {"campaigns": service.campaigns(vault, limit=limit)}
    )


@router.get("/campaigns/{campaign_id}", response_model=replies.CampaignDetail)
async def campaign(request: Request, campaign_id: str, start: int = 0) -> Response:
    """One campaign's rules, and its commits from number `start` on."""
    return await answer(request, lambda service: service.campaign(campaign_id, start=start))


@router.get("/campaigns/{campaign_id}/diffs", response_model=replies.Diffs)
async def diffs(
    request: Request, campaign_id: str, start: int = 0, hunks: bool = False
) -> Response:
    """What a campaign changed, from its document number `start` on. `hunks` is as for a replace."""

    def read(service: Service) -> object:
        page = service.campaign_diffs(campaign_id, start=start)
        return _with_hunks(page) if hunks else page

    return await answer(request, read)


@router.post("/campaigns/{campaign_id}/undo", response_model=replies.Outcome)
async def undo(request: Request, campaign_id: str) -> Response:
    """Add commits that take a campaign back."""
    return await answer(request, lambda service: service.undo(campaign_id))


@router.post("/session", response_model=replies.Session)
async def session(request: Request) -> Response:
    """Exchange the one-time invitation, sent as the bearer token, for a token."""
    runner = request.app.state.runner
    return as_json(
        {"token": await runner.in_thread(lambda: runner.service.redeem(request.state.token))}
    )


@router.delete("/session", response_model=replies.SignedOut)
async def sign_out(request: Request) -> Response:
    """End the session, or the bearer token if it came from an invitation. Any other token stays."""
    if request.state.caller:  # It is the issuer's token, which only the issuer can end.
        return as_json({"ended": False})
    runner = request.app.state.runner
    reply = await runner.in_thread(lambda: runner.service.sign_out(request.state.token))
    SESSION.delete(request, response := as_json(reply))
    return response
