"""The beads in a scope: their slugs, and how their files are cited."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from beadgrep_pg.beads.disk import read_bead
from beadgrep_pg.beads.layout import ABOUT, COMMONS, GUID, Bead, labels, locate
from beadgrep_pg.beads.slug import choose_bead, slug_of
from beadgrep_pg.replies import Located, Place
from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.results.fetcher import BlobInfo, Fetcher
from beadgrep_pg.search.scope.parts import Part, Scope, allowed
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import literal, queries
from beadgrep_pg.uri import make_uri

_Key = tuple[int, str, str]
"""A part's part_index, and a bead's folder and GUID as `locate` gives them."""


def with_bead(conn: Connection, scope: Scope) -> Scope:
    """`scope`, narrowed to the bead that it names."""
    if not scope.options.bead or scope.bead:
        return scope
    everywhere = replace(scope, options=replace(scope.options, kind=None, glob=None))
    return replace(scope, bead=Places(conn, everywhere).choose(scope.options.bead))


def located(part: Part, file: Found, blob: BlobInfo, place: Place | None) -> Located:
    """How any reply names a file."""
    named: Located = {
        "uri": make_uri(part.vault.name, file.path, file.is_document, part.commit),
        "vault": part.vault.name,
        "path": part.shown(file.path),
        "title": blob.title or file.path.rpartition("/")[2],
    }
    return {**named, "bead": place} if place else named


class Places:
    def __init__(self, conn: Connection, scope: Scope) -> None:
        self._conn = conn
        self._scope = scope
        self._beads: dict[_Key, Bead] = {}

    def of(self, files: Sequence[Found]) -> list[Place | None]:
        parts = self._scope.parts
        found = [locate(parts[file.part_index].bead_path(file.path)) for file in files]
        keys = [
            location and (file.part_index, location[0], location[1])
            for file, location in zip(files, found, strict=True)
        ]
        self._load({key for key in keys if key} - self._beads.keys())
        return [
            self._beads[key].place(location) if key and location else None
            for key, location in zip(keys, found, strict=True)
        ]

    def choose(self, wanted: str) -> str:
        """The GUID of the one bead in scope that `wanted` names."""
        scope, pattern = self._scope, literal(rf"^(?:.*/)?\.agents/{GUID}/")
        keys = set()
        for group in scope.groups:
            statement = queries("beads")["folders"].format(
                part_index=group.part_index,
                path=group.first.bead_path_sql(),
                folder=pattern,
                commons=literal(f"{COMMONS}/"),
                source=group.source,
                condition=group.condition,
            )
            for part_index, folder in run(self._conn, statement):
                if location := locate(folder or ""):
                    keys.add((part_index, location[0], location[1]))
        if any(guid == wanted.lower() for _, _, guid in keys):
            return wanted.lower()
        self._load(keys)
        return choose_bead(wanted, {key[2]: self._beads[key].slug for key in sorted(keys)})

    def _load(self, keys: set[_Key]) -> None:
        by_part = defaultdict(list)
        for key in keys:
            part = self._scope.parts[key[0]]
            if len(part.lead) > len(key[1]) + 1 and self._scope.caller.sees_host:
                # The vault is only a piece of the bead.
                above = part.vault.source.rpartition(f"/{COMMONS}/")[0]
                self._beads[key] = read_bead(Path(above, key[1]), key[2])
            else:
                by_part[key[0]].append(key)
        for part_index, some in by_part.items():
            self._load_indexed(part_index, some)

    def _load_indexed(self, part_index: int, keys: list[_Key]) -> None:
        part = self._scope.parts[part_index]
        above = f"{part.root}/" if part.is_commons and part.root else ""
        leads = [above + f"{folder}/"[len(part.lead) :] for _, folder, _ in keys]
        statement = queries("beads")["files"].format(
            leads=", ".join(map(literal, leads)),
            files=part.files,
            vault=part.vault.id,
            allowed=allowed(part, self._scope.caller),
        )
        inner: list[list[str]] = [[] for _ in keys]
        abouts = {}
        for index, path, blob in run(self._conn, statement):
            name = part.bead_path(path)[len(keys[index][1]) + 1 :]
            inner[index].append(name)
            if name == ABOUT and blob:
                abouts[index] = Found(part_index, path, blob, True)
        texts = dict(
            zip(abouts, Fetcher(self._conn, self._scope).texts(list(abouts.values())), strict=True)
        )
        for index, key in enumerate(keys):
            self._beads[key] = Bead(slug_of(key[2], texts.get(index)), labels(inner[index]))
