"""Where a search looks, as SQL conditions on a table of files called `f`."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, count
from posixpath import relpath
from typing import NamedTuple, Protocol

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.beads.layout import COMMONS, GUID
from beadgrep_pg.globs import escape
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.where import Where
from beadgrep_pg.search.scope.blob_filter import BlobFilter
from beadgrep_pg.search.scope.name_filter import NameFilter
from beadgrep_pg.sources.branch import Commit
from beadgrep_pg.sources.dotignore import Ignores
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.snapshot import Entry
from beadgrep_pg.store.queries import integers, literal, text_array
from beadgrep_pg.store.tables import Tables, Temporary, VaultTables, is_among, route_all, rows_of
from beadgrep_pg.store.vaults import VaultRow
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
    """False where they only add to the index's files, as hidden or ignored ones do."""
    unhidden: frozenset[str] = frozenset()
    """The files that a `!` line of an `.ignore` brings in. A leading dot does not hide those."""
    number: int = field(default_factory=count().__next__)
    """Unique in this process."""


class Part(NamedTuple):
    """A vault, or one named folder or file in it."""

    vault: VaultRow
    root: str = ""
    """The folder that is searched, and from which paths are shown."""
    file: str | None = None
    """If one file was named, its path from the vault's root."""
    named: int | None = None
    """If the caller gave paths, the index of this one among them."""
    is_commons: bool = False
    """`root` is a commons, whatever its name."""
    outside: tuple[str, ...] = ()
    """Paths below `root` that other parts cover."""
    commit: str | None = None
    """The revision to search, if it is not the current one."""
    disk: Disk | None = None
    ignores: Ignores = ()
    """The `.ignore` and `.rgignore` files that apply. `without_ignored` makes `hidden` of them."""
    hidden: tuple[str, ...] = ()
    """The paths that `ignores` hide. A folder's ends in a slash."""
    glob_lead: str = ""
    """What a glob sees in front of a path from `root`: at the shell, the PATH and a slash."""
    listed: tuple[str, ...] | None = None
    """With `files_from`, the only files to search, by their paths from the vault's root."""
    holds_only_text: bool = False
    """`root` was named and holds no document, so its text files are searched."""

    def described(self, path: str) -> str:
        """A file as a notice names it."""
        return self.shown(path) + (f" in {self.vault.name}" if self.named is None else "")

    def shown(self, path: str) -> str:
        """A path from the vault's root, as a reply shows it."""
        if not self.root:
            return path
        # A replace that renames a heading also mends links to it, in files outside `root`.
        return (
            path[len(self.root) + 1 :] if is_within(path, self.root) else relpath(path, self.root)
        )

    @property
    def lead(self) -> str:
        """If the vault is a commons or lies in one, its own path from `.agents/` on. With that in
        front, a file's path tells its bead."""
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
        """`path` in the form from which `beads.layout.locate` can tell its bead."""
        return self.lead + (self.shown(path) if self.is_commons else path)

    def bead_path_sql(self) -> str:
        path = _below(self.root) if self.is_commons else "f.path"
        return f"({literal(self.lead)} || {path})" if self.lead else path

    @property
    def tables(self) -> Tables:
        if not self.disk:
            return self.vault.tables
        stored = None if self.disk.is_all else self.vault.tables
        return Temporary(listing=self.disk.number, stored=stored)

    @property
    def files(self) -> str:
        """A FROM item that has the vault's files, and perhaps other vaults' too."""
        return self.tables.files(self.vault.id, self.commit)


class ScopedFile(Protocol):
    @property
    def part_index(self) -> int: ...
    @property
    def path(self) -> str: ...
    @property
    def is_document(self) -> bool: ...


class Group(NamedTuple):
    """Parts that one query can serve: the same piece of several vaults, or several files of one."""

    vault_ids: list[int]
    first: Part
    tables: Tables
    part_index: str
    """SQL for the index of the part that holds the file `f`."""
    condition: str
    """SQL for whether the file `f` is in one of these parts."""

    @property
    def source(self) -> str:
        """A FROM item `f`, to be filtered by `condition`."""
        return f"{self.first.files} f"

    @property
    def files_of_blobs(self) -> str:
        """The last FROM item and the WHERE that join these files to `h`, a table of blobs."""
        files = f"{self.source} WHERE f.vault = h.vault AND f.blob = h.blob"
        if not self.tables.looks_up_files(self.vault_ids):
            return f"{files} AND {self.condition}"
        # Planner: it estimates most folders at one file, and would then compute `h` again for each
        # file that is really there. OFFSET 0 forces one lookup for each blob instead.
        lookup = f"SELECT * FROM {files} AND {self.route('f.vault')} OFFSET 0"
        return f"LATERAL ({lookup}) f WHERE {self.condition}"

    def route(self, column: str = "vault") -> str:
        return self.tables.route(self.vault_ids, column)


