"""A rule, ready to run: where it matches, and the text for each match."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.replace.rules import Rule
from beadgrep_pg.replace.table import TableRewriter
from beadgrep_pg.replace.template import Template
from beadgrep_pg.search.hits import Hit, verify
from beadgrep_pg.search.matcher import LAZY_MIXED, Matcher, compile_match
from beadgrep_pg.store.database import Connection


class Rewriter(Protocol):
    def matchers(self) -> Iterator[Matcher]:
        """Between them, they find every file that the rule matches."""

    def hits(self, texts: Sequence[str]) -> list[list[Hit]]:
        """The matches in each text, whose lines all end in LF."""

    def new(self, old: str, groups: Sequence[str]) -> str:
        """What takes a hit's place."""


def rewriter(conn: Connection, rule: Rule) -> Rewriter:
    return (TableRewriter if rule.table else _PatternRewriter)(conn, rule)


class _PatternRewriter:
    def __init__(self, conn: Connection, rule: Rule) -> None:
        self._conn = conn
        self._matcher = compile_match(conn, rule.match)
        if self._matcher.lazy_mixed:
            raise BeadGrepError("invalid_regex", *LAZY_MIXED)
        groups = self._matcher.groups if rule.match.regex and not rule.match.whole_url else None
        self._template = Template(rule.replace, groups, rule.preserve_case)

    def matchers(self) -> Iterator[Matcher]:
        yield self._matcher

    def hits(self, texts: Sequence[str]) -> list[list[Hit]]:
        return verify(self._conn, self._matcher, texts, self._template.groups)

    def new(self, old: str, groups: Sequence[str]) -> str:
        return self._template.fill(old, groups)
