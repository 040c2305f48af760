"""Patterns such as `->` and `::`, whose lines each block has counted, so that none is visited."""

import re

from beadgrep_pg.options.match import Match

_SIGN = r"[!-/:-@\[-`{-~]"
_AS_REGEX = re.compile(rf"(?:\\(?![<>]){_SIGN}|[!\"#%&',\-/:;<=>@_`~]){{2}}")
_NEUTRAL = {"pattern", "regex", "case_sensitive", "smart_case"}


def counted_pair(match: Match) -> str | None:
    """The two signs, if a line matches just when it holds them."""
    if len(match.patterns) > 1 or len(pattern := match.patterns[0]) > 4:
        return None
    if match.regex:
        pattern = re.sub(r"\\(.)", r"\1", pattern) if _AS_REGEX.fullmatch(pattern) else ""
    is_pair = re.fullmatch(_SIGN * 2, pattern) and match.chosen(Match).keys() <= _NEUTRAL
    return pattern if is_pair else None
