"""The stable codes of notices, and of errors' reasons. Programs test these, and never a wording."""

from enum import StrEnum


class NoticeCode(StrEnum):
    """What a warning or a hint is about."""

    # Searching

    EMPTY_SCOPE = "empty_scope"
    """No document is in scope."""

    # Writing

    TEXT_FILES_LEFT = "text_files_left"
    """Text files match too, and were not asked for."""


class Reason(StrEnum):
    """Narrows an error's `code`, where a caller would act differently because of it."""

    OUTCOME_UNKNOWN = "outcome_unknown"
    """A write was cut off, and the next call will finish it or drop it whole."""
