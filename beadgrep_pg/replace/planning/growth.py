"""The budget for the text that one replace may produce.

A short pattern with a long replacement can turn a few kilobytes into gigabytes. The budget grows
with the documents that are read, so that no honest campaign meets it.
"""

from beadgrep_pg.errors import invalid

_FREE_CHARACTERS = 8 * 2**20
_CHARACTERS_PER_DOCUMENT = 8 * 2**10
_TIMES_THE_DOCUMENT = 4


class GrowthBudget:
    def __init__(self) -> None:
        self._left = _FREE_CHARACTERS

    def allow_for(self, text: str) -> None:
        self._left += _CHARACTERS_PER_DOCUMENT + _TIMES_THE_DOCUMENT * len(text)

    def spend(self, characters: int) -> None:
        self._left -= characters
        if self._left < 0:
            raise invalid(
                "The replace would add far more text than the documents hold.",
                "Use a shorter replacement, or a pattern that matches less often.",
            )
