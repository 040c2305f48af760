"""A rule, ready to run: where it matches, and the text for each match."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from beadgrep_pg.replace.planning.table import TableRewriter
from beadgrep_pg.replace.rules import Rule
from beadgrep_pg.search.engine.find import find
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.engine.hits import Hit, verify
from beadgrep_pg.search.engine.matcher import Matcher, compile_match
from beadgrep_pg.search.engine.spanning import compile_spanning
from beadgrep_pg.search.engine.template import Template, template_for
from beadgrep_pg.search.engine.windows import SpanningFinder
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection


class Rewriter(Protocol):
    def candidates(self, scope: Scope) -> Iterable[Found]:
        """Files in scope, among which are all that the rule matches."""

    def hits(self, texts: Sequence[str]) -> list[list[Hit]]:
        """The matches in each text, whose lines all end in LF."""

    def new(self, old: str, groups: Sequence[str]) -> str:
        """What takes a hit's place."""


def rewriter(conn: Connection, rule: Rule) -> Rewriter:
    if rule.table:
        return TableRewriter(conn, rule)
    return (_SpanningRewriter if rule.match.spans_lines else _PatternRewriter)(conn, rule)


class _PatternRewriter:
    def __init__(self, conn: Connection, rule: Rule) -> None:
        self._conn = conn
        self._matcher = compile_match(conn, rule.match)
        self._template = _template(rule, self._matcher)

    def candidates(self, scope: Scope) -> Iterable[Found]:
        return find(self._conn, scope, self._matcher).files

    def hits(self, texts: Sequence[str]) -> list[list[Hit]]:
        return verify(self._conn, self._matcher, texts, self._template.groups)

    def new(self, old: str, groups: Sequence[str]) -> str:
        return self._template.fill(old, groups)


class _SpanningRewriter:
    def __init__(self, conn: Connection, rule: Rule) -> None:
        self._conn, self._match = conn, rule.match
        self._spanning = compile_spanning(conn, rule.match)
        self._template = _template(rule, self._spanning.lines)

    def candidates(self, scope: Scope) -> Iterable[Found]:
        spanning = compile_spanning(self._conn, self._match, scope)
        anywhere = replace(self._match, skip=None, only=None, term=False)
        return SpanningFinder(self._conn, scope, spanning, anywhere).find().files

    def hits(self, texts: Sequence[str]) -> list[list[Hit]]:
        return self._spanning.verify(self._conn, texts, self._template.groups)

    def new(self, old: str, groups: Sequence[str]) -> str:
        return self._template.fill(old, groups)


def _template(rule: Rule, matcher: Matcher) -> Template:
    return template_for(rule.replace, rule.match, matcher, preserve_case=rule.keeps_case())
