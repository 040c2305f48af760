"""Searching the lines that commits added and removed."""

import base64
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from beadgrep_pg.errors import invalid, require_text
from beadgrep_pg.events import Change, End, Event
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, joined
from beadgrep_pg.options import dates
from beadgrep_pg.options.query import Query
from beadgrep_pg.replies import Changed, Cut, History, LoggedChanges, Remarks
from beadgrep_pg.search.engine import confinement
from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.engine.matcher import compile_match, unmark
from beadgrep_pg.search.results import advice
from beadgrep_pg.search.results.cursor import Cursor
from beadgrep_pg.search.results.reply import LIMITS, LINES_CUT, MORE_PAGES, cut, json_chars, snippet
from beadgrep_pg.search.scope.bead_places import with_bead
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import integers, literal, queries
from beadgrep_pg.uri import make_uri

_AT_ONCE = 5000
_NAMED = 10
_ONLY_DOCUMENTS = Notice(
    NoticeCode.ONLY_DOCUMENTS_SEARCHED,
    "Only documents were searched: {option:include_text_files} adds the rest.",
)
_MOVES = Notice(
    NoticeCode.MOVES_ARE_NO_CHANGES,
    "A move is no change: a line is found under the path where it was written.",
)


class _Branch(NamedTuple):
    """One vault's parts, as SQL about a changed line `f`."""

    vault: int
    name: str
    scope: str
    rank: str


class _Commit(NamedTuple):
    branch: int
    number: int
    changes: int
    commit: str
    author: str
    authored: int
    subject: str


class _Position(NamedTuple):
    """The last change that has been returned."""

    branch: int = -1
    number: int = 0
    place: int = 0


