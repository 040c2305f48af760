"""A compiled pattern. PostgreSQL compiles it and runs it; Python only holds the result."""

from collections.abc import Sequence
from typing import NamedTuple

from beadgrep_pg.events import Span
from beadgrep_pg.options.match import Match
from beadgrep_pg.search.engine.punctuation_counts import counted_pair
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import literal, queries

LAZY_MIXED = (
    "The pattern mixes a lazy quantifier with greedy ones or with alternation, and PostgreSQL "
    "makes all of it lazy or all of it greedy.",
    'Say what the lazy part may hold instead: "[^"]*" for ".*?".',
)


class Matcher(NamedTuple):
    """The result of `compile_pattern` in SQL, and two fields of our own.

    A *skeleton* is text that every match must hold, with gaps where anything may stand.
    """

    regex: str
    """The exact regex; or several, one on each line, where one cannot express the pattern."""
    groups: int
    """How many groups the pattern captures."""
    lazy_mixed: bool
    """It has both lazy and greedy parts, and PostgreSQL makes all of it one or the other."""
    by_scan: str
    """The cheapest exact SQL condition on a column `text`."""
    by_trigrams: str | None
    """An exact condition that the trigram index can serve."""
    weak: bool | None
    """Its only trigrams are those of a word's edge, which many lines have."""
    by_pairs: str | None
    """A condition on `line_blocks` that every block with a match passes."""
    ascii_skeletons: list[str] | None
    """Every matching line fits one of these. None if they are not all ASCII."""
    folds: bool
    """Some pattern ignores case."""
    punctuation_pair: str | None = None
    """See `counted_pair`."""
    is_regex: bool = False
    """The caller wrote the regex, so it may take any time over one line."""

    def marked(self, groups: Sequence[int] = ()) -> str:
        """SQL for the column `text` with each match, and its `groups`, between line breaks."""
        marks = "\n".join(["", r"\&", *(f"\\{group}" for group in groups), ""])
        if "\n" in self.regex:
            return f"replace_any(text, {literal(self.regex)}, {literal(marks)})"
        return f"regexp_replace(text, {literal(self.regex)}, {literal(marks)}, 'g')"


def compile_match(conn: Connection, match: Match, *, use_index: bool = True) -> Matcher:
    values = vars(match) | {"pattern": list(match.patterns)}
    matcher = Matcher(*conn.execute(queries("search")["compile"], values).fetchall()[0])
    matcher = matcher._replace(is_regex=match.regex)
    if use_index and not match.invert:
        return matcher._replace(punctuation_pair=counted_pair(match))
    tests = (f"textregexeq(text, {literal(regex)})" for regex in matcher.regex.split("\n"))
    scan = matcher.by_scan if use_index else f"({' OR '.join(tests)})"
    by_scan = f"NOT ({scan})" if match.invert else scan
    return matcher._replace(by_scan=by_scan, by_trigrams=None, by_pairs=None)


def unmark(
    marked: str, groups: int = 0, most: int | None = None
) -> tuple[str, list[Span], list[list[str]]]:
    """From `Matcher.marked`: the line, its first `most` matches, and each one's groups."""
    # Each match adds two pieces, and every other match may be an empty one that is dropped below.
    pieces = marked.split("\n", 4 * most if most else -1)
    if most:
        pieces[-1] = pieces[-1].replace("\n", "")
    if len(pieces) == 3 and not groups:  # The usual case: one match.
        start = len(pieces[0])
        return "".join(pieces), [(start, start + len(pieces[1]))], [[]]
    spans: list[Span] = []
    text, captured = [pieces[0]], []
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
