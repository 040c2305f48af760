"""Searching the lines that commits added and removed."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from beadgrep_pg.events import Change, End, Event
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, joined
from beadgrep_pg.options import dates
from beadgrep_pg.options.query import Query
from beadgrep_pg.replies import Changed, History, LoggedChanges, Place, Remarks
from beadgrep_pg.search.engine import confinement
from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.engine.matcher import compile_match
from beadgrep_pg.search.engine.spanning import compile_spanning
from beadgrep_pg.search.history.changed_phrases import ChangedPhrases
from beadgrep_pg.search.results import advice, cursor, phrase_hint
from beadgrep_pg.search.results.budget import (
    LIMITS,
    SNIPPETS_PER_REPLY,
    Budget,
    json_chars,
    snippet,
)
from beadgrep_pg.search.scope.bead_places import Places, with_bead
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.sources.problems import Problem
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import integers, literal, queries
from beadgrep_pg.uri import make_uri

_AT_ONCE = 5000
_FIXED_FIELDS_CHARS = 900
_MAX_SPANS = 100
_MIN_SNIPPET_BYTES = 40
_ONLY_DOCUMENTS = Notice(
    NoticeCode.ONLY_DOCUMENTS_SEARCHED,
    "Only documents were searched: {option:include_text_files} adds the rest.",
)
_MOVES = Notice(
    NoticeCode.MOVES_ARE_NO_CHANGES,
    "A move is no change: a line is found under the path where it was written.",
)


class _Branch(NamedTuple):
    """The parts of one vault."""

    vault: int
    name: str
    scope: str
    """SQL for whether the changed line `f` is in one of them."""
    part_index: str
    """SQL for the index of the part that it is in."""


class _Commit(NamedTuple):
    """A commit with matching changes."""

    branch: int
    """The index of its `_Branch`."""
    ordering_time: int
    number: int
    changes: int
    """How many of its changed lines match."""
    commit: str
    author: str
    authored: int
    """In seconds since 1970."""
    subject: str


class _CommitFindings(NamedTuple):
    """As `Findings` is for files: the totals of the whole scope, and one page's commits."""

    total_commits: int = 0
    total_changes: int = 0
    commits: Sequence[_Commit] = ()


class _Position(NamedTuple):
    """The last change that has been returned."""

    branch: int = -1
    ordering_time: int = 0
    number: int = 0
    place: int = 0
    """The change's position among those of its commit."""


