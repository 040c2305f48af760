"""Recognising patterns such as `->` and `::`.

Such a pair can be on millions of lines. So each block stores how many of its lines hold each pair
of punctuation marks, and a count need read no line.
"""

import re

from beadgrep_pg.options.match import Matching

_PUNCTUATION = r"[!-/:-@\[-`{-~]"
# Two marks, each of them escaped or with no meaning in a regex. `\<` and `\>` are word boundaries.
_PAIR_AS_REGEX = re.compile(rf"(?:\\(?![<>]){_PUNCTUATION}|[!\"#%&',\-/:;<=>@_`~]){{2}}")
_HARMLESS_OPTIONS = {"pattern", "regex", "case_sensitive", "smart_case"}


def counted_pair(match: Matching) -> str | None:
    """The two punctuation marks, if a line matches exactly when it holds them."""
    if len(match.patterns) > 1 or len(pattern := match.patterns[0]) > len(r"\.\."):
        return None
    if match.regex:
        pattern = re.sub(r"\\(.)", r"\1", pattern) if _PAIR_AS_REGEX.fullmatch(pattern) else ""
    is_pair = re.fullmatch(_PUNCTUATION * 2, pattern)
    return pattern if is_pair and match.chosen(Matching).keys() <= _HARMLESS_OPTIONS else None
