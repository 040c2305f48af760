"""What a plan does to a vault's links: those that it would break, and making them follow."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, Wording
from beadgrep_pg.prose.links import Link, as_json
from beadgrep_pg.prose.markdown import Markdown
from beadgrep_pg.prose.outline import Heading, is_markdown
from beadgrep_pg.replace.checks.rewording import is_rewording
from beadgrep_pg.replace.planning.edit import Edit, lf_text, spliced, with_lf
from beadgrep_pg.replace.planning.plan import Plan, drafts, encoded
from beadgrep_pg.search.documents.links import VisibleLinks
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.results.fetcher import Fetcher
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.sequence_diff import compare
from beadgrep_pg.sources.snapshot import Source
from beadgrep_pg.sources.text import decode
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries

_MAX_NAMED = 20
_NOT_IN_WIKI_LINK = re.compile(r"[\[\]|#^\s]+")
# Past this many items, aligning two lists takes too long to be worth it.
_MAX_ALIGNED = 5000


class _Shape(NamedTuple):
    """A Markdown text's own links, and the headings and anchors that links may lead to."""

    links: list[Link]
    outline: list[Heading]
    anchors: list[str]

    @classmethod
    def of(cls, data: bytes, *, spaced: bool = False) -> "_Shape":
        document = Markdown(lf_text(data), spaced=spaced)
        return cls(document.links, document.headings, document.anchors)

    @property
    def targets(self) -> list[str]:
        return [link.target for link in self.links]

    @property
    def titles(self) -> list[str]:
        return [title for _, _, title in self.outline]


class _Changed(NamedTuple):
    """A document whose links or headings the plan changes."""

    before: _Shape
    after: _Shape
    links: Mapping[int, int]
    """Each link's new number, by its old one."""
    headings: Mapping[int, int]
    """The same for its headings."""


class _Resolved(NamedTuple):
    """A link, and where it leads."""

    path: str
    number: int
    """Its index among the links of its file."""
    line: int
    target: str
    to_path: str | None
    broken: bool
    heading: int | None
    """The index of the heading that it leads to."""
    leads_inside: bool
    """False if it finds nothing in a narrowed token's scope. It then counts as broken."""

    @property
    def key(self) -> tuple[str, int]:
        return self.path, self.number


class _Harmed(NamedTuple):
    """A working link that the plan would break, or lead to another heading."""

    was: _Resolved
    now: _Resolved
    heading: int | None
    """The heading that it should follow, if that is all that it needs."""


def follow(conn: Connection, scope: Scope, source: Source, plan: Plan, fix: bool) -> list[str]:
    """Warnings of the links that the plan breaks. With `fix`, it first gains edits to mend them."""
    changed = dict(_changed(plan))
    harmed = list(_harmed(VisibleLinks(conn, scope), changed)) if changed else []
    if not harmed:
        return []
    part = scope.parts[0]
    if not fix:
        return _warnings(harmed, part.shown)
    by_path = defaultdict(list)
    for each in harmed:
        if each.heading is not None:
            by_path[each.now.path].append(each)
    planned = {change.path: change for change in plan.changes.listed}
    mended, matched = set[tuple[str, int]](), set(plan.paths)
    rows = conn.execute(queries("links")["files"], [part.vault.id, list(by_path)], prepare=False)
    for draft in drafts(Fetcher(conn, scope), source, [Found(*row) for row in rows]):
        path = draft.file.path
        data = plan.changes.read(planned[path])[1] if path in planned else draft.data
        text = (decode(data) or draft.decoded).editable
        own = changed[path].after.links if path in changed else Markdown(with_lf(text)).links
        edits = {
            each.now.number: _pointed(own[each.now.number], changed[each.now.to_path].after, index)
            for each in by_path[path]
            if each.now.to_path and (index := each.heading) is not None
        }
        edits = {n: edit for n, edit in edits.items() if not own[n].target.endswith(f"#{edit.new}")}
        if edits:
            new = encoded(path, draft.decoded, spliced(text, sorted(edits.values())), draft.data)
            plan.changes.add(path, True, draft.blob.title, draft.data, new)
            if path not in matched:
                plan.paths.append(path)
            mended |= {(path, number) for number in edits}
    # A file that was in the plan already has now been added twice. Keep its last version.
    latest = {change.path: change for change in plan.changes.listed}
    plan.changes.listed[:] = [latest[path] for path in sorted(latest)]
    left = [each._replace(heading=None) for each in harmed if each.now.key not in mended]
    return _warnings(left, part.shown)


