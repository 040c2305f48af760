"""The routes under /api/v1/admin, and webhooks."""

from collections.abc import Callable
from datetime import timedelta
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response, Security
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict

from beadgrep_pg import replies
from beadgrep_pg.access.accounts import id_of
from beadgrep_pg.errors import invalid
from beadgrep_pg.faces.arguments import Arguments
from beadgrep_pg.faces.http.responses import STATUS, answer, as_json
from beadgrep_pg.options.models import Texts
from beadgrep_pg.service import Service
from beadgrep_pg.settings import seconds

_ERRORS: dict[int | str, dict[str, Any]] = {s: {"model": replies.Error} for s in STATUS.values()}


async def _administering(request: Request) -> None:
    """Refuse a caller who is no admin, before validation could tell them about the arguments."""
    request.state.caller.must("administers")


router = APIRouter(
    prefix="/api/v1/admin",
    dependencies=[Security(HTTPBearer(auto_error=False)), Depends(_administering)],
    responses=_ERRORS,
)
hooks = APIRouter(prefix="/api/v1/hooks", responses=_ERRORS)


class VaultBody(BaseModel):
    """What is left out stays as it is, and null restores a default."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)
    source: str | None = None
    """A git URL under one of the allowed prefixes."""
    branch: str | None = None
    documents: Texts | None = None
    """Globs for the files that are documents."""
    poll: float | str | None = None
    """Seconds between fetches, or a duration such as `15m`."""
    max_bytes: int | None = None
    dialect: str | None = None
    """How its links resolve: `github`, `mkdocs` or `obsidian`. By default its files say."""
    create_only: bool = False
    """Refuse a name that is taken, so that no other vault is changed by mistake."""


class UserBody(Arguments):
    """What is left out stays as it is, and an empty value is removed."""

    name: str | None = None
    email: str | None = None


class GrantBody(Arguments):
    role: Literal["reader", "writer", "admin", "owner"]


class TokenBody(Arguments):
    user: str
    vault: str | None = None
    collection: str | None = None
    bead: str | None = None
    read_only: bool = False
    admin: bool = False
    expires: float | str | None = None
    """Seconds, or a duration such as `30d`."""
    note: str | None = None
    """What it is for."""


class TokenChanges(BaseModel):
    """What is left out stays as it is."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)
    expires: float | str | None = None
    """From now: seconds, or a duration such as `30d`. Null is never."""
    note: str | None = None


class AuditParameters(Arguments):
    user: str | None = None
    vault: str | None = None
    since: str | None = None
    """A date or a time, in UTC unless it says otherwise."""
    cursor: str | None = None
    admin_changes: bool = False
    """Only the calls that change vaults, users, grants or tokens."""


def _seconds(name: str, duration: float | str) -> float:
    found = seconds(duration) if isinstance(duration, str) else duration
    if not 0 < found < 10**10:
        raise invalid(f"The {name} is no duration.", "Write it in seconds, or as 90s, 15m or 30d.")
    return found


def _lifetime(expires: float | str | None) -> timedelta | None:
    return None if expires is None else timedelta(seconds=_seconds("expiry", expires))


async def _done(request: Request, work: Callable[[Service], object]) -> Response:
    return await answer(request, lambda service: work(service) or {"ok": True})


@router.get("/vaults", response_model=replies.VaultStates)
async def list_vaults(request: Request) -> Response:
    """Every registered vault, with its state."""
    return await answer(request, lambda service: {"vaults": service.vault_states()})


@router.get("/vaults/{name}", response_model=replies.VaultState)
async def get_vault(request: Request, name: str) -> Response:
    """One vault: `syncing`, `ready`, or `failed` with the reason."""
    return await answer(request, lambda service: service.vault_states(name)[0])