class HistorySearch:
    def __init__(
        self,
        conn: Connection,
        scope: Scope,
        query: Query,
        later: Mapping[int, Sequence[str]],
        submodules: Mapping[int, Sequence[str]],
    ) -> None:
        """By vault, `later` has the commits that do not lead to the one that `at` names, and
        `submodules` those of the commit at which the search begins."""
        self._conn, self._query, self._later, self._submodules = conn, query, later, submodules
        self._scope = scope = with_bead(conn, scope)
        self._sql = queries("history")
        self._branches = _branches(scope)
        self._phrases: dict[int, ChangedPhrases] = {}
        """By vault, if the search is for a phrase."""
        if query.phrase:
            spanning = compile_spanning(conn, query, scope, use_index=query.use_index)
            self._matcher = spanning.lines
            for vault, _, in_scope, _ in self._branches:
                self._phrases[vault] = ChangedPhrases(conn, query, spanning, vault, in_scope)
        else:
            self._matcher = compile_match(conn, query, use_index=query.use_index)
        bookmarks = cursor.decode(query)
        self._after = self._position_of(bookmarks[0]) if bookmarks else _Position()

    def events(self, limit: int | None) -> Iterator[Event]:
        findings = self._find(limit)
        for commits in _chunks(findings.commits):
            yield from (change for _, _, change in self._changes(commits, None))
        totals = {"total_docs": findings.total_commits, "total_matches": findings.total_changes}
        end: End = {"type": "end", **totals, **self._remarks(findings)}  # type: ignore[typeddict-item]
        yield end

    def reply(self) -> History:
        query = self._query
        # The cursor's own commit may have nothing left, and one more shows that there is more.
        findings = self._find(query.limit + 2)
        remarks = self._remarks(findings)
        overhead = json_chars(remarks) + json_chars(query.as_given) + _FIXED_FIELDS_CHARS
        budget = Budget(query.max_chars, overhead)
        page = _CommitPage(query.limit, budget)
        changes = (
            placed
            for commits in _chunks(findings.commits)
            for placed in self._changes(commits, LIMITS["total_matches"] + 1)
        )
        last, places = _Position(), Places(self._conn, self._scope)
        for position, file, change in changes:
            vault = self._branches[position.branch].name
            if not page.add(change, vault, *places.of([file])):
                break
            last = position

        def next_cursor() -> str:
            vault, commit = self._branches[last.branch].name, page.commits[-1]["commit"]
            return cursor.encode(query, [cursor.Bookmark(vault, commit, last.place)])

        return {
            "pattern": query.as_given,
            "total_commits": findings.total_commits,
            "returned_commits": len(page.commits),
            "total_changes": findings.total_changes,
            "returned_changes": budget.matches,
            **remarks,
            **budget.truncation(query.limit, next_cursor),
            "commits": page.commits,
        }

    def _find(self, limit: int | None) -> _CommitFindings:
        if not self._branches:
            return _CommitFindings()
        found = " UNION ALL ".join(
            self._sql["found"].format(
                order=order,
                test=self._indexed_test(branch),
                period=self._period(branch),
                **branch._asdict(),
            )
            for order, branch in enumerate(self._branches)
        )
        order, time, number, _ = self._after
        position = f"(vault_order, -ordering_time, -number) >= ({order}, {-time}, {-number})"
        statement = self._sql["page"].format(found=found, position=position, limit=limit or "ALL")
        rows = run(self._conn, statement)
        # Each row has the two totals and then a commit. With no commit, there is one row of nulls.
        total_commits, total_changes = rows[0][:2]
        commits = tuple(_Commit(*row[2:]) for row in rows if row[2] is not None)
        return _CommitFindings(total_commits, total_changes, commits)

    def _indexed_test(self, branch: _Branch) -> str:
        if self._phrases:
            return self._exact_test(branch)
        if not confinement.is_needed(self._scope, self._matcher):
            return self._matcher.by_trigrams or self._matcher.by_scan
        by_trigrams = confinement.filters_only(self._conn, self._matcher).by_trigrams
        return f"{by_trigrams or 'true'} AND {self._exact_test(branch)}"

    def _exact_test(self, branch: _Branch) -> str:
        if self._phrases:
            return self._phrases[branch.vault].test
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
        if later := self._later.get(branch.vault):
            tests.append(f"c.commit <> ALL('{{{','.join(later)}}}')")
        return " AND ".join(tests)

    def _changes(
        self, commits: Sequence[_Commit], limit: int | None
    ) -> Iterator[tuple[_Position, Found, Change]]:
        """`commits` are of one branch."""
        order, after, by_number = commits[0].branch, self._after, {c.number: c for c in commits}
        is_cursors_branch = order == after.branch
        statement = self._sql["changes"].format(
            numbers=integers(by_number),
            position=f"(f.number <> {after.number} OR f.place > {after.place})"
            if is_cursors_branch
            else True,
            test=self._exact_test(self._branches[order]),
            text="text" if self._query.invert or self._phrases else self._matcher.marked(),
            limit=limit or "ALL",
            **self._branches[order]._asdict(),
        )
        for number, place, part_index, path, is_document, line, is_added, marked in run(
            self._conn, statement
        ):
            part, commit = self._scope.parts[part_index], by_number[number]
            # A removed line is in the version before the commit.
            version = commit.commit if is_added else f"{commit.commit}^"
            if self._phrases:
                text, spans = marked, self._phrases[part.vault.id].spans[number, place]
            else:
                text, spans, _ = self._matcher.unmarked(marked)
            yield (
                _Position(order, commit.ordering_time, number, place),
                Found(part_index, path, 0, is_document),  # History has lines, and no blobs.
                {
                    "type": "change",
                    "commit": commit.commit,
                    "author": commit.author,
                    "date": dates.written(commit.authored),
                    "subject": commit.subject,
                    "path": part.shown(path),
                    "uri": make_uri(part.vault.name, path, is_document, version),
                    "line": line,
                    "change": "added" if is_added else "removed",
                    "text": text,
                    "spans": spans,
                    "named": part.named,
                },
            )

    def _remarks(self, findings: _CommitFindings) -> Remarks:
        files = [
            advice.UnsearchedFile(*row)
            for branch in self._branches
            for row in run(
                self._conn,
                self._sql["skipped"].format(
                    binary=literal(Problem.BINARY.value), **branch._asdict()
                ),
            )
        ]
        skipped = advice.not_searched(self._scope, files, len(files), " in some commits")
        skipped += advice.submodules(self._conn, self._scope, self._submodules)
        remarks: Remarks = {}
        if warnings := [*self._scope.warnings, *skipped]:
            remarks["warnings"] = warnings
        scope, hints = self._scope, []
        if phrase_hint.as_phrase(self._query):
            hints.append(phrase_hint.UNCOUNTED)
        if scope.wanted != "true":
            hints.append(_ONLY_DOCUMENTS)
        if any(scope.condition(part) != "true" for part in scope.parts):
            hints.append(_MOVES)
        if hints and not findings.total_commits:
            remarks["hint"] = joined(hints)
        return remarks

    def _position_of(self, bookmark: cursor.Bookmark) -> _Position:
        for index, branch in enumerate(self._branches):
            if branch.name == bookmark.part:
                asked = [branch.vault, bookmark.item]
                for time, number in self._conn.execute(self._sql["position"], asked):
                    return _Position(index, time, number, bookmark.position)
        raise cursor.refusal(
            "The cursor is not one of this search, or its commit has left the branch."
        )


