"""A compiled pattern. PostgreSQL compiles it, and decides which lines match."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from beadgrep_pg.events import Span
from beadgrep_pg.options.match import Matching
from beadgrep_pg.search.engine.punctuation_counts import counted_pair
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import literal, queries

_MAX_SQL_GROUP = 9
"""`regexp_replace` can name no later group."""


class Hit(NamedTuple):
    """A range of characters, in a text whose every line ends in LF."""

    start: int
    end: int
    groups: Sequence[str] = ()


class Matcher(NamedTuple):
    """The result of `compile_pattern` in SQL, and three fields of our own.

    A *skeleton* is text that every match must hold, with gaps where anything may stand.
    """

    regex: str
    """The exact regex; or several, one on each line, where one cannot express the pattern."""
    groups: list[str]
    """The name of each group that the pattern captures, or an empty text."""
    by_priority: bool
    """PostgreSQL may end a match elsewhere than ripgrep does. See `backtracking`."""
    by_scan: str
    """The cheapest exact SQL condition on a column `text`."""
    by_trigrams: str | None = None
    """An exact condition that the trigram index can serve."""
    weak: bool | None = None
    """Its only trigrams are those of a word's edge, which many lines have."""
    by_pairs: str | None = None
    """A condition on `line_blocks` that every block with a match passes."""
    ascii_skeletons: list[str] | None = None
    """`skeletons`, if they are all ASCII and narrow the search."""
    folds: bool = True
    """Some pattern ignores case."""
    skeletons: list[str] | None = None
    """Every matching line fits one of these. None if any line may match."""
    punctuation_pair: str | None = None
    """See `counted_pair`."""
    is_regex: bool = False
    """The caller wrote the regex, so it may take any time over one line."""
    many: Matching | None = None
    """What it was compiled from, if that has so many patterns that each is to be looked up."""

    def marked(self, groups: Sequence[int] = ()) -> str:
        """SQL for the column `text` with each match, and its `groups`, between line breaks."""
        marks = self.marks("\n", groups)
        if "\n" in self.regex:
            return f"replace_any(text, {literal(self.regex)}, {literal(marks)})"
        return f"regexp_replace(text, {literal(self.regex)}, {literal(marks)}, 'g')"

    def marks(self, mark: str, groups: Sequence[int]) -> str:
        """What `regexp_replace` is to put in each match's place."""
        from_sql = () if self.backtracks(groups) else groups
        return mark.join(["", r"\&", *(f"\\{group}" for group in from_sql), ""])

    def unmarked(
        self, marked: str, groups: Sequence[int] = (), most: int | None = None
    ) -> tuple[str, list[Span], list[Sequence[str]]]:
        """From `marked`: the line, its first `most` matches, and each one's `groups`."""
        if not self.backtracks(groups):
            return _unmark(marked, len(groups), most)
        text, guesses, _ = _unmark(marked, 0, None)
        hits = list(islice(self.backtracked(text, guesses, groups), most))
        return text, [(hit.start, hit.end) for hit in hits], [hit.groups for hit in hits]

    def backtracks(self, groups: Sequence[int]) -> bool:
        """Whether PostgreSQL's matches, or what it gives of `groups`, need `backtracked`."""
        return self.by_priority or bool(groups and max(groups) > _MAX_SQL_GROUP)

    def backtracked(
        self, text: str, guesses: Sequence[Span], groups: Sequence[int]
    ) -> Iterator[Hit]:
        """The true matches in `text`, given PostgreSQL's."""
        from beadgrep_pg.search.engine import backtracking  # Its library is slow to import.

        longest = not self.by_priority
        for found in backtracking.matches(self.regex, text, guesses, longest=longest):
            yield Hit(*found.span(), [found[group] or "" for group in groups])


def compile_match(conn: Connection, match: Matching, *, use_index: bool = True) -> Matcher:
    values = vars(match) | {"pattern": list(match.patterns)}
    matcher = Matcher(*conn.execute(queries("search")["compile"], values).fetchall()[0])
    matcher = matcher._replace(is_regex=match.regex)
    if use_index and not match.invert:
        return matcher._replace(
            punctuation_pair=counted_pair(match), many=match if match.has_many_patterns else None
        )
    tests = (f"textregexeq(text, {literal(regex)})" for regex in matcher.regex.split("\n"))
    scan = matcher.by_scan if use_index else f"({' OR '.join(tests)})"
    by_scan = f"NOT ({scan})" if match.invert else scan
    # The lines of an inverted search have no matches to locate.
    by_priority = matcher.by_priority and not match.invert
    return matcher._replace(
        by_scan=by_scan, by_trigrams=None, by_pairs=None, skeletons=None, by_priority=by_priority
    )


def _unmark(
    marked: str, groups: int, most: int | None
) -> tuple[str, list[Span], list[Sequence[str]]]:
    # Each match adds two pieces, and every other match may be an empty one that is dropped below.
    pieces = marked.split("\n", 4 * most if most else -1)
    if most:
        pieces[-1] = pieces[-1].replace("\n", "")
    if len(pieces) == 3 and not groups:  # The usual case: one match.
        start = len(pieces[0])
        return "".join(pieces), [(start, start + len(pieces[1]))], [[]]
    spans: list[Span] = []
    text, captured = [pieces[0]], list[Sequence[str]]()
    start = len(pieces[0])
    for index in range(1, len(pieces), groups + 2):
        match, after = pieces[index], pieces[index + groups + 1]
        # As in sed and ripgrep, an empty match right after another match does not count.
        if match or not spans or text[-1]:
            spans.append((start, start + len(match)))
            captured.append(pieces[index + 1 : index + groups + 1])
        start += len(match) + len(after)
        text += (match, after)
    return "".join(text), spans, captured
