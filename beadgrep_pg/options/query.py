"""All the options of a search."""

from dataclasses import dataclass

from beadgrep_pg.options.match import Match
from beadgrep_pg.options.page import Page
from beadgrep_pg.options.where import Where


@dataclass(frozen=True)
class Query(Page, Where, Match):
    """What to match, where, and how much to return. Every field is plain JSON.

    Code below the service takes it as the one part that it needs: `Match`, `Where` or `Page`.
    """

    def __post_init__(self) -> None:
        if self.files and not self.pattern:
            object.__setattr__(self, "pattern", "*")
        super().__post_init__()
