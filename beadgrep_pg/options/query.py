"""All the options of a search."""

from dataclasses import dataclass
from typing import Any

from beadgrep_pg.errors import invalid
from beadgrep_pg.notices import Wording, option
from beadgrep_pg.options.match import Matching
from beadgrep_pg.options.page import Page
from beadgrep_pg.options.where import Where

_NOT_IN_HISTORY = (
    *("having", "lacking", "where", "skip", "only", "term", "multiline", "blame", "max_count"),
    *("count_only", "count_matches", "files", "files_with_matches", "files_without_match"),
    *("then_ranked", "hidden", "no_ignore", "from_disk", "unindexed_from_disk", "substitute"),
)


@dataclass(frozen=True)
class Query(Page, Where, Matching):
    """What to match, where, and how much to return. Every field is plain JSON.

    Code below the service takes it as the one part that it needs: `Matching`, `Where` or `Page`.
    """

    def chosen_options(self) -> dict[str, Any]:
        """`chosen`, without the pattern."""
        return {name: value for name, value in self.chosen().items() if name != "pattern"}

    def __post_init__(self) -> None:
        if self.files and not self.pattern:
            object.__setattr__(self, "pattern", "." if self.regex else "*")
        super().__post_init__()
        for name in _NOT_IN_HISTORY if self.history else ():
            if name in self.chosen():
                cause = Wording(
                    "History is searched one changed line at a time, and takes no {name}.",
                    name=option(name),
                )
                raise invalid(cause, "Drop one of the two. Its reply always has exact totals.")