class _CommitPage:
    """The changes that fit in one reply, grouped by commit."""

    def __init__(self, limit: int, budget: Budget) -> None:
        self.commits: list[LoggedChanges] = []
        self._limit, self._budget = limit, budget
        self._last_commit = ("", "")
        share = max(budget.characters / SNIPPETS_PER_REPLY, _MIN_SNIPPET_BYTES)
        self._snippet = int(min(LIMITS["snippet_bytes"], share))

    def add(self, change: Change, vault: str, bead: Place | None) -> bool:
        """Returns whether the change fitted."""
        start = change["spans"][0][0] if change["spans"] else 0
        offset, text, size = snippet(change["text"], start, self._snippet)
        shown: Changed = {
            "vault": vault,
            "path": change["path"],
            "uri": change["uri"],
            "line": change["line"],
            "change": change["change"],
            "text": text,
            "spans": [
                [start - offset, min(end - offset, len(text))]
                for start, end in change["spans"][:_MAX_SPANS]
                if start - offset <= len(text)
            ],
        }
        if bead:
            shown["bead"] = bead
        commit: LoggedChanges = {
            "commit": change["commit"],
            "author": change["author"],
            "date": change["date"],
            "subject": change["subject"],
            "changes": [shown],
        }
        # Two vaults can have the same commit.
        vault_and_commit = vault, change["commit"]
        is_new_commit = vault_and_commit != self._last_commit
        self._budget.charge(commit if is_new_commit else shown)
        if not self._budget.admit(
            size,
            is_shortened=len(text) < len(change["text"]),
            resource_limit=is_new_commit and len(self.commits) == self._limit,
        ):
            return False
        if is_new_commit:
            self.commits.append(commit)
        else:
            self.commits[-1]["changes"].append(shown)
        self._last_commit = vault_and_commit
        return True


def _branches(scope: Scope) -> list[_Branch]:
    by_vault: dict[tuple[int, str], dict[int, str]] = {}
    for part_index, part in enumerate(scope.parts):
        test = scope.condition(part)
        if (wanted := scope.wanted_text_files(part)) != "true":
            test += f" AND (f.is_document OR {wanted})"
        by_vault.setdefault((part.vault.id, part.vault.name), {})[part_index] = test
    branches = []
    for (vault, name), tests in by_vault.items():
        in_any_part = " OR ".join(f"({test})" for test in tests.values())
        cases = " ".join(f"WHEN {test} THEN {part_index}" for part_index, test in tests.items())
        branches.append(_Branch(vault, name, f"({in_any_part})", f"CASE {cases} END"))
    return branches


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