@dataclass(frozen=True)
class Scope:
    """All the files that one call looks at."""

    parts: Sequence[Part]
    """In the order of the results."""
    caller: Caller
    options: Where = Where()
    """The collection, globs, types and so on that narrow each part."""
    bead: str | None = None
    """The GUID that `options.bead` names."""
    warnings: Sequence[str] = ()
    """About vaults that are behind, or were left out."""
    freshness_ms: float = 0
    """How long it took to check and sync the vaults."""
    blob_filter: BlobFilter | None = None
    """The blobs that pass `having`, `lacking` and `where`."""
    sources: Mapping[int, Commit] = field(default_factory=dict)
    """For history and blame: by vault, where its files lie in git."""
    of_folders: bool = False
    """Each row stands for a folder, and is in scope if a file inside it could be."""

    @cached_property
    def groups(self) -> list[Group]:
        alike = defaultdict(list)
        for part_index, part in enumerate(self.parts):
            vault = part.vault
            if part.file:
                folder = (part.root, part.glob_lead) if self._tests_names_of_files else None
                key: Hashable = vault.id, vault.source, part.commit, part.disk, folder
            else:
                all_but_vault = part[1:]
                key = vault.tables, part.lead, all_but_vault
            alike[key].append(part_index)
        return list(map(self._group, alike.values()))

    @cached_property
    def _tests_names_of_files(self) -> bool:
        """Whether globs or types apply to the parts that are single files."""
        return self.options.files_from is not None and not self.names.is_empty

    def _group(self, part_indexes: list[int]) -> Group:
        parts = [self.parts[part_index] for part_index in part_indexes]
        first, ids = parts[0], list(dict.fromkeys(part.vault.id for part in parts))
        if len(part_indexes) == 1:
            part_index, condition = str(part_indexes[0]), self.condition(first)
        elif len(ids) > 1:
            part_index, condition = (
                _looked_up("f.vault::text", ids, part_indexes),
                self.condition(first),
            )
        else:
            files = [str(part.file) for part in parts]
            rows = {
                p: n
                for file, n in zip(files, part_indexes, strict=True)
                for p in self._rows([file])
            }
            part_index = _looked_up("f.path", list(rows), list(rows.values()))
            # A collection starts in each file's own folder, and so holds none of them.
            is_below = clean_path(self.options.collection or "")
            common = first if self._tests_names_of_files else first._replace(root="")
            condition = "false" if is_below else self.condition(common, files)
        tests = [is_among(ids, "f.vault"), condition]
        if self.blob_filter:
            tests.append(self.blob_filter.sql(ids))
        return Group(ids, first, first.tables, part_index, " AND ".join(tests))

    @cached_property
    def disks(self) -> dict[Disk, Part]:
        """Each list of files on disk, with one of the parts that read it."""
        return {part.disk: part for part in self.parts if part.disk}

    @property
    def reads_disk(self) -> bool:
        return bool(self.disks)

    @property
    def blobs(self) -> str:
        """A table of what is known of each file's content."""
        return rows_of("blobs", self._vault_tables)

    @property
    def properties(self) -> str:
        """A table of the keys and values in each blob's front matter."""
        return rows_of("blob_properties", self._vault_tables)

    def route(self) -> str:
        """An SQL condition that keeps a statement to the parts' shards. It changes no result."""
        return route_all(self._vault_tables)

    @cached_property
    def _vault_tables(self) -> list[VaultTables]:
        return [(part.vault.id, part.tables) for part in self.parts]

    @cached_property
    def names(self) -> NameFilter:
        return NameFilter(self.options)

    @property
    def wants_every_file(self) -> bool:
        options = self.options
        return bool(options.include_text_files or options.type or options.files_from is not None)

    @cached_property
    def wanted(self) -> str:
        """SQL for whether a file is searched, and not just counted as a text file left out. It
        reads the columns `part_index`, `path` and `is_document`."""
        by_test = defaultdict(list)
        for part_index, part in enumerate(self.parts):
            by_test[self.wanted_text_files(part, "path")].append(part_index)
        if list(by_test) == ["true"] or self.wants_every_file:
            return "true"
        tests = [
            test if len(by_test) == 1 else f"(part_index = ANY({integers(indexes)}) AND {test})"
            for test, indexes in by_test.items()
            if test != "false"
        ]
        return f"(is_document OR {' OR '.join(tests)})" if tests else "is_document"

    def wanted_text_files(self, part: Part, path: str = "f.path") -> str:
        """SQL for whether a text file of this part is searched. A file that was named always is."""
        if part.file or part.holds_only_text or self.wants_every_file:
            return "true"
        if not self.names.names_files:
            return "false"
        return self.names.names_sql(_below(part.root, path), part.glob_lead)

    def wants(self, file: ScopedFile) -> bool:
        """Whether this file is of a kind that was asked for. `wanted` is the same test in SQL."""
        part = self.parts[file.part_index]
        if file.is_document or part.file or part.holds_only_text or self.wants_every_file:
            return True
        return self.names.names(part.shown(file.path), part.glob_lead)

    @property
    def with_text_files(self) -> "Scope":
        return replace(self, options=replace(self.options, include_text_files=True))

    @property
    def of_unentered(self) -> "Scope":
        """A scope that selects the unentered folders, such as submodules, which may hold a file of
        this scope. Each has one row in `files`, and a search warns that it was not searched."""
        options = self.options
        by_name = not self.names.is_empty or options.files_from is not None
        named = by_name or options.collection or options.max_depth
        # Only in the past can a path that was named be a submodule of its vault, or lie in one.
        is_past = options.at or self.sources
        is_inner = any(part.hidden or (is_past and (part.root or part.file)) for part in self.parts)
        if not (named or options.kind or self.bead or is_inner):
            return self
        return replace(self, options=replace(options, kind=()), bead=None, of_folders=True)

    def passes(self, part_index: int, blob: int) -> bool:
        return not self.blob_filter or self.blob_filter.admits(
            self.parts[part_index].vault.id, blob
        )

    def is_narrow(self, part: Part) -> bool:
        """Whether the scope may be a small piece of its vault."""
        narrowed = self.options.collection or self.bead or self.caller.is_narrowed
        return bool(part.root or part.file or narrowed)

    def condition(self, part: Part, files: Sequence[str] = ()) -> str:
        """SQL for whether the file `f` is in `part`. `files` stand in for the part's one file."""
        options = self.options
        folder = join(part.root, clean_path(options.collection or ""))
        path, tests = "f.path", [allowed(part, self.caller), within(folder)]
        if self.of_folders:
            path = FILE_INSIDE
            tests[1] = f"({tests[1]} OR {literal(folder + '/')} ^@ (f.path || '/'))"
        if part.file:
            tests.append(_is_one_of(self._rows(files or [part.file])))
        tests += [f"NOT (f.path = {literal(other)} OR {within(other)})" for other in part.outside]
        if self.bead:
            tests.append(_in_bead(part, self.bead))
        if kinds := words(options.kind):
            inner = rf"^(?:.*/)?\.agents/{GUID}(/.*)"
            inside = f"substring({part.bead_path_sql()} FROM {literal(inner)})"
            kind = f"coalesce(substring({inside} FROM '/(notes|chats|skills)/'), 'other')"
            tests.append(f"{inside} IS NOT NULL AND {kind} IN ({', '.join(map(literal, kinds))})")
        if not part.file or options.files_from is not None:
            by_name = self.names.unentered_tests if self.of_folders else self.names.tests
            tests += by_name(_below(part.root, path), part.glob_lead)
        if part.listed is not None:
            tests.append(_is_one_of(self._rows(part.listed)))
        # As in ripgrep, a glob that names a file outranks the ignore files, but not for its folder.
        is_named = self.names.has_including_glob
        if folders := [literal(p) for p in part.hidden if p.endswith("/")]:
            tests.append(f"NOT {path} ^@ ANY(ARRAY[{', '.join(folders)}])")
        if not is_named and (files := [literal(p) for p in part.hidden if not p.endswith("/")]):
            tests.append(f"f.path NOT IN ({', '.join(files)})")
        return " AND ".join(test for test in tests if test != "true") or "true"

    def _rows(self, files: Sequence[str]) -> Iterable[str]:
        """These paths; or with `of_folders`, these and every folder above them."""
        if not self.of_folders:
            return files
        return dict.fromkeys(path for file in files for path in accumulate(file.split("/"), join))

    def files(self, columns: str = "f.vault, f.path, f.blob, f.is_document") -> str:
        """A query for every file in scope, with its `part_index`."""
        return " UNION ALL ".join(
            f"SELECT {group.part_index} AS part_index, {columns} "
            f"FROM {group.source} WHERE {group.condition}"
            for group in self.groups
        )


