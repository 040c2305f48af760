"""A pattern that may span lines: a phrase, or a multi-line regex. PostgreSQL runs it on texts."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from psycopg.errors import OutOfMemory, ProgramLimitExceeded

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.options.match import Matching
from beadgrep_pg.search.engine.hits import Hit, over_texts
from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import literal, queries
from beadgrep_pg.store.tables import SHARED_SAMPLE

MAX_MATCHES = 2_000_000
"""In one file."""


class Spanning(NamedTuple):
    """The result of `compile_spanning` in SQL.

    An *anchor* is the pattern's rarest piece that lies on one line. Every match holds one.
    """

    lines: Matcher
    """Its conditions find the lines with an anchor. Its `regex` is the whole pattern."""
    entered: str | None
    """A condition on such a line: a match may enter it from the line above. None if unknown."""
    exited: str | None
    """A condition on such a line: a match may go on into the line below."""
    tail: str | None
    """A regex that fits every line whose line break a match could include."""
    reach: int | None
    """How many lines from its anchor a match can end. None if there is no bound."""
    stretches: bool | None
    """Blank lines do not count towards `reach`."""
    is_phrase: bool

    def verify(
        self, conn: Connection, texts: Sequence[str], groups: Sequence[int] = ()
    ) -> list[list[Hit]]:
        """The matches in each text, in order, with what `groups` captured."""
        # Matches may hold line breaks, so they are marked by a character that no text has.
        unused = map(chr, chain(range(2, 9), range(0xE000, 0x110000)))
        mark = next(char for char in unused if not any(char in text for text in texts))
        marks = self.lines.marks(mark, groups)
        body = f"in_paragraphs(body, {literal(self.tail or '')})" if self.is_phrase else "body"
        marked = f"regexp_replace({body}, {literal(self.lines.regex)}, {literal(marks)}, 'g')"
        # Most windows hold no phrase, and finding that out takes less time than their paragraphs.
        test = f"textregexeq(body, {literal(self.lines.regex)})" if self.is_phrase else "true"
        statement = queries("spanning")["verify"].format(marked=marked, test=test)
        try:
            rows = over_texts(conn, statement, texts)
        except (OutOfMemory, ProgramLimitExceeded):
            raise _too_much("needs more memory than PostgreSQL gives it") from None
        return [
            self._hits(found or "", mark, groups, text)
            for (found,), text in zip(rows, texts, strict=True)
        ]

    def _hits(self, marked: str, mark: str, groups: Sequence[int], text: str) -> list[Hit]:
        if not self.lines.backtracks(groups):
            return _unmarked(marked, mark, len(groups), text)
        guesses = [(hit.start, hit.end) for hit in _unmarked(marked, mark, 0, text)]
        hits = list(islice(self.lines.backtracked(text, guesses, groups), MAX_MATCHES + 1))
        if len(hits) > MAX_MATCHES:
            raise _too_many_matches()
        return [hit for hit in hits if hit.start <= _last_start(text)]


def compile_spanning(
    conn: Connection,
    match: Matching,
    scope: Scope | None = None,
    *,
    use_index: bool = True,
    odd_only: bool = False,
) -> Spanning:
    """The statistics of `scope` tell which of the pattern's words are rare. With `odd_only`, a
    phrase's anchors are only the lines where it may be wrapped, or spaced in an unusual way."""
    large = (part.vault for part in (scope.parts if scope else ()) if part.vault.tables.is_large)
    sample = next((vault.tables.sample_key(vault.id) for vault in large), SHARED_SAMPLE)
    asked = {"pattern": list(match.patterns), "counted": sample, "odd_only": odd_only}
    if match.term:  # `hits.term_uses` applies smart case, so that a term may start a sentence.
        asked["smart_case"] = False
    [row] = conn.execute(queries("spanning")["compile"], vars(match) | asked).fetchall()
    lines, (entered, exited, tail, reach, stretches) = Matcher(*row[:-5]), row[-5:]
    lines = lines._replace(is_regex=match.regex)
    if use_index:
        return Spanning(lines, entered, exited, tail, reach, stretches, match.phrase)
    lines = lines._replace(by_scan="true", by_trigrams=None, by_pairs=None, skeletons=None)
    return Spanning(lines, None, None, None, None, None, match.phrase)


def _unmarked(marked: str, mark: str, groups: int, text: str) -> list[Hit]:
    if marked.count(mark) > MAX_MATCHES * (groups + 2):
        raise _too_many_matches()
    pieces, hits = marked.split(mark), list[Hit]()
    start = len(pieces[0])
    last = _last_start(text)
    for index in range(1, len(pieces), groups + 2):
        end = start + len(pieces[index])
        # As in ripgrep, an empty match right after another match does not count.
        if end > start or (start <= last and not (hits and hits[-1].end == start)):
            hits.append(Hit(start, end, pieces[index + 1 : index + groups + 1]))
        start = end + len(pieces[index + groups + 1])
    return hits


def _last_start(text: str) -> int:
    """No match starts after the last LF."""
    return len(text) - (text[-1:] in "\n")


def _too_many_matches() -> BeadGrepError:
    return _too_much(f"matches over {MAX_MATCHES:,} times in one file")


def _too_much(fault: str) -> BeadGrepError:
    remedy = "Put literal text in it, or search line by line."
    return BeadGrepError("too_large", f"The pattern {fault}.", remedy)
