"""A compiled pattern. PostgreSQL compiles it and runs it; this only carries it about."""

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
    """The result of `compile_pattern`, which describes each field."""

    regex: str
    groups: int
    lazy_mixed: bool
    by_scan: str
    by_trigrams: str | None
    weak: bool | None
    by_pairs: str | None
    ascii_skeletons: list[str] | None
    folds: bool
    signs: str | None = None
    """Not from SQL: see `counted_pair`."""
    is_regex: bool = False
    """Not from SQL: the caller wrote the regex, so it may take any time over one line."""

    def marked(self, groups: Sequence[int] = ()) -> str:
        """SQL for the column `text` with each match, and its `groups`, between line breaks."""
        marks = "\n".join(["", r"\&", *(f"\\{group}" for group in groups), ""])
        if "\n" in self.regex:
            return f"replace_any(text, {literal(self.regex)}, {literal(marks)})"
        return f"regexp_replace(text, {literal(self.regex)}, {literal(marks)}, 'g')"


def compile_match(conn: Connection, match: Match, *, use_index: bool = True) -> Matcher:
    asked = vars(match) | {"pattern": list(match.patterns)}
    matcher = Matcher(*conn.execute(queries("search")["compile"], asked).fetchall()[0])
    matcher = matcher._replace(is_regex=match.regex)
    if use_index and not match.invert:
        return matcher._replace(signs=counted_pair(match))
    tests = (f"textregexeq(text, {literal(regex)})" for regex in matcher.regex.split("\n"))
    scan = matcher.by_scan if use_index else f"({' OR '.join(tests)})"
    by_scan = f"NOT ({scan})" if match.invert else scan
    return matcher._replace(by_scan=by_scan, by_trigrams=None, by_pairs=None)


def unmark(
    marked: str, groups: int = 0, most: int | None = None
) -> tuple[str, list[Span], list[list[str]]]:
    """From `Matcher.marked`: the line, its first `most` matches, and each one's groups."""
    pieces = marked.split("\n", 4 * most if most else -1)  # Every other match may be an empty one.
    if most:
        pieces[-1] = pieces[-1].replace("\n", "")
    if len(pieces) == 3 and not groups:
        start = len(pieces[0])
        return "".join(pieces), [(start, start + len(pieces[1]))], [[]]
    spans: list[Span] = []
    text, captured = [pieces[0]], []
    start = len(pieces[0])
    for index in range(1, len(pieces), groups + 2):
        match, after = pieces[index], pieces[index + groups + 1]
        # As in sed and ripgrep, an empty match that touches the one before is none.
        if match or not spans or text[-1]:
            spans.append((start, start + len(match)))
            captured.append(pieces[index + 1 : index + groups + 1])
        start += len(match) + len(after)
        text += (match, after)
    return "".join(text), spans, captured
