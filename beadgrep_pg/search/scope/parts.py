"""Where a search looks, as SQL conditions on a table of files called `f`."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, count, groupby, takewhile
from posixpath import relpath
from typing import NamedTuple

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.beads.layout import COMMONS, GUID
from beadgrep_pg.globs import escape, glob_regex
from beadgrep_pg.options import types
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.where import Where
from beadgrep_pg.search.scope.blob_filter import Passing
from beadgrep_pg.sources.branch import Commit
from beadgrep_pg.sources.dotignore import Ignores
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.snapshot import Entry
from beadgrep_pg.store.layout import route
from beadgrep_pg.store.queries import integers, literal, queries
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.uri import clean_path, is_within, join

IS_UNENTERED = "is_unentered(problem)"
FILE_INSIDE = "(f.path || '/' || chr(1))"
"""The path of some file in the folder that `f` stands for."""


@dataclass(frozen=True, eq=False)
class Disk:
    """Files that a search reads from a folder, and not from the index."""

    folder: Folder
    entries: Mapping[str, Entry]
    is_all: bool
    """False where they only add to the index's."""
    number: int = field(default_factory=count().__next__)


class Part(NamedTuple):
    """A vault, or one named folder or file in it."""

    vault: Vault
    root: str = ""
    """The folder from which paths are shown."""
    file: str | None = None
    named: int | None = None
    is_commons: bool = False
    """`root` is a commons, whatever its name."""
    outside: tuple[str, ...] = ()
    """Paths that other parts cover."""
    commit: str | None = None
    disk: Disk | None = None
    ignores: Ignores = ()
    hidden: tuple[str, ...] = ()
    """The files, and with a last slash the folders, that `ignores` turned out to hide."""

    def shown(self, path: str) -> str:
        if not self.root:
            return path
        # A link that follows a renamed heading may lie outside.
        return (
            path[len(self.root) + 1 :] if is_within(path, self.root) else relpath(path, self.root)
        )

    @property
    def lead(self) -> str:
        """What stands before a vault's paths, where the vault is or lies in a commons."""
        if self.is_commons:
            return f"{COMMONS}/"
        if self.vault.kind != "folder" or COMMONS not in self.vault.source:
            return ""
        folder = self.vault.source
        if self.file and self.vault.automatic and folder.endswith(f"/{self.file}"):
            folder = folder.removesuffix(f"/{self.file}")
        _, found, below = f"{folder}/".rpartition(f"/{COMMONS}/")
        return f"{COMMONS}/{below}" if found else ""

    def bead_path(self, path: str) -> str:
        return self.lead + (self.shown(path) if self.is_commons else path)

    def bead_path_sql(self) -> str:
        path = _below(self.root) if self.is_commons else "f.path"
        return f"({literal(self.lead)} || {path})" if self.lead else path

    @property
    def files(self) -> str:
        if self.disk:
            name = "files" if self.disk.is_all else "files_with_stored"
            return queries("loose")[name].format(disk=self.disk.number, vault=self.vault.id)
        if self.commit:
            return f"(SELECT * FROM revision_files WHERE commit = {literal(self.commit)})"
        return "files"


class Group(NamedTuple):
    """Parts that one query can serve: the same piece of several vaults, or several files of one."""

    vault_ids: list[int]
    first: Part
    rank: str
    """SQL for the index of the part that holds `f`."""
    where: str

    @property
    def source(self) -> str:
        """A FROM item for the group's files, to be filtered by `where`."""
        return f"{self.first.files} f"

    @property
    def holders(self) -> str:
        """The last FROM item and the WHERE that join the group's files to `h`, a table of blobs.

        Each is looked up by its key: the planner takes most folders for one file, and would work
        out `h` again for each of them.
        """
        files = f"{self.source} WHERE f.vault = h.vault AND f.blob = h.blob"
        # Citus has no such lookup across shards, and temporary files no such estimate.
        if self.first.disk or (self.first.vault.is_distributed and len(self.vault_ids) > 1):
            return f"{files} AND {self.where}"
        lookup = f"SELECT * FROM {files} AND {self.route('f.vault')} OFFSET 0"
        return f"LATERAL ({lookup}) f WHERE {self.where}"

    def route(self, column: str = "vault") -> str:
        return self.first.vault.layout.route(self.vault_ids, column)


class Size(NamedTuple):
    lines: int
    blobs: list[int]