class HistorySearch:
    def __init__(
        self,
        conn: Connection,
        scope: Scope,
        query: Query,
        tips: Mapping[int, str],
        submodules: Mapping[int, Sequence[str]],
    ) -> None:
        """`tips` has, by vault, the commit at which to begin if that is not the last, and
        `submodules` those of the commit at which it begins."""
        self._conn, self._query, self._tips, self._submodules = conn, query, tips, submodules
        self._scope = scope = with_bead(conn, scope)
        self._sql = queries("history")
        self._matcher = compile_match(conn, query, use_index=query.use_index)
        self._branches = _branches(scope)
        self._digest = Cursor.digest(query)
        self._after = self._decoded(query.cursor) if query.cursor else _Position()
        self._total_commits = self._total_changes = 0

    def events(self, limit: int | None) -> Iterator[Event]:
        for some in _chunks(self._commits(limit)):
            yield from (change for _, change in self._changes(some, None))
        totals = {"total_docs": self._total_commits, "total_matches": self._total_changes}
        end: End = {"type": "end", **totals, **self._remarks()}  # type: ignore[typeddict-item]
        yield end

    def reply(self) -> History:
        query = self._query
        # The cursor's own commit may have nothing left, and one more shows that there is more.
        listed, said = self._commits(query.limit + 2), self._remarks()
        room = math.inf
        if query.max_chars:
            room = query.max_chars - json_chars(said) - json_chars(query.as_given) - 900
        page = _Page(query.limit, room)
        changes = (c for some in _chunks(listed) for c in self._changes(some, _AT_ONCE + 1))
        last = None
        for position, change in changes:
            if not page.takes(change):
                break
            last = position
        rest: Cut = {"truncated": False}
        if page.reasons:
            rest = cut(page.reasons, query.limit, LINES_CUT)
        if last and page.reasons != {"snippet_byte_limit"} and page.reasons:
            rest["hint"] = MORE_PAGES
            rest["next_cursor"] = self._encoded(last, page.commits[-1]["commit"])
        return {
            "pattern": query.as_given,
            "total_commits": self._total_commits,
            "returned_commits": len(page.commits),
            "total_changes": self._total_changes,
            "returned_changes": page.changes,
            **said,
            **rest,
            "commits": page.commits,
        }

    def _commits(self, limit: int | None) -> list[_Commit]:
        if not self._branches:
            return []
        found = " UNION ALL ".join(
            self._sql["found"].format(
                order=order,
                test=self._indexed_test(branch),
                period=self._period(branch),
                **branch._asdict(),
            )
            for order, branch in enumerate(self._branches)
        )
        position = f"(vault_order, -number) >= ({self._after.branch}, {-self._after.number})"
        statement = self._sql["page"].format(found=found, position=position, limit=limit or "ALL")
        rows = run(self._conn, statement)
        self._total_commits, self._total_changes = rows[0][:2]
        return [_Commit(*row[2:]) for row in rows if row[2] is not None]

    def _indexed_test(self, branch: _Branch) -> str:
        if not confinement.is_needed(self._scope, self._matcher):
            return self._matcher.by_trigrams or self._matcher.by_scan
        by_trigrams = confinement.filters_only(self._conn, self._matcher).by_trigrams
        return f"{by_trigrams or 'true'} AND {self._exact_test(branch)}"

    def _exact_test(self, branch: _Branch) -> str:
        if confinement.is_needed(self._scope, self._matcher):
            return confinement.guarded(
                f"f.vault = {branch.vault} AND {branch.scope}", self._matcher
            )
        return self._matcher.by_scan

    def _period(self, branch: _Branch) -> str:
        query, tests = self._query, ["true"]
        if query.since:
            tests.append(f"committed >= {dates.seconds('since', query.since, last=False)}")
        if query.until:
            tests.append(f"committed <= {dates.seconds('until', query.until, last=True)}")
        if tip := self._tips.get(branch.vault):
            if not (number := self._number(branch, tip)):
                cause = f"{tip[:12]} is not among the first parents of {branch.name}'s branch."
                raise invalid(cause, "Name the commit that merged it, or a date.")
            tests.append(f"c.number <= {number}")
        return " AND ".join(tests)

    def _number(self, branch: _Branch, commit: str) -> int:
        found = self._conn.execute(self._sql["number"], [branch.vault, commit]).fetchone()
        return found[0] if found else 0

    def _changes(
        self, commits: Sequence[_Commit], limit: int | None
    ) -> Iterator[tuple[_Position, Change]]:
        """`commits` are of one branch."""
        order, after, by_number = commits[0].branch, self._after, {c.number: c for c in commits}
        is_begun = order == after.branch
        statement = self._sql["changes"].format(
            numbers=integers(by_number),
            position=f"(f.number < {after.number} OR f.place > {after.place})"
            if is_begun
            else True,
            test=self._exact_test(self._branches[order]),
            text="text" if self._query.invert else self._matcher.marked(),
            limit=limit or "ALL",
            **self._branches[order]._asdict(),
        )
        for number, place, rank, path, is_document, line, is_added, marked in run(
            self._conn, statement
        ):
            part, commit = self._scope.parts[rank], by_number[number]
            text, spans, _ = unmark(marked)
            yield (
                _Position(order, number, place),
                {
                    "type": "change",
                    "commit": commit.commit,
                    "author": commit.author,
                    "date": dates.written(commit.authored),
                    "subject": commit.subject,
                    "path": part.shown(path),
                    "uri": make_uri(part.vault.name, path, is_document),
                    "line": line,
                    "change": "added" if is_added else "removed",
                    "text": text,
                    "spans": spans,
                    "named": part.named,
                },
            )

    def _remarks(self) -> Remarks:
        skipped: list[str] = [
            Notice(
                NoticeCode.NOT_SEARCHED,
                "Not searched in some commits: {path} ({reason}).",
                path=self._scope.parts[rank].shown(path),
                problem=problem,
                reason=Problem(problem).text,
            )
            for branch in self._branches
            for rank, path, problem in run(
                self._conn,
                self._sql["skipped"].format(
                    binary=literal(Problem.BINARY.value), **branch._asdict()
                ),
            )
        ]
        if len(skipped) > _NAMED:
            skipped[_NAMED:] = [advice.more_not_searched(len(skipped) - _NAMED)]
        skipped += advice.submodules(self._conn, self._scope, self._submodules)
        remarks: Remarks = {}
        if warnings := [*self._scope.warnings, *skipped]:
            remarks["warnings"] = warnings
        scope, hints = self._scope, []
        if scope.wanted != "true":
            hints.append(_ONLY_DOCUMENTS)
        if any(scope.condition(part) != "true" for part in scope.parts):
            hints.append(_MOVES)
        if hints and not self._total_commits:
            remarks["hint"] = joined(hints)
        return remarks

    def _encoded(self, position: _Position, commit: str) -> str:
        listed = [self._digest, self._branches[position.branch].name, commit, position.place]
        return base64.urlsafe_b64encode(json.dumps(listed).encode()).decode().rstrip("=")

    def _decoded(self, cursor: str) -> _Position:
        try:
            digest, name, commit, place = json.loads(base64.urlsafe_b64decode(cursor + "=="))
            order = [branch.name for branch in self._branches].index(name)
            number = self._number(self._branches[order], require_text("cursor", str(commit)))
            if digest == self._digest and number:
                return _Position(order, number, int(place))
        except (ValueError, TypeError, OverflowError, RecursionError):
            pass
        raise invalid(
            "The cursor is not one of this search, or its commit has left the branch.",
            "Pass a reply's next_cursor unchanged, with the same pattern and scope.",
        )


