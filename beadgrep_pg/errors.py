"""The one error type that every face reports."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from beadgrep_pg.notice_codes import Reason
from beadgrep_pg.notices import joined
from beadgrep_pg.replies import Error

Code = Literal[
    "invalid_argument",
    "invalid_regex",
    "edit_failed",
    "unauthenticated",
    "permission_denied",
    "not_found",
    "conflict",
    "would_break",
    "bulk_too_large",
    "too_large",
    "timeout",
    "busy",
    "unavailable",
    "internal",
    "vault_skill_required",
]


class BeadGrepError(Exception):
    """A failure with a stable `code`, its cause in `message`, and the remedy in `hint`.

    A message or a hint that names an option is a `Wording`, so that each face can word it.
    """

    def __init__(
        self,
        code: Code,
        message: str,
        hint: str | None = None,
        details: dict[str, Any] | None = None,
        reason: Reason | None = None,
    ) -> None:
        super().__init__(code, message, hint, details, reason)
        self.reason = reason
        self.code = code
        self.message = message
        self.hint = hint
        self.details = details

    def __str__(self) -> str:
        return f"{self.message} {self.hint}" if self.hint else self.message

    @property
    def wording(self) -> str:
        """The same text as `str(error)`, in a form that a face can still word."""
        return joined([self.message, self.hint]) if self.hint else self.message

    def body(self) -> Error:
        """The error as HTTP, MCP and `--format api` show it."""
        body: Error = {"error": self.message, "code": self.code}
        if self.reason:
            body["reason"] = self.reason.value
        if self.hint:
            body["hint"] = self.hint
        if self.details:
            body["details"] = self.details
        return body


class DatabaseError(BeadGrepError):
    """PostgreSQL or its driver failed, which says nothing about any vault's source."""


class NoSuchFile(BeadGrepError):
    """The `not_found` of a path in a vault, as opposed to a vault, a commit or a heading."""


def no_such_file(message: str, hint: str) -> NoSuchFile:
    return NoSuchFile("not_found", message, hint)


def unavailable(message: str, hint: str | None = None) -> DatabaseError:
    return DatabaseError("unavailable", message, hint)


def invalid(message: str, hint: str, details: dict[str, Any] | None = None) -> BeadGrepError:
    return BeadGrepError("invalid_argument", message, hint, details)


def not_found(message: str, hint: str | None = None) -> BeadGrepError:
    return BeadGrepError("not_found", message, hint)


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put `where`, such as a file's name, before the message of any error raised inside."""
    try:
        yield
    except BeadGrepError as error:
        error.message = joined([where, error.message], ": ")
        raise


def require_text(name: str, value: str) -> str:
    """Refuse a string that PostgreSQL and git cannot take."""
    if "\0" in value:
        raise invalid(f"The {name} holds a NUL character.", "Remove it.")
    try:
        value.encode()
    except UnicodeEncodeError:
        remedy = "Pass it as UTF-8, and at a shell use a UTF-8 locale."
        raise invalid(f"The text given as {name} is not valid Unicode.", remedy) from None
    return value