@dataclass(frozen=True)
class Scope:
    parts: Sequence[Part]
    """In the order of the results."""
    caller: Caller
    where: Where = Where()
    bead: str | None = None
    """The GUID that `where.bead` names."""
    warnings: Sequence[str] = ()
    """About vaults that are behind, or were left out."""
    freshness_ms: float = 0
    passing: Passing | None = None
    """What `having`, `lacking` and `where` have left."""
    sources: Mapping[int, Commit] = field(default_factory=dict)
    """For history and blame: by vault, where its files lie in git."""
    of_folders: bool = False
    """Each row is tested as a file inside it would be."""

    @cached_property
    def groups(self) -> list[Group]:
        alike = defaultdict(list)
        for rank, part in enumerate(self.parts):
            piece = (part.vault.id, part.commit, part.disk) if part.file else part[1:]
            alike[part.vault.layout, part.lead, piece].append(rank)
        return list(map(self._group, alike.values()))

    def _group(self, ranks: list[int]) -> Group:
        parts = [self.parts[rank] for rank in ranks]
        first, ids = parts[0], list(dict.fromkeys(part.vault.id for part in parts))
        if len(ranks) == 1:
            rank, condition = str(ranks[0]), self.condition(first)
        elif len(ids) > 1:
            rank, condition = _looked_up("f.vault::text", ids, ranks), self.condition(first)
        else:
            files = [str(part.file) for part in parts]
            rows = {p: n for file, n in zip(files, ranks, strict=True) for p in self._rows([file])}
            rank = _looked_up("f.path", list(rows), list(rows.values()))
            # A collection starts in each file's own folder, and so holds none of them.
            is_below = clean_path(self.where.collection or "")
            condition = "false" if is_below else self.condition(first._replace(root=""), files)
        passes = f" AND {self.passing.sql(ids)}" if self.passing else ""
        return Group(ids, first, rank, f"{route(ids, 'f.vault')} AND {condition}{passes}")

    @cached_property
    def sizes(self) -> dict[str, Size | None]:
        """By a group's `rank`, what `size_if_small` last found."""
        return {}

    @cached_property
    def disks(self) -> dict[Disk, Part]:
        """Each once, with a part that reads it."""
        return {part.disk: part for part in self.parts if part.disk}

    @property
    def reads_disk(self) -> bool:
        return bool(self.disks)

    @property
    def blobs(self) -> str:
        """A table of what is known of each file's content."""
        return self.table("blobs", "loose_blobs", "*, NULL AS text")

    def table(self, stored: str, loose: str, columns: str = "*") -> str:
        """The rows of either table that the scope has a use for."""
        rows = [f"SELECT * FROM {loose}"] * self.reads_disk
        if not (rows and all(part.disk and part.disk.is_all for part in self.parts)):
            rows.append(f"SELECT {columns} FROM {stored} WHERE {self.route()}")
        return f"({' UNION ALL '.join(rows)})"

    def route(self) -> str:
        ids = {part.vault.id for part in self.parts if part.vault.is_distributed}
        return route(ids) if ids else "true"

    @property
    def wanted(self) -> str:
        """Whether `f` is of the kind to search. A file that was named always is."""
        named = [rank for rank, part in enumerate(self.parts) if part.file]
        if self.where.include_text_files or self.where.type:
            return "true"
        return f"(is_document OR rank = ANY({integers(named)}))" if named else "is_document"

    @property
    def with_text_files(self) -> "Scope":
        return replace(self, where=replace(self.where, include_text_files=True))

    @property
    def of_unentered(self) -> "Scope":
        """For the rows that stand for a whole folder: those that may hold a file of this scope."""
        where = self.where
        named = where.glob or where.iglob or where.type or where.collection or where.max_depth
        # Only in the past can a path that was named be a submodule of its vault, or lie in one.
        is_past = where.at or self.sources
        is_inner = any(part.hidden or (is_past and (part.root or part.file)) for part in self.parts)
        if not (named or where.kind or self.bead or is_inner):
            return self
        # A glob that chooses files may bring some back from a folder that an earlier one excluded.
        globs = [*((False, g) for g in words(where.glob)), *((True, g) for g in words(where.iglob))]
        last = list(takewhile(lambda each: each[1][:1] == "!", reversed(globs)))
        glob, iglob = ([text for folds, text in last if folds == each] for each in (False, True))
        where = replace(where, glob=glob, iglob=iglob, type=(), kind=())
        return replace(self, where=where, bead=None, of_folders=True)

    def wants(self, rank: int, is_document: bool) -> bool:
        """`wanted`, for one file."""
        return bool(
            is_document or self.where.include_text_files or self.where.type or self.parts[rank].file
        )

    def passes(self, rank: int, blob: int) -> bool:
        return not self.passing or self.passing.admits(self.parts[rank].vault.id, blob)

    def is_narrow(self, part: Part) -> bool:
        """Whether the scope may be a small piece of its vault."""
        narrowed = self.where.collection or self.bead or self.caller.is_narrowed
        return bool(part.root or part.file or narrowed)

    def condition(self, part: Part, files: Sequence[str] = ()) -> str:
        """`files` stand in for the part's one file."""
        where = self.where
        folder = join(part.root, clean_path(where.collection or ""))
        path, tests = "f.path", [allowed(part, self.caller), within(folder)]
        if self.of_folders:
            path = FILE_INSIDE
            tests[1] = f"({tests[1]} OR {literal(folder + '/')} ^@ (f.path || '/'))"
        if part.file:
            tests.append(f"f.path IN ({', '.join(map(literal, self._rows(files or [part.file])))})")
        tests += [f"NOT (f.path = {literal(other)} OR {within(other)})" for other in part.outside]
        if self.bead:
            tests.append(_in_bead(part, self.bead))
        if kinds := words(where.kind):
            inner = rf"^(?:.*/)?\.agents/{GUID}(/.*)"
            inside = f"substring({part.bead_path_sql()} FROM {literal(inner)})"
            kind = f"coalesce(substring({inside} FROM '/(notes|chats|skills)/'), 'other')"
            tests.append(f"{inside} IS NOT NULL AND {kind} IN ({', '.join(map(literal, kinds))})")
        if not part.file:
            tests += _by_name(_below(part.root, path), where)
        # As in ripgrep, a glob that names a file outranks the ignore files, but not for its folder.
        is_named = any(glob[:1] != "!" for glob in words(where.glob) + words(where.iglob))
        if folders := [literal(p) for p in part.hidden if p.endswith("/")]:
            tests.append(f"NOT {path} ^@ ANY(ARRAY[{', '.join(folders)}])")
        if not is_named and (files := [literal(p) for p in part.hidden if not p.endswith("/")]):
            tests.append(f"f.path NOT IN ({', '.join(files)})")
        return " AND ".join(test for test in tests if test != "true") or "true"

    def _rows(self, files: Sequence[str]) -> Iterable[str]:
        """The paths of the rows that stand for these files."""
        if not self.of_folders:
            return files
        return dict.fromkeys(path for file in files for path in accumulate(file.split("/"), join))

    def files(self, columns: str = "f.vault, f.path, f.blob, f.is_document") -> str:
        """A query for every file in scope, with its `rank`."""
        return " UNION ALL ".join(
            f"SELECT {group.rank} AS rank, {columns} FROM {group.source} WHERE {group.where}"
            for group in self.groups
        )


