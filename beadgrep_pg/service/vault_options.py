"""A vault's settings, from the keywords that callers give to the columns that store them."""

from collections.abc import Sequence
from typing import Any, TypedDict

from beadgrep_pg.errors import invalid, require_text
from beadgrep_pg.globs import require_small
from beadgrep_pg.notices import Wording
from beadgrep_pg.options.declare import words
from beadgrep_pg.prose.dialects import DIALECTS
from beadgrep_pg.sync.blobs import document_test


class VaultOptions(TypedDict, total=False):
    """A key that is absent leaves its setting as it is, and None restores the default."""

    documents: Sequence[str] | None
    """Globs for the files that are searched by default."""
    poll: float | None
    """Seconds between fetches of a git URL."""
    max_bytes: int | None
    """A cap on the size of the vault's files."""
    dialect: str | None
    """How its links resolve: `github`, `mkdocs` or `obsidian`. With `auto`, its files say."""


class VaultKeywords(VaultOptions, total=False):
    source: str | None
    """A git URL. A new vault needs one."""
    branch: str | None


def given_options(
    documents: Sequence[str] | None, poll: float | None, max_bytes: int | None, dialect: str | None
) -> VaultOptions:
    """A vault's options from a call's arguments, where None means that one was not given."""
    options: VaultOptions = {}
    if documents is not None:
        options["documents"] = documents
    if poll is not None:
        options["poll"] = poll
    if max_bytes is not None:
        options["max_bytes"] = max_bytes
    if dialect is not None:
        options["dialect"] = dialect
    return options


def option_columns(options: VaultOptions) -> dict[str, Any]:
    """Check the options, and return them as columns of `vaults`."""
    columns: dict[str, Any] = {}
    if "documents" in options:
        globs = [require_text("glob", glob) for glob in words(options["documents"] or ())]
        for glob in globs:
            require_small(glob.removeprefix("!"))
        columns["documents"] = globs or None
        document_test(columns["documents"])  # It refuses a broken glob.
    if "poll" in options:
        poll = options["poll"]
        if poll is not None and not poll >= 1:  # Written so that NaN is refused too.
            raise invalid(f"The poll interval is {poll} seconds.", "Use 1s or more.")
        columns["poll_seconds"] = poll
    if "max_bytes" in options:
        cap = options["max_bytes"] or 0
        if not 0 <= cap < 2**63:
            cause = Wording("{option:max_bytes} is {cap}.", cap=cap)
            raise invalid(cause, "Give a number of bytes, or 0 for no cap.")
        columns["max_bytes"] = cap or None
    if "dialect" in options:
        dialect = options["dialect"] or "auto"
        if dialect not in ("auto", *DIALECTS):
            raise invalid(
                f"There is no dialect {dialect[:40]!r}.", f"Use auto, {', '.join(DIALECTS)}."
            )
        columns["dialect"] = None if dialect == "auto" else dialect
    return columns
