"""How many hits a plain search of several words misses, which a phrase would find."""

import re
from dataclasses import replace

from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice
from beadgrep_pg.options.declare import taken_by
from beadgrep_pg.options.match import Match
from beadgrep_pg.search.engine.find import size_if_small
from beadgrep_pg.search.engine.hits import filtered
from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.search.engine.spanning import compile_spanning
from beadgrep_pg.search.engine.windows import Finder
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries

MAX_LINES = 300_000
UNCOUNTED = Notice(
    NoticeCode.WRAPPED_HITS_UNCOUNTED,
    "Hits that are wrapped across lines are not counted here: {option:phrase} finds them.",
)
_MAX_DISK_BYTES = 16 * 2**20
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


def sieve(conn: Connection, scope: Scope, matcher: Matcher, phrase: Match | None) -> Matcher:
    """`matcher`, with skeletons that pass the phrase's files too."""
    if not (phrase and matcher.ascii_skeletons and reads_little(scope)):
        return matcher
    more = compile_spanning(conn, phrase).lines.ascii_skeletons
    return matcher._replace(ascii_skeletons=more and matcher.ascii_skeletons + more)


def reads_little(scope: Scope) -> bool:
    """Whether the files that are read from disk are few enough to be sifted for the phrase too."""
    sizes = (entry.size for disk in scope.disks for entry in disk.entries.values())
    return sum(sizes) <= _MAX_DISK_BYTES


def is_cheap(conn: Connection, scope: Scope) -> bool:
    """Counting reads every line with the phrase's rarest word, which in a large scope takes several
    times as long as the search itself."""
    total = 0
    for group in scope.groups:
        layout, sql = group.first.vault.layout, queries("spanning")
        if group.first.disk or (not layout.is_large and len(group.vault_ids) <= 8):
            continue
        [(lines,)] = conn.execute(sql["table_lines"], [layout.suffix, group.vault_ids])
        may_be_small = lines > MAX_LINES and scope.is_narrow(group.first)
        size = size_if_small(conn, scope, group, afresh=False) if may_be_small else None
        total += size.lines if size else lines
    return total <= MAX_LINES


def missed(conn: Connection, scope: Scope, phrase: Match) -> int:
    """Only the lines at which a phrase may be wrapped or spelled otherwise are read."""
    finder = Finder(conn, scope, compile_spanning(conn, phrase, scope, odd_only=True))
    anchors = [a for a in finder.anchors() if scope.wants(a.file.rank, a.file.is_document)]
    typed = {_WORD.sub("x", pattern) for pattern in phrase.patterns}
    count = 0
    for (file, _, text), hits in finder.hits(anchors, whole=phrase.has_regions, every_line=True):
        odd = [hit for hit in hits if _WORD.sub("x", text[hit.start : hit.end]) not in typed]
        count += len(filtered(phrase, file.path, text, odd))
    return count


def notice(count: int) -> Notice:
    return Notice(
        NoticeCode.PHRASE_FINDS_MORE,
        "{option:phrase} would find {count} more {hits}, wrapped across lines or spaced otherwise.",
        count=count,
        hits="hit" if count == 1 else "hits",
    )