def _looked_up(column: str, keys: Sequence[object], values: Sequence[int]) -> str:
    """SQL for the value of the key in `column`. A join could be planned to try every key."""
    table = json.dumps(dict(zip(keys, values, strict=True)), ensure_ascii=False)
    return f"({literal(table)}::jsonb -> {column})::int"


def allowed(part: Part, caller: Caller) -> str:
    """The files that a narrowed token leaves to its bearer."""
    collection = within(caller.collection)
    return f"{collection} AND {_in_bead(part, caller.bead)}" if caller.bead else collection


def within(folder: str) -> str:
    if not folder:
        return "true"
    # '0' follows '/', so the range is everything below the folder.
    return f"(f.path > {literal(folder + '/')} AND f.path < {literal(folder + '0')})"


def _below(root: str, path: str = "f.path") -> str:
    return f"substr({path}, {len(root) + 2})" if root else path


def _in_bead(part: Part, guid: str) -> str:
    either_case = "".join(f"[{c}{c.upper()}]" if c.isalpha() else escape(c) for c in guid)
    return f"{part.bead_path_sql()} ~ " + literal(rf"(?:^|/)\.agents/{either_case}/")


def _by_name(path: str, where: Where) -> list[str]:
    """As in ripgrep: the last glob that matches decides, and any plain one shuts out the rest.
    Where no glob has a say, the types do."""
    globs = [("~", glob) for glob in words(where.glob)] + [("~*", g) for g in words(where.iglob)]
    is_shut = any(glob[:1] != "!" for _, glob in globs)
    cases = [
        f"WHEN {path} {test} {literal(glob_regex(glob.removeprefix('!'), below=excludes))} THEN "
        f"{not excludes}"
        for test, glob in reversed(globs)
        for excludes in [glob.startswith("!")]
    ]
    chosen = [*words(where.type), *(f"!{name}" for name in words(where.type_not))]
    for verdict, names in groupby([] if is_shut else chosen[::-1], lambda name: name[:1] != "!"):
        own = types.globs((name.removeprefix("!") for name in names), words(where.type_add))
        regex = "|".join(map(glob_regex, own))
        cases.append(f"WHEN split_part({path}, '/', -1) ~ {literal(regex)} THEN {verdict}")
    tests = [f"CASE {' '.join(cases)} ELSE {not (is_shut or where.type)} END"] if cases else []
    if where.max_depth is not None:
        tests.append(f"length({path}) - length(replace({path}, '/', '')) < {where.max_depth}")
    return tests
