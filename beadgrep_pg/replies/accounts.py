"""The replies about users, tokens and the audit log."""

from datetime import datetime
from typing import Any, Literal

from typing_extensions import TypedDict


class Token(TypedDict):
    """A token, without its secret."""

    id: str
    """By which it is revoked."""
    user: str
    """Whose it is."""
    vault: str | None
    """The vault that it is narrowed to, if any."""
    collection: str | None
    """The folder that it is narrowed to, if any."""
    bead: str | None
    """The GUID of the bead that it is narrowed to, if any."""
    read_only: bool
    """Whether it may only read, whatever its user's role."""
    admin: bool
    """Whether it may manage vaults, users and tokens."""
    session: bool
    """Whether it is a browser's sign-in at the issuer."""
    note: str | None
    """What it is for."""
    created_at: datetime
    """When it was made."""
    expires_at: datetime | None
    """When it stops working. Null for never."""


class Tokens(TypedDict):
    """Every token."""

    tokens: list[Token]
    """The tokens."""


class NewToken(TypedDict):
    """A token that has just been made."""

    id: str
    """By which it is revoked."""
    token: str
    """The secret to send as a bearer token. It is shown only once."""


class Grant(TypedDict):
    """A user's role in one vault."""

    vault: str
    """The vault's name."""
    role: str
    """`reader`, `writer`, `admin` or `owner`."""


class User(TypedDict):
    """A user, or a group that has a role."""

    name: str
    """What a grant calls them: `NAME`, `oidc:NAME` or `group:NAME`."""
    kind: Literal["local", "issuer", "group"]
    """Whether they have only our tokens, sign in at the issuer, or are one of its groups."""
    full_name: str | None
    """The name in their commits."""
    email: str | None
    """The address in their commits."""
    groups: list[str]
    """The groups that the issuer named when they last signed in on the page."""
    grants: list[Grant]
    """Their role in each vault."""


class Users(TypedDict):
    """Every user."""

    users: list[User]
    """The users."""


class AuditRow(TypedDict):
    """One call over the network."""

    at: str
    """When it ended, in ISO 8601."""
    user: str | None
    """Who made it, if that is known."""
    token_id: str | None
    """The id of their token."""
    action: str
    """What was called."""
    vaults: list[str]
    """The vaults that it reached."""
    outcome: str
    """`ok`, or an error's code."""
    ms: float
    """How long it took."""
    pattern: str | None
    """What was searched for. Null unless `BEAD_GREP_AUDIT_PATTERNS` is 1."""
    details: dict[str, Any] | None
    """Whom and what an admin's call changed, such as a grant's `user` and `role`."""


class Audit(TypedDict):
    """A page of the audit log."""

    audit: list[AuditRow]
    """Newest first."""
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last."""


class Session(TypedDict):
    """What an invitation is exchanged for."""

    token: str
    """A bearer token, which signing out ends."""


class SignedOut(TypedDict):
    """The reply of signing out."""

    ended: bool
    """Whether the token has stopped working. A session does, and an invitation's token."""
