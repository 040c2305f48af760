"""difflib's comparison, made to obey the call's deadline. At worst it takes quadratic time."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

from beadgrep_pg import deadline


class _Positions(dict[str, list[int]]):
    """difflib looks up each line of the old text here, inside its quadratic loop."""

    def get(self, line: str, default: Any = None) -> Any:
        deadline.check()
        return super().get(line, default)


def compare(old: Sequence[str], new: Sequence[str], *, autojunk: bool) -> SequenceMatcher[str]:
    """`autojunk` passes over very common lines, which is quicker and less exact."""
    matcher: Any = SequenceMatcher(None, old, new, autojunk)
    matcher.b2j = _Positions(matcher.b2j)
    return matcher  # type: ignore[no-any-return]
