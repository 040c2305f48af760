"""A vault's links, as one caller may know them."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from unicodedata import normalize

from psycopg import RawCursor

from beadgrep_pg.errors import BeadGrepError, invalid, not_found
from beadgrep_pg.notices import Wording
from beadgrep_pg.options.declare import exclusion
from beadgrep_pg.prose import mkdocs_config
from beadgrep_pg.prose.dialects import sites_from_json
from beadgrep_pg.prose.links import joined_path
from beadgrep_pg.prose.outline import is_markdown
from beadgrep_pg.replies import Link, Links
from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.results import advice
from beadgrep_pg.search.results.fetcher import Fetcher
from beadgrep_pg.search.scope.parts import Scope, allowed, within
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import literal, queries
from beadgrep_pg.uri import clean_path, is_uri, is_within, join, parse_uri, readings


@dataclass(frozen=True)
class LinkQuery:
    """What `Service.links` is asked for."""

    to: str | None
    broken: bool
    orphans: bool
    limit: int | None
    offset: int

    def __post_init__(self) -> None:
        if not (0 <= self.offset < 2**31 and (self.limit is None or 0 < self.limit < 2**31)):
            raise invalid(
                Wording("{option:limit} or {option:offset} is out of range."),
                Wording("{option:limit} starts at 1, and {option:offset} at 0."),
            )
        if self.orphans and (self.broken or self.to):
            raise exclusion("orphans", "broken" if self.broken else "to")


class VaultFile(NamedTuple):
    path: str
    is_document: bool
    problem: str | None


class VisibleLinks:
    """Links resolved as if the vault held only the files in the caller's scope.

    Otherwise a narrowed token could guess at paths and headings outside it: by whether a link to
    them is broken, or by a wiki link that prefers such a file to its namesake in scope.
    """

    def __init__(self, conn: Connection, scope: Scope) -> None:
        self._conn, part, sql = conn, scope.parts[0], queries("links")
        self._vault = part.vault
        self._limits = {"vault": part.vault.id, "allowed": allowed(part, scope.caller)}
        self._links = sql["in_scope"].format(**self._limits)
        self._hidden: dict[str, None] = {}
        if scope.caller.is_narrowed:
            outside = run(conn, sql["outside_scope"].format(**self._limits))
            self._hidden = {path: None for (path,) in outside}

    def select(
        self, name: str, draft: Mapping[str, object] | None = None, **fields: object
    ) -> list[Any]:
        """The rows of a named query over the links. `followed_links` in SQL explains `draft`."""
        statement = queries("links")[name].format(links=self._links, **fields)
        values = [json.dumps({"hidden": self._hidden, **(draft or {})})]
        return RawCursor(self._conn).execute(statement, values, prepare=False).fetchall()

    def files(self) -> list[VaultFile]:
        """All that the caller may see, in order."""
        statement = queries("links")["paths"].format(**self._limits)
        return list(map(VaultFile._make, run(self._conn, statement)))

    def require_allowed(self, paths: Sequence[str]) -> None:
        """Refuses paths that lie outside the caller's scope, whether or not they exist."""
        statement = queries("links")["not_allowed"].format(**self._limits)
        if RawCursor(self._conn).execute(statement, [list(paths)], prepare=False).rowcount:
            cause = "The new path lies outside the token's scope."
            raise BeadGrepError("permission_denied", cause, "Give a path inside it.")

    def indexed(self, paths: Sequence[str]) -> list[Found]:
        """Those of `paths` that the caller may see, and whose text is in the index."""
        asked = [self._vault.id, [path for path in paths if path not in self._hidden]]
        rows = self._conn.execute(queries("links")["files"], asked, prepare=False)
        return [Found(*row) for row in rows]


