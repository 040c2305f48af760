"""Where matches end, for the patterns on which PostgreSQL and ripgrep differ.

PostgreSQL makes a whole regex lazy or greedy, and takes its shortest or longest match. Ripgrep lets
each quantifier choose in turn, as a backtracking engine does. The two agree on whether a text
matches, and on where its first match starts. So PostgreSQL still finds the lines, and the `regex`
library then runs the same compiled regex on them.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import regex

from beadgrep_pg import deadline
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.events import Span

_FLAGS = re.compile(r"\(\?([iw]+)\)")
_TOKEN = re.compile(r"\\.|\[:\w+:\]|\[[.=][\w-]{2,}[.=]\]|[&~]")
_ALPHANUMERIC = r"\p{Alphabetic}\p{Nd}"
# What the library would read otherwise than PostgreSQL does. A class may stand inside another.
_SPELLINGS = {
    r"\w": f"[{_ALPHANUMERIC}_]",
    r"\W": f"[^{_ALPHANUMERIC}_]",
    "[:word:]": f"[{_ALPHANUMERIC}_]",
    "[:alnum:]": f"[{_ALPHANUMERIC}]",
    "[:alpha:]": f"[{_ALPHANUMERIC}--0-9]",
    "[:punct:]": f"[[:graph:]--[{_ALPHANUMERIC}]]",
    "&": r"\&",
    "~": r"\~",
}
# Other threads may run during a search of a longer text. For a short one, that costs too much.
_LONG_TEXT = 200


def matches(
    compiled: str, text: str, guesses: Sequence[Span], *, longest: bool
) -> Iterator[regex.Match[str]]:
    """The matches of a `Matcher.regex`, given PostgreSQL's own as `guesses`. With `longest`, they
    are chosen by PostgreSQL's rule."""
    pattern = _translated(compiled, longest)
    # Backtracking is slowest where nothing matches. So wherever PostgreSQL went on from the same
    # place, skip to where it found its next match, or stop if it found none.
    resumed_at = [0, *(end for _, end in guesses)]
    next_start = dict(zip(resumed_at, [*(start for start, _ in guesses), None], strict=True))
    position, last_end, is_long = 0, -1, len(text) > _LONG_TEXT
    try:
        while position <= len(text):
            found = pattern.match(text, position, concurrent=is_long, timeout=_timeout())
            if not found and (start := next_start.get(position, position)) is not None:
                found = pattern.search(text, start, concurrent=is_long, timeout=_timeout())
            if not found:
                return
            start, end = found.span()
            # As in ripgrep, an empty match right after another match does not count.
            if end > start or start != last_end:
                yield found
            position, last_end = max(end, start + 1), end
    except TimeoutError:
        raise deadline.OutOfTime from None
    except MemoryError:
        remedy = "Put literal text in it, or repeat a class in place of a group."
        raise BeadGrepError("too_large", "The pattern needs too much memory.", remedy) from None


def _timeout() -> float | None:
    deadline.check()
    seconds = deadline.seconds_left()
    return None if seconds == math.inf else max(seconds, 0.001)


@lru_cache(16)
def _translated(compiled: str, longest: bool) -> regex.Pattern[str]:
    branches = []
    for line in compiled.split("\n"):
        flags = _FLAGS.match(line)
        own_flags = flags[1].replace("w", "m") if flags else ""
        body = _TOKEN.sub(_spelling, line[flags.end() :] if flags else line)
        branches.append(f"(?s{own_flags}-f:{body})")
    # Each of several regexes numbers its groups from 1, which is what `(?|` does.
    either = f"(?|{'|'.join(branches)})"
    try:
        return regex.compile(
            either, regex.V1 | (regex.POSIX if longest else 0), cache_pattern=False
        )
    except RecursionError:
        raise BeadGrepError("invalid_regex", "The pattern is too complex.", "Shorten it.") from None


def _spelling(token: re.Match[str]) -> str:
    if token[0].startswith(("[.", "[=")):
        cause = f"{token[0]} cannot stand beside a lazy quantifier or a repeated group."
        raise BeadGrepError("invalid_regex", cause, "Write the character itself.")
    return _SPELLINGS.get(token[0], token[0])
