"""What the replies of every area are built from."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict


class NoticeJson(TypedDict):
    """A warning, a hint or an error's message, in a form that a client can word for itself."""

    field: Literal["warnings", "hint", "error"]
    """The field of the reply that holds its text."""
    code: str | None
    """The stable code of a warning or a hint. An error has its own `code` and `reason`."""
    text: str
    """Its text in that field."""
    template: str
    """The text with `{name}` for each fact, and `{option:name}` or `{option:name=value}` for each
    option that it names."""
    facts: dict[str, Any]
    """Each is a string, a number, or an object with a template and facts of its own."""


class Error(TypedDict):
    """What a call that failed returns."""

    error: str
    """The cause, in words. Programs test `code` and `reason`, and never this."""
    code: str
    """The stable kind of failure, such as `not_found` or `conflict`."""
    reason: NotRequired[str]
    """Narrows `code`, where a caller would act differently because of it."""
    hint: NotRequired[str]
    """The remedy, in words."""
    details: NotRequired[dict[str, object]]
    """Facts for programs, such as the `paths` that are in the way."""
    vault_skill: NotRequired[dict[str, object]]
    """With `vault_skill_required`: the vault's guide, and the token that acknowledges it."""
    notices: NotRequired[list[NoticeJson]]
    """Only over HTTP: `error` and `hint`, as data."""


class Truncation(TypedDict):
    """Why a reply holds less than all."""

    reasons: list[str]
    """The limits that were reached."""
    limits: dict[str, int]
    """The value of each limit, by name."""


class Cut(TypedDict, total=False):
    """What any reply may add: that it is incomplete, and advice."""

    truncated: bool
    """Whether something was left out to keep the reply small."""
    truncation: Truncation
    """Why, if it is truncated."""
    next_cursor: str
    """Pass it as `cursor`, with the same arguments, for the next page."""
    hint: str
    """What to try next."""
    warnings: list[str]
    """What may make the reply differ from what was meant."""
    notices: list[NoticeJson]
    """Only over HTTP: `warnings` and `hint`, as data."""


class Place(TypedDict):
    """Where a file lies in a bead."""

    guid: str
    """The bead's GUID, in lower case."""
    slug: str
    """The bead's readable name."""
    kind: str
    """`notes`, `chats`, `skills` or `other`."""
    path: str
    """The file's path, starting at the GUID."""
    label: str
    """How a citation names the file, such as `notes/02`."""


class Named(TypedDict):
    """A file, by each of its names."""

    uri: str
    """Its `akb://` URI. That of a past version ends in `@COMMIT`."""
    path: str
    """Relative to the path that the call named, else to the vault's root."""
    title: str
    """Its title, or else its file name."""


class Located(Named):
    """A file, and where it was found."""

    vault: str
    """The vault's name."""
    bead: NotRequired[Place]
    """Its place in a bead, if it lies in one."""
    named: NotRequired[int]
    """The index, in the call's `paths`, of the one that holds it."""


class ContextLine(TypedDict):
    """One line of a file."""

    line: int
    """Its number, from 1."""
    text: str
    """Its text, without the line ending."""


class Logged(TypedDict):
    """A commit."""

    commit: str
    """Its full id."""
    author: str
    """Its author's name."""
    date: str
    """When it was authored, in ISO 8601."""
    subject: str
    """The first line of its message."""


class Done(TypedDict):
    """The reply of a call that has nothing else to say."""

    ok: bool
    """Always true: a failure is an `Error`."""
