"""How many hits a plain search of several words misses, which a phrase would find."""

import re
from dataclasses import replace

from beadgrep_pg.options.declare import taken_by
from beadgrep_pg.options.match import Match
from beadgrep_pg.search.hits import filtered
from beadgrep_pg.search.matcher import Matcher
from beadgrep_pg.search.scope import Scope
from beadgrep_pg.search.spanning import compile_spanning
from beadgrep_pg.search.windows import Finder
from beadgrep_pg.store.database import Cancellation, Connection

_OPERATOR = re.compile(r"[\\^$*+?()\[\]{}|]|\.(?! |$)")
_SEVERAL_WORDS = re.compile(r"(?=.*\w)\S+(?: \S+)+")
_WORD = re.compile(r"[^\s'’]+")


def as_phrase(match: Match) -> Match | None:
    """Those of a plain search's patterns that are several literal words."""
    if match.spans_lines or match.invert or match.whole_url or match.line_regexp:
        return None
    patterns = list(filter(_SEVERAL_WORDS.fullmatch, match.patterns))
    if not patterns or (match.regex and any(map(_OPERATOR.search, match.patterns))):
        return None
    plain = Match(**taken_by(Match, vars(match)))
    return replace(plain, pattern=patterns, regex=False, phrase=True)


def sieve(conn: Connection, matcher: Matcher, phrase: Match | None) -> Matcher:
    """`matcher`, with skeletons that pass the phrase's files too."""
    if not (phrase and matcher.ascii_skeletons):
        return matcher
    more = compile_spanning(conn, phrase).lines.ascii_skeletons
    return matcher._replace(ascii_skeletons=more and matcher.ascii_skeletons + more)


def missed(conn: Connection, scope: Scope, phrase: Match, cancel: Cancellation) -> int:
    """Only the lines at which a phrase may be wrapped or spelled otherwise are read."""
    finder = Finder(conn, scope, compile_spanning(conn, phrase, scope, odd_only=True), cancel)
    anchors = [a for a in finder.anchors() if scope.wants(a.file.rank, a.file.is_document)]
    typed = {_WORD.sub("x", pattern) for pattern in phrase.patterns}
    count = 0
    for (file, _, text), hits in finder.hits(anchors, whole=phrase.has_regions, every_line=True):
        odd = [hit for hit in hits if _WORD.sub("x", text[hit.start : hit.end]) not in typed]
        count += len(filtered(phrase, file.path, text, odd))
    return count


def notice(count: int) -> str:
    hits = "1 more hit" if count == 1 else f"{count} more hits"
    return f"--phrase (phrase) would find {hits}, wrapped across lines or spaced otherwise."
