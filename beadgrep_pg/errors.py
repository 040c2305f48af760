"""The one error type that every face reports."""

from typing import Any, Literal

Code = Literal[
    "invalid_argument",
    "invalid_regex",
    "edit_failed",
    "unauthenticated",
    "permission_denied",
    "not_found",
    "conflict",
    "bulk_too_large",
    "too_large",
    "timeout",
    "busy",
    "unavailable",
    "internal",
    "vault_skill_required",
]


class BeadGrepError(Exception):
    """A failure with a stable `code`, its cause in `message`, and the remedy in `hint`."""

    def __init__(
        self,
        code: Code,
        message: str,
        hint: str | None = None,
        details: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(code, message, hint, details)
        self.code = code
        self.message = message
        self.hint = hint
        self.details = details

    def __str__(self) -> str:
        return f"{self.message} {self.hint}" if self.hint else self.message

    def body(self) -> dict[str, Any]:
        """The error as HTTP, MCP and `--format api` show it."""
        optional = {"hint": self.hint, "details": self.details}
        return {"error": self.message, "code": self.code} | {k: v for k, v in optional.items() if v}


class DatabaseError(BeadGrepError):
    """PostgreSQL or its driver failed, which says nothing about any vault's source."""


def unavailable(message: str, hint: str | None = None) -> DatabaseError:
    return DatabaseError("unavailable", message, hint)


def invalid(message: str, hint: str) -> BeadGrepError:
    return BeadGrepError("invalid_argument", message, hint)


def require_text(name: str, value: str) -> str:
    """Refuse a string that PostgreSQL and git cannot take."""
    if "\0" in value:
        raise invalid(f"The {name} holds a NUL character.", "Remove it.")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise invalid(f"The {name} is not valid Unicode.", "Pass it as UTF-8.") from None
    return value
