"""How many hits a plain search of several words misses, which a phrase would find."""

import re
from dataclasses import replace

from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, notices_in
from beadgrep_pg.options.declare import taken_by
from beadgrep_pg.options.match import Matching
from beadgrep_pg.search.engine.hits import filtered
from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.search.engine.spanning import compile_spanning
from beadgrep_pg.search.engine.windows import SpanningFinder
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.sources.walk import MEASURED_FILES
from beadgrep_pg.store.connection import Connection

UNCOUNTED = Notice(
    NoticeCode.WRAPPED_HITS_UNCOUNTED,
    "Hits that are wrapped across lines are not counted here: {option:phrase} finds them.",
)
_MAX_DISK_BYTES = 16 * 2**20
_OPERATOR = re.compile(r"[\\^$*+?()\[\]{}|]|\.(?! |$)")
_SEVERAL_WORDS = re.compile(r"(?=.*\w)\S+(?: \S+)+")
_WORD = re.compile(r"[^\s'’]+")


def as_phrase(match: Matching) -> Matching | None:
    """A phrase search for those of the patterns that are several literal words, if any are."""
    if match.spans_lines or match.invert or match.whole_url or match.line_regexp:
        return None
    patterns = list(filter(_SEVERAL_WORDS.fullmatch, match.patterns))
    if not patterns or (match.regex and any(map(_OPERATOR.search, match.patterns))):
        return None
    plain = Matching(**taken_by(Matching, vars(match)))
    return replace(plain, pattern=patterns, regex=False, phrase=True)


def widened(conn: Connection, scope: Scope, matcher: Matcher, phrase: Matching | None) -> Matcher:
    """`matcher`, with the phrase's skeletons added, for choosing which files on disk to load."""
    if not (phrase and matcher.skeletons and reads_little(scope)):
        return matcher
    more = compile_spanning(conn, phrase).lines.skeletons
    return matcher._replace(skeletons=more and matcher.skeletons + more)


def reads_little(scope: Scope) -> bool:
    """Whether so little is read from disk that the phrase's files can be loaded too."""
    sizes = [entry.size for disk in scope.disks for entry in disk.entries.values()]
    return len(sizes) <= MEASURED_FILES and sum(sizes) <= _MAX_DISK_BYTES


def missed(conn: Connection, scope: Scope, phrase: Matching) -> int:
    """How many of the phrase's hits differ from the pattern in their spacing or apostrophes."""
    spanning = compile_spanning(conn, phrase, scope, odd_only=True)
    finder = SpanningFinder(conn, scope, spanning, phrase)
    anchors, _ = finder.anchors()
    wanted = [each for each in anchors if scope.wants(each.file)]
    typed = set(map(_spacing, phrase.patterns))
    count = 0
    for (file, _, text), hits in finder.hits(wanted, whole=phrase.has_regions, every_line=True):
        different = [hit for hit in hits if _spacing(text[hit.start : hit.end]) not in typed]
        count += len(filtered(phrase, file.path, text, different))
    return count


def among(hint: str) -> list[Notice]:
    """What a reply's `hint` says of wrapped hits."""
    codes = NoticeCode.PHRASE_FINDS_MORE, NoticeCode.WRAPPED_HITS_UNCOUNTED
    return [each for each in notices_in(hint) if each.code in codes]


def _spacing(text: str) -> str:
    """`text` with each word blanked, which leaves its white space and apostrophes."""
    return _WORD.sub("x", text)


def notice(count: int) -> Notice:
    return Notice(
        NoticeCode.PHRASE_FINDS_MORE,
        "{option:phrase} would find {count} more {hits}, wrapped across lines or spaced otherwise.",
        count=count,
        hits="hit" if count == 1 else "hits",
    )
