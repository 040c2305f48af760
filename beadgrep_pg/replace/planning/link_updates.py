"""What a plan does to a vault's links: making them follow, and naming those that would break.

SQL says where each link leads before the plan and after it. A link that would lead elsewhere gets
a new target, and SQL is asked again, until every link is right or has no target left to try.
"""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from beadgrep_pg import deadline
from beadgrep_pg.prose.dialects import Flavour, sites_from_json
from beadgrep_pg.prose.links import WrittenLink, read_target
from beadgrep_pg.replace.checks.rewording import is_rewording
from beadgrep_pg.replace.planning import link_targets, navigation
from beadgrep_pg.replace.planning.document_shapes import Reshaped, Shape
from beadgrep_pg.replace.planning.edit import Edit, lf_text
from beadgrep_pg.replace.planning.including_pages import IncludingPages
from beadgrep_pg.replace.planning.link_hits import Mend, add_mends
from beadgrep_pg.replace.planning.link_targets import LinkingPage
from beadgrep_pg.replace.planning.moves import Moves
from beadgrep_pg.replace.planning.plan import Draft, Plan, drafts
from beadgrep_pg.replies import BrokenLink
from beadgrep_pg.search.documents.links import VisibleLinks
from beadgrep_pg.search.results.fetcher import Fetcher
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.sources.snapshot import Source
from beadgrep_pg.store.connection import Connection

_Key = tuple[str, int]
"""A link: the path that its document has today, and its number there."""


class _Resolved(NamedTuple):
    """A row of `followed_links`, which explains the fields."""

    path: str
    number: int
    line: int
    target: str
    to_path: str | None
    document: str | None
    base: str
    is_found: bool
    is_broken: bool
    heading: int | None
    is_exempt: bool
    is_unseen: bool
    leads_inside: bool
    """False if it finds nothing in a narrowed token's scope. It then counts as broken."""


@dataclass
class _Harmed:
    """A link that the plan would break, or lead somewhere else."""

    was: _Resolved
    now: _Resolved
    """Where it would lead if it were not mended."""
    target: str | None = None
    """The last target that was tried."""
    paths_to_try: Iterator[str] | None = None
    has_tried_anchor: bool = False
    is_mended: bool = False