class _Page:
    """As many changes as a reply may hold."""

    def __init__(self, limit: int, room: float) -> None:
        self.commits: list[LoggedChanges] = []
        self.changes = self._bytes = 0
        self.reasons: set[str] = set()
        self._limit, self._room, self._last = limit, room, ("", "")
        self._snippet = int(min(LIMITS["snippet_bytes"], max(room / 14, 40)))

    def takes(self, change: Change) -> bool:
        start = change["spans"][0][0] if change["spans"] else 0
        _, text, size = snippet(change["text"], start, self._snippet)
        shown: Changed = {
            "path": change["path"],
            "uri": change["uri"],
            "line": change["line"],
            "change": change["change"],
            "text": text,
        }
        commit: LoggedChanges = {
            "commit": change["commit"],
            "author": change["author"],
            "date": change["date"],
            "subject": change["subject"],
            "changes": [shown],
        }
        key = change["commit"], change["uri"].split("/")[2]
        if self._room < math.inf:
            self._room -= json_chars(shown if key == self._last else commit)
        over = {
            "resource_limit": key != self._last and len(self.commits) == self._limit,
            "total_match_limit": self.changes == _AT_ONCE,
            "total_snippet_byte_limit": self._bytes + size > LIMITS["total_snippet_bytes"],
            "character_limit": self._room < 0 and self.changes > 0,
        }
        if any(over.values()):
            self.reasons.update(reason for reason, is_over in over.items() if is_over)
            return False
        if len(text) < len(change["text"]):
            self.reasons.add("snippet_byte_limit")
        if key == self._last:
            self.commits[-1]["changes"].append(shown)
        else:
            self.commits.append(commit)
        self._last, self._bytes, self.changes = key, self._bytes + size, self.changes + 1
        return True


def _branches(scope: Scope) -> list[_Branch]:
    tests: dict[tuple[int, str], dict[int, str]] = {}
    for rank, part in enumerate(scope.parts):
        wanted = "" if scope.wants(rank, False) else " AND f.is_document"
        tests.setdefault((part.vault.id, part.vault.name), {})[rank] = (
            scope.condition(part) + wanted
        )
    return [
        _Branch(
            *vault,
            f"({' OR '.join(f'({test})' for test in own.values())})",
            f"CASE {' '.join(f'WHEN {test} THEN {rank}' for rank, test in own.items())} END",
        )
        for vault, own in tests.items()
    ]


def _chunks(commits: Sequence[_Commit]) -> Iterator[list[_Commit]]:
    """Runs of one branch's commits, with few enough changes to fetch at once."""
    for _, alike in groupby(commits, lambda commit: commit.branch):
        some, changes = [], 0
        for commit in alike:
            some.append(commit)
            if (changes := changes + commit.changes) >= _AT_ONCE:
                yield some
                some, changes = [], 0
        if some:
            yield some
