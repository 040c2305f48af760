"""A rule: what to find, and what to put there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Protocol

from beadgrep_pg.errors import BeadGrepError, require_text
from beadgrep_pg.replace.template import Template
from beadgrep_pg.search.matcher import Matcher, compile_query, unmark
from beadgrep_pg.search.query import Query, words
from beadgrep_pg.store.database import Connection

MAX_REPLACEMENT_BYTES = 65536

Edits = dict[int, dict[tuple[int, int], str]]
"""In one text, by line and then by span, the new text."""


@dataclass(frozen=True)
class Rule:
    query: Query
    """Only the fields that say what matches are read."""
    replace: str = ""
    preserve_case: bool = False
    table: tuple[tuple[str, str], ...] = ()
    """Literal old and new texts. With these, `query.pattern` is only the table's name."""

    def __post_init__(self) -> None:
        if len(require_text("replacement", self.replace).encode()) > MAX_REPLACEMENT_BYTES:
            raise BeadGrepError(
                "invalid_argument",
                f"The replacement is over {MAX_REPLACEMENT_BYTES} bytes.",
                "Shorten it.",
            )

    @property
    def label(self) -> str:
        old = " | ".join(self.query.patterns)
        return f"{old} ({len(self.table)} rows)" if self.table else f"{old} → {self.replace}"

    def described(self) -> dict[str, Any]:
        """As the journal keeps it."""
        given = asdict(self.query) | {
            "preserve_case": self.preserve_case,
            "skip": sorted(words(self.query.skip)),
        }
        flags = (
            "regex",
            "case_sensitive",
            "smart_case",
            "word",
            "whole_url",
            "skip",
            "preserve_case",
        )
        patterns = self.query.patterns
        what: dict[str, Any] = {
            "pattern": patterns[0] if len(patterns) == 1 else list(patterns),
            "replace": self.replace,
        }
        if self.table:
            what = {"table": patterns[0], "rows": list(map(list, self.table))}
        return what | {flag: given[flag] for flag in flags if given[flag]}


class Rewriter(Protocol):
    def matchers(self) -> Iterator[Matcher]:
        """Between them, they find every file that the rule matches."""

    def edits(self, texts: Sequence[str]) -> list[Edits]:
        """The matches in each text, whose lines all end in LF."""


def rewriter(conn: Connection, rule: Rule) -> Rewriter:
    if rule.table:
        from beadgrep_pg.replace.table import TableRewriter

        return TableRewriter(conn, rule)
    return _PatternRewriter(conn, rule)


class _PatternRewriter:
    def __init__(self, conn: Connection, rule: Rule) -> None:
        self._conn = conn
        self._matcher = compile_query(conn, replace(rule.query, invert=False))
        if self._matcher.lazy_mixed:
            raise BeadGrepError(
                "invalid_regex",
                "The pattern mixes a lazy quantifier with greedy ones or with alternation, and "
                "PostgreSQL would make all of it lazy or all of it greedy.",
                'Say what the lazy part may hold instead: "[^"]*" for ".*?".',
            )
        is_regex = rule.query.regex and not rule.query.whole_url
        self._template = Template(
            rule.replace, self._matcher.groups if is_regex else None, rule.preserve_case
        )

    def matchers(self) -> Iterator[Matcher]:
        yield self._matcher

    def edits(self, texts: Sequence[str]) -> list[Edits]:
        groups = self._template.groups
        statement = (
            f"SELECT t.n::int - 1, l.line::int, {self._matcher.marked(groups)}"
            " FROM unnest($1::text[]) WITH ORDINALITY t (body, n),"
            r" string_to_table(body, E'\n') WITH ORDINALITY l (text, line)"
            f" WHERE {self._matcher.by_scan}"
        )
        edits: list[Edits] = [defaultdict(dict) for _ in texts]
        counts = [text.count("\n") for text in texts]
        for index, line, marked in raw(self._conn, statement, texts):
            if line <= counts[index]:  # What follows the last LF is no line.
                text, spans, captured = unmark(marked, len(groups))
                for span, values in zip(spans, captured, strict=True):
                    edits[index][line][span] = self._template.fill(text[span[0] : span[1]], values)
        return edits


def raw(conn: Connection, statement: str, texts: Sequence[str]) -> list[Any]:
    """Run a statement that may hold a user's `%`, with `texts` as `$1`."""
    from psycopg import RawCursor

    return RawCursor(conn).execute(statement, [list(texts)], prepare=False, binary=True).fetchall()