@dataclass
class LinkFollower:
    conn: Connection
    scope: Scope
    source: Source
    plan: Plan
    visible: VisibleLinks
    moves: Moves
    follows_headings: bool
    _shapes: dict[str, Reshaped] = field(default_factory=dict)
    """The documents that have been parsed, by the paths that they have today."""

    def __post_init__(self) -> None:
        self._sites = sites_from_json(self.scope.parts[0].vault.sites)
        self._new_sites = self.moves.sites(self._sites)
        self._planned = {change.path: change for change in self.plan.changes.listed}
        self._including = IncludingPages(self.conn, self.scope, self._sites, self.visible)

    def follow(self, unwanted: Collection[str] | None) -> None:
        """Adds the mended links to the plan, and tells it of those that would break."""
        self._parse_changed()
        if not (self._shapes or self.moves.files):
            return
        # The old texts are parsed afresh too. Headings are compared by their indexes, and an
        # outline that another release stored may count them differently.
        documents = {path: each.before.as_draft() for path, each in self._shapes.items()}
        before = {(was.path, was.number): was for was in self._resolved({"documents": documents})}
        harmed = self._harmed(was for was in before.values() if was.is_found)
        self._mend(list(harmed.values()))
        mends: dict[str, list[Mend]] = defaultdict(list)
        for (path, number), each in harmed.items():
            if each.is_mended and each.target:
                mends[path].append(self._mend_of(path, number, each.target))
        for (path, number), target in self._rebased(before):
            mends[path].append(self._mend_of(path, number, target))
        for path, mend in self._include_mends():
            mends[path].append(mend)
        mends |= self._navigation_mends()
        left_out = add_mends(self.plan, self.scope, self._read(mends), mends, unwanted)
        self.plan.broken_links = [
            _broken_link(each, is_left_out=key in left_out)
            for key, each in harmed.items()
            if (key in left_out or not each.is_mended)
            and not (each.was.is_broken or each.was.is_unseen)
        ]

    # Reading documents

    def _parse_changed(self) -> None:
        for path, change in self._planned.items():
            deadline.check()
            if not (change.is_document and self._sites.flavour_of(path)):
                continue
            old, new = self.plan.changes.read(change)
            if not is_rewording(old, new) and (shapes := self._reshaped(path, old, new)).differs:
                self._shapes[path] = shapes
                self.plan.lost_anchors |= shapes.lost_names()
        if self.plan.lost_anchors:
            self._parse_built_pages()
        self._parse(self.moves.documents)
        # A link that the rule changed must change back if its heading's hit was left out.
        self._parse(self.plan.excluded_edits if self._shapes else ())
        self._followed = set(self._shapes)

    def _parse_built_pages(self) -> None:
        """Gives each page that includes a changed file the headings that it has once built."""

        @cache
        def texts(path: str) -> tuple[str, str]:
            drafts = self._read([path])
            return next(
                ((lf_text(d.data), lf_text(self._planned_bytes(d))) for d in drafts), ("", "")
            )

        for page in self._including.paths:
            deadline.check()
            old = self._including.built(page, lambda path: texts(path)[0])
            new = self._including.built(page, lambda path: texts(path)[1])
            if old != new and old != texts(page)[0]:
                self._parse([page])
                own, built = self._shapes[page], self._reshaped(page, old.encode(), new.encode())
                self._shapes[page] = Reshaped.between(
                    built.before._replace(links=own.before.links),
                    built.after._replace(links=own.after.links),
                )

    def _parse(self, paths: Iterable[str]) -> None:
        wanted = (p for p in paths if p not in self._shapes and self._sites.flavour_of(p))
        for draft in self._read(wanted):
            deadline.check()
            path = draft.file.path
            self._shapes[path] = self._reshaped(path, draft.data, self._planned_bytes(draft))

    def _reshaped(self, path: str, old: bytes, new: bytes) -> Reshaped:
        flavour = self._sites.flavour_of(path) or Flavour.GITHUB
        new_flavour = self._new_sites.flavour_of(self.moves.place(path)) or flavour
        before = after = Shape.of(old, flavour)
        if (new, new_flavour) != (old, flavour):
            after = Shape.of(new, new_flavour, spaced=new != old)
            if len(after.links) > len(before.links):  # The old text had such spaces already.
                after = Shape.of(new, new_flavour)
        return Reshaped.between(before, after)

    def _read(self, paths: Iterable[str]) -> Iterator[Draft]:
        files = self.visible.indexed(wanted) if (wanted := list(paths)) else []
        return drafts(Fetcher(self.conn, self.scope), self.source, files)

    def _planned_bytes(self, draft: Draft) -> bytes:
        change = self._planned.get(draft.file.path)
        return self.plan.changes.read(change)[1] if change else draft.data

    # Asking where links lead

    def _resolved(self, draft: Mapping[str, object]) -> Iterator[_Resolved]:
        test = "true"  # A move can change what any name means.
        if not self.moves.files:
            draft = {**draft, "only_near": True}
            test = "$1::jsonb -> 'documents' ?| ARRAY[path COLLATE \"default\", document]"
        return map(_Resolved._make, self.visible.select("around_changes", draft, test=test))

    def _after(self, trying: Iterable[_Harmed]) -> dict[_Key, _Resolved]:
        """Where the links lead after the plan, with the targets that are being tried. The key is
        each link's new path and new number."""
        shapes = {p: s.after._replace(links=list(s.after.links)) for p, s in self._shapes.items()}
        for each in trying:
            links = shapes[each.was.path].links
            links[each.now.number] = _with_target(links[each.now.number], each.target)
        draft = {
            "documents": {path: shape.as_draft() for path, shape in shapes.items()},
            "moves": self.moves.files,
            "sites": self._new_sites.as_dict(),
        }
        return {(now.path, now.number): now for now in self._resolved(draft)}

    def _harmed(self, found: Iterable[_Resolved]) -> dict[_Key, _Harmed]:
        if not (found := list(found)):
            return {}
        after, harmed = self._after(()), {}
        for was in found:
            shapes = self._shapes.get(was.path)
            if (number := shapes.links.get(was.number) if shapes else was.number) is None:
                continue
            path = self.moves.place(was.path)
            # A link that has no row any more leaves the vault.
            target = shapes.after.links[number].target if shapes else was.target
            gone = _lost(was._replace(path=path, number=number, target=target))
            now = after.get((path, number), gone)
            if not self._is_right(was, now):
                harmed[was.path, was.number] = _Harmed(was, now)
        return harmed

    def _is_right(self, was: _Resolved, now: _Resolved) -> bool:
        is_retargeted = now.target.partition("#")[0] != was.target.partition("#")[0]
        if is_retargeted and now.is_found and not self._has_right_file(was, now):
            return was.is_broken or not now.is_broken  # A rule has sent it there on purpose.
        return self._has_right_file(was, now) and self._has_right_heading(was, now)

    def _has_right_file(self, was: _Resolved, now: _Resolved) -> bool:
        if (was.base, now.base) == ("url", "file") and self._is_published(now.path):
            # A link that relied on the page's URL would not work there, unless it names the file.
            extension = posixpath.splitext(now.document or "")[1]
            if not now.target.partition("#")[0].endswith(extension):
                return False
        if was.document:
            return now.is_found and now.document == self.moves.place(was.document)
        return now.is_found and now.to_path == self.moves.place(str(was.to_path))

    def _is_published(self, new_path: str) -> bool:
        site = self._new_sites.holding(new_path)
        return bool(site and site.flavour.is_mkdocs)

    def _has_right_heading(self, was: _Resolved, now: _Resolved) -> bool:
        if was.is_broken or now.is_broken:
            return was.is_broken
        if not (shapes := self._shapes.get(str(was.document))) or was.heading is None:
            return True
        if link_targets.with_parents(now.target, shapes) != now.target:
            return False
        # A fragment that is left as it was may come to mean another heading of the same name.
        is_unchanged = now.target.partition("#")[2] == was.target.partition("#")[2]
        wanted = shapes.headings.get(was.heading)
        return not is_unchanged or None in (wanted, now.heading) or wanted == now.heading

    # Mending

    def _mend(self, harmed: list[_Harmed]) -> None:
        self._parse({each.was.path for each in harmed})
        trying = [each for each in harmed if self._try_next(each, each.now)]
        while trying:
            after, left = self._after(trying), []
            for each in trying:
                now = after.get((each.now.path, each.now.number)) or _lost(each.now)
                each.is_mended = self._is_mended(each, now)
                if not each.is_mended and self._try_next(each, now):
                    left.append(each)
            trying = left

    def _is_mended(self, each: _Harmed, now: _Resolved) -> bool:
        was = each.was
        if not (self._has_right_file(was, now) and self._has_right_heading(was, now)):
            return False
        if not each.has_tried_anchor:
            return True
        return now.heading == self._shapes[str(was.document)].headings[was.heading or 0]

    def _try_next(self, each: _Harmed, now: _Resolved) -> bool:
        """Gives the link its next target to try, if there is one. `now` is where its last led."""
        was = each.was
        if was.path not in self._shapes:
            return False
        link = _with_target(self._shapes[was.path].after.links[each.now.number], each.target)
        if not self._has_right_file(was, now):
            each.paths_to_try = each.paths_to_try or self._paths_for(each, link)
            each.target = next(each.paths_to_try, None)
            return each.target is not None
        shapes = self._shapes[was.document] if was.document in self._followed else None
        if each.has_tried_anchor or not shapes or was.heading not in shapes.headings:
            return False
        if was.heading is None or "#" not in link.target or not self.follows_headings:
            return False
        flavour = self._new_sites.flavour_of(each.now.path)
        each.target = link_targets.with_anchor(link, shapes, was.heading, flavour)
        each.has_tried_anchor = True
        return True

    def _paths_for(self, each: _Harmed, link: WrittenLink) -> Iterator[str]:
        was, moves = each.was, self.moves
        is_moved = moves.place(str(was.to_path)) != was.to_path
        is_retargeted = link.target.partition("#")[0] != was.target.partition("#")[0]
        if not moves.files or (is_retargeted and not is_moved):
            return  # A rule has spoilt its path, and we cannot know what was meant.
        origin = LinkingPage(each.now.path, self._new_sites.holding(each.now.path))
        base = "url" if link.is_html and self._is_published(origin.path) else was.base
        # A link to a folder stays one, unless its README has left the folder.
        for place in dict.fromkeys(filter(None, (was.to_path, was.document))):
            for way in dict.fromkeys((base, "file")):
                yield from link_targets.with_paths(link, way, origin, moves.place(place))

    def _rebased(self, before: Mapping[_Key, _Resolved]) -> Iterator[tuple[_Key, str]]:
        """A moved document's links to what the vault lacks, such as a file above it or one that a
        build makes. Each goes on naming the same place."""
        for path in sorted(self.moves.documents & self._shapes.keys()):
            shapes, new_path = self._shapes[path], self.moves.place(path)
            old = LinkingPage(path, self._sites.holding(path))
            new = LinkingPage(new_path, self._new_sites.holding(new_path))
            flavour = self._sites.flavour_of(path) or Flavour.GITHUB
            for number, new_number in shapes.links.items():
                link, was = shapes.after.links[new_number], before.get((path, number))
                is_name = link.is_wiki or (flavour == Flavour.OBSIDIAN and link.path[:1] != ".")
                if (was and was.is_found) or is_name or link.path[:1] in ("", "/"):
                    continue
                base = "url" if flavour.is_mkdocs and link.is_html else "file"
                place = self.moves.place(_beside(old.folder(base), link.path))
                if place != _beside(new.folder(base), link.path):
                    yield (path, number), link_targets.rebased(link, base, new, place)

    def _mend_of(self, path: str, number: int, target: str) -> Mend:
        shapes = self._shapes[path]
        old, new = shapes.before.links[number], shapes.after.links[shapes.links[number]]
        return Mend(
            number, old.start, old.target, Edit(new.start, new.start + len(new.target), target)
        )

    def _include_mends(self) -> Iterator[tuple[str, Mend]]:
        for draft in self._read(self._including.paths if self.moves.files else ()):
            path, text = draft.file.path, lf_text(self._planned_bytes(draft))
            # They are numbered downwards from -1, since the page's links have the other numbers.
            for count, edit in enumerate(self._including.moved_names(path, text, self.moves), 1):
                yield path, Mend(-count, edit.start, text[edit.start : edit.end], edit)

    def _navigation_mends(self) -> dict[str, list[Mend]]:
        sites = {site.config: site for site in self._sites.listed if site.config}
        mends = {}
        for draft in self._read(sites if self.moves.files else ()):
            text = lf_text(self._planned_bytes(draft))
            if edits := list(navigation.edits(text, sites[draft.file.path], self.moves)):
                mends[draft.file.path] = [
                    Mend(number, edit.start, text[edit.start : edit.end], edit)
                    for number, edit in enumerate(edits)
                ]
        return mends


def _beside(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def _lost(link: _Resolved) -> _Resolved:
    return link._replace(to_path=None, document=None, is_found=False, is_broken=True, heading=None)


def _with_target(link: WrittenLink, target: str | None) -> WrittenLink:
    if target is None or not (named := read_target(target, link.is_wiki)):
        return link
    return link._replace(target=target, path=named[0], anchor=named[1])


def _broken_link(each: _Harmed, *, is_left_out: bool) -> BrokenLink:
    was, now = each.was, each.now
    link: BrokenLink = {
        "path": was.path,
        "line": was.line,
        "target": was.target,
        "harm": "broken" if now.is_broken else "misled",
        "cause": "no_target",
    }
    if not now.leads_inside and now.to_path:
        link["harm"] = "outside_scope"
    if is_left_out:
        link["cause"] = "left_out"
    elif now.target != was.target:
        link["cause"] = "target_changed"
    elif now.is_found and was.heading is not None and not each.has_tried_anchor:
        link["cause"] = "heading_changed"
    return link