@router.put("/vaults/{name}", response_model=replies.VaultState)
async def put_vault(request: Request, name: str, body: VaultBody) -> Response:
    """Create or change a vault. It replies at once, and the sync follows."""
    given = body.model_dump(exclude_unset=True)
    if body.poll is not None:
        given["poll"] = _seconds("poll", body.poll)
    return await answer(request, lambda service: service.put_vault(name, **given))


@router.delete("/vaults/{name}", response_model=replies.Done)
async def delete_vault(request: Request, name: str) -> Response:
    """Purge a vault. Its source is never touched."""
    return await _done(request, lambda service: service.remove_vault(name))


@router.post("/vaults/{name}/hook", response_model=replies.Hook)
async def new_hook(request: Request, name: str) -> Response:
    """A new secret for the vault's webhook. The one before stops working."""
    return await answer(request, lambda service: {"secret": service.new_hook_secret(name)})


# A group's name may have slashes.
@router.put("/vaults/{name}/grants/{user:path}", response_model=replies.Done)
async def put_grant(request: Request, name: str, user: str, body: GrantBody) -> Response:
    """Set a user's role, creating the user if need be, or that of `group:NAME`."""
    return await _done(request, lambda service: service.grant(user, name, body.role))


@router.delete("/vaults/{name}/grants/{user:path}", response_model=replies.Done)
async def delete_grant(request: Request, name: str, user: str) -> Response:
    """Take a user's role away."""
    return await _done(request, lambda service: service.revoke(user, name))


@router.get("/users", response_model=replies.Users)
async def list_users(request: Request) -> Response:
    """Every user, with their grants."""
    return await answer(request, lambda service: {"users": service.list_users()})


@router.put("/users/{user:path}", response_model=replies.Done)
async def put_user(request: Request, user: str, body: UserBody) -> Response:
    """Set the name or the email that a user's commits have."""
    return await _done(request, lambda service: service.set_user(user, **body.model_dump()))


@router.delete("/users/{user:path}", response_model=replies.Done)
async def delete_user(request: Request, user: str) -> Response:
    """End a user's grants, tokens and database role."""
    return await _done(request, lambda service: service.remove_user(user))


@router.get("/tokens", response_model=replies.Tokens)
async def list_tokens(request: Request) -> Response:
    """Each token's id and scope."""
    return await answer(request, lambda service: {"tokens": service.list_tokens()})


@router.post("/tokens", response_model=replies.NewToken)
async def create_token(request: Request, body: TokenBody) -> Response:
    """A new token, which is shown only here."""
    lifetime = _lifetime(body.expires)

    def create(service: Service) -> replies.NewToken:
        token = service.create_token(**body.model_dump(exclude={"expires"}), expires=lifetime)
        return {"id": id_of(token), "token": token}

    return await answer(request, create)


@router.put("/tokens/{token_id}", response_model=replies.Done)
async def put_token(request: Request, token_id: str, body: TokenChanges) -> Response:
    """Change a token's note, or when it expires. Its scope is fixed."""
    given = body.model_dump(exclude_unset=True)
    if "expires" in given:
        given["expires"] = _lifetime(body.expires)
    return await _done(request, lambda service: service.set_token(token_id, **given))


@router.delete("/tokens/{token_id}", response_model=replies.Done)
async def delete_token(request: Request, token_id: str) -> Response:
    """End a token at once."""
    return await _done(request, lambda service: service.revoke_token(token_id))


@router.get("/audit", response_model=replies.Audit)
async def audit(request: Request, given: Annotated[AuditParameters, Query()]) -> Response:
    """Calls over the network, newest first."""
    return await answer(request, lambda service: service.audit(**given.model_dump()))


@hooks.post("/{name}", response_model=replies.Done)
async def hook(request: Request, name: str) -> Response:
    """A push webhook from GitHub, Gitea or GitLab. Its signature stands in for a token."""
    runner, body = request.app.state.runner, await request.body()
    service = runner.service.acting_as(request.state.caller)
    await runner.in_thread(lambda: service.receive_hook(name, request.headers, body))
    return as_json({"ok": True})