def _changed(plan: Plan) -> Iterator[tuple[str, _Changed]]:
    for change in plan.changes.listed:
        if change.is_document and is_markdown(change.path):
            old_data, new_data = plan.changes.read(change)
            if is_rewording(old_data, new_data):
                continue
            old, new = _Shape.of(old_data), _Shape.of(new_data, spaced=True)
            if (old.targets, old.titles, old.anchors) != (new.targets, new.titles, new.anchors):
                moves = _aligned(old.targets, new.targets), _aligned(old.titles, new.titles)
                yield change.path, _Changed(old, new, *moves)


def _aligned(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each old item that is still there, perhaps reworded, its new index."""
    if len(old) == len(new) and sorted(old) != sorted(new):
        return {index: index for index in range(len(old))}
    moves: dict[int, int] = {}
    matcher = compare(old, new, autojunk=len(old) > _MAX_ALIGNED)
    for _, first, last, start, end in matcher.get_opcodes():
        if last - first == end - start:
            moves.update(zip(range(first, last), range(start, end), strict=True))
    return moves


def _harmed(visible: VisibleLinks, changed: Mapping[str, _Changed]) -> Iterator[_Harmed]:
    def resolved(shapes: Mapping[str, _Shape]) -> Iterator[_Resolved]:
        texts = {
            path: {
                "links": as_json(shape.links),
                "anchors": "\n".join(shape.anchors),
                "outline": json.dumps(shape.outline),
            }
            for path, shape in shapes.items()
        }
        return map(_Resolved._make, visible.select("around_changes", texts))

    # Resolve against a fresh parse of the old text too. Headings are compared by their indexes, and
    # an outline that another release stored may count them differently.
    before = resolved({path: each.before for path, each in changed.items()})
    if not (working := [link for link in before if not link.broken]):
        return
    drafted = {path: each.after for path, each in changed.items()}
    after = {link.key: link for link in resolved(drafted)}
    for was in working:
        number = changed[was.path].links.get(was.number, -1) if was.path in changed else was.number
        if not (now := after.get((was.path, number))):
            continue
        heading = None
        if was.heading is not None and was.to_path in changed and now.to_path == was.to_path:
            heading = changed[str(was.to_path)].headings.get(was.heading)
        # A link that is left as it was may come to mean another heading of the same name.
        is_misled = heading not in (None, now.heading) and now.heading is not None
        if now.broken or (is_misled and now.target == was.target):
            yield _Harmed(was, now, heading if "#" in now.target else None)


def _pointed(link: Link, target: _Shape, heading: int) -> Edit:
    """The edit that points a link's fragment at that heading of `target`."""
    end = link.start + len(link.target)
    if link.is_wiki:
        name = _NOT_IN_WIKI_LINK.sub(" ", target.titles[heading]).strip()
        return Edit(link.start + link.target.rindex("#") + 1, end, name)
    name, fragment = target.anchors[heading], link.target.partition("#")[2]
    return Edit(end - len(fragment), end, quote(name) if "%" in fragment else name)


def _warnings(harmed: Sequence[_Harmed], shown: Callable[[str], str]) -> list[str]:
    found: list[str] = [
        Notice(
            NoticeCode.BROKEN_LINK,
            "The link {target} in {path}, line {line}, would {harm}: {remedy}",
            target=repr(link.was.target),
            path=shown(link.was.path),
            line=link.was.line,
            harm=_harm(link.now),
            remedy=_remedy(link),
        )
        for link in harmed[:_MAX_NAMED]
    ]
    if len(harmed) > _MAX_NAMED:
        count = len(harmed) - _MAX_NAMED
        found.append(Notice(NoticeCode.BROKEN_LINK, "{count} more links would break.", count=count))
    return found


def _harm(link: _Resolved) -> str:
    if not link.leads_inside:
        return "lead to nothing in the token's scope"
    return "break" if link.broken else "lead to another heading"


def _remedy(link: _Harmed) -> str:
    if link.heading is not None:
        return Wording("add {option:fix_anchors} to make it follow.")
    if link.now.target != link.was.target:
        return Wording("its target changes; {option:skip=urls} leaves targets alone.")
    return "mend it by hand."