def _looked_up(column: str, keys: Sequence[object], values: Sequence[int]) -> str:
    """SQL for the value of the key in `column`. A join could be planned to try every key."""
    table = json.dumps(dict(zip(keys, values, strict=True)), ensure_ascii=False)
    return f"({literal(table)}::jsonb -> {column})::int"


def allowed(part: Part, caller: Caller) -> str:
    """SQL for whether the caller's token may read the file `f`."""
    collection = within(caller.collection)
    return f"{collection} AND {_in_bead(part, caller.bead)}" if caller.bead else collection


def is_listed(part: Part) -> str:
    return "true" if part.listed is None else _is_one_of(part.listed)


def _is_one_of(paths: Iterable[str]) -> str:
    return f"f.path = ANY({literal(text_array(paths))}::text[])"


def within(folder: str) -> str:
    if not folder:
        return "true"
    # '0' follows '/' in ASCII, so the range is everything below the folder.
    return f"(f.path > {literal(folder + '/')} AND f.path < {literal(folder + '0')})"


def _below(root: str, path: str = "f.path") -> str:
    return f"substr({path}, {len(root) + 2})" if root else path


def _in_bead(part: Part, guid: str) -> str:
    either_case = "".join(f"[{c}{c.upper()}]" if c.isalpha() else escape(c) for c in guid)
    return f"{part.bead_path_sql()} ~ " + literal(rf"(?:^|/)\.agents/{either_case}/")