def listed(conn: Connection, scope: Scope, asked: LinkQuery, inside: str) -> Links:
    """`inside` is the folder or the file whose links, or whose orphans, are wanted."""
    [part] = scope.parts
    visible = VisibleLinks(conn, scope)
    reply = Links(vault=part.vault.name, total=0, returned=0, links=[])
    if asked.orphans:
        orphans = [path for path in _orphans(conn, scope, visible) if is_within(path, inside)]
        reply["orphans"] = orphans[asked.offset :][: asked.limit]
        reply["total"], reply["returned"] = len(orphans), len(reply["orphans"])
    else:
        reply["links"], reply["total"] = _page(scope, visible, asked, inside)
        reply["returned"] = len(reply["links"])
    reply["truncated"] = False
    if (end := asked.offset + reply["returned"]) < reply["total"]:
        reply.update({"truncated": True, "hint": advice.more_at_offset(end)})
    if scope.warnings:
        reply["warnings"] = list(scope.warnings)
    if part.named is not None:
        reply["folder"] = part.vault.source
    return reply


def _page(
    scope: Scope, visible: VisibleLinks, asked: LinkQuery, inside: str
) -> tuple[list[Link], int]:
    """The links on the page, and how many there are in all."""
    tests = [f"(f.path = {literal(inside)} OR {within(inside)})"]
    if asked.broken:
        tests.append("is_broken AND NOT is_exempt")
    places, is_known = _places(scope, visible, asked.to, inside) if asked.to else ([], True)
    if places:
        tests.append(f"({' OR '.join(map(_leads_to, places))})")

    def rows(limit: int | None, offset: int) -> list[Any]:
        test = " AND ".join(tests)
        return visible.select("listed", test=test, limit=limit or "ALL", offset=offset)

    page = rows(asked.limit, asked.offset)
    counted = rows(1, 0) if asked.offset and not page else page
    # The links to a file that has been deleted are worth knowing too.
    if not (is_known or counted):
        cause = f"No file, folder or wiki name is called {str(asked.to)[:200]!r}."
        raise not_found(cause, "Give a path from the vault's root, or a document's name.")
    links = [
        Link(path=path, line=line, target=target, to_path=to_path, anchor=anchor, broken=is_broken)
        for path, line, target, to_path, anchor, is_broken, _ in page
    ]
    return links, counted[0][-1] if counted else 0


def _leads_to(place: str) -> str:
    path = literal(place)
    return f"{path} IN (to_path, document) OR to_path ^@ {literal(place + '/' if place else '')}"


def _places(scope: Scope, visible: VisibleLinks, to: str, inside: str) -> tuple[list[str], bool]:
    """The files or the folder that `to` means, and whether they exist."""
    part = scope.parts[0]
    paths = [file.path for file in visible.files()]
    if is_uri(to):
        for vault, place, _ in readings(to):
            if vault == part.vault.name and any(is_within(path, place) for path in paths):
                return [place], True
        return [parse_uri(to).path] if vault == part.vault.name else [], False
    if part.named is not None and is_within(to, part.vault.source):
        to = os.path.relpath(to, part.vault.source)
    to = clean_path(to, "path")
    for place in (to, join(inside, to)):
        if any(is_within(path, place) for path in paths):
            return [place], True
    name = _name_key("/" + to.removeprefix("[[").removesuffix("]]"))
    named = [path for path in paths if _name_key(f"/{path}").endswith((name, f"{name}.md"))]
    return named or [to], bool(named)


def _name_key(name: str) -> str:
    return normalize("NFC", name).lower()


def _orphans(conn: Connection, scope: Scope, visible: VisibleLinks) -> list[str]:
    linked = {path for (path,) in visible.select("linked_documents")}
    linked.update(_in_navigation(conn, scope, visible))
    documents = (file.path for file in visible.files() if file.is_document)
    return [path for path in documents if is_markdown(path) and path not in linked]


def _in_navigation(conn: Connection, scope: Scope, visible: VisibleLinks) -> Iterator[str]:
    """The pages that a `mkdocs.yml` links to."""
    sites = sites_from_json(scope.parts[0].vault.sites).listed
    folders = {site.config: site.folder for site in sites if site.config}
    configs = visible.indexed(list(folders)) if folders else []
    for file, text in zip(configs, Fetcher(conn, scope).texts(configs), strict=True):
        for scalar in filter(mkdocs_config.names_a_page, mkdocs_config.scalars(text)):
            if path := joined_path(folders[file.path], scalar.text.partition("#")[0]):
                yield from (path, f"{path}/index.md", f"{path}/README.md")
