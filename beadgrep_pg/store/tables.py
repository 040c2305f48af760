"""Which tables hold a vault's files and lines, and how a statement reaches them.

There are four kinds. Code outside `store` asks a `Tables` for names and conditions, and never
needs to know which kind it has.
"""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from beadgrep_pg.store.queries import integers, literal, queries

FEW_VAULTS = 8
"""An index is searched once for each vault that a statement names, so it is given at most this
many. `matching_lines` in SQL has the same number."""
SHARED_SAMPLE = 0
"""The key in `trigram_shares` of the sample that all small vaults share."""


@dataclass(frozen=True)
class Tables:
    """The tables that all small vaults share. Equal `Tables` can be searched by one statement."""

    suffix: str | None = None
    """A large vault's `own_tables`, as `matching_lines` in SQL takes it."""

    @property
    def is_large(self) -> bool:
        """Whether they are of one large vault, which is planned from statistics of its own."""
        return self.suffix is not None

    @property
    def is_exclusive(self) -> bool:
        """Whether `lines` and `blocks` hold no other vault's rows."""
        return False

    @property
    def joins_any_table(self) -> bool:
        """Whether one statement can read them beside `vaults` and the like, in one snapshot."""
        return True

    @property
    def indexed(self) -> "Tables | None":
        """The tables in which an index can be searched, if there are any."""
        return self

    @property
    def lines(self) -> str:
        return "blob_lines"

    @property
    def blocks(self) -> str:
        return "line_blocks"

    @property
    def blobs(self) -> str:
        return "blobs"

    def files(self, vault: int, commit: str | None = None) -> str:
        """A FROM item that has the vault's files, as of `commit` if one is given. It may have
        other vaults' files too."""
        if commit:
            return f"(SELECT * FROM revision_files WHERE commit = {literal(commit)})"
        return "files"

    def holding(self, blob: int) -> "Tables":
        """The tables that have this blob and its lines."""
        return self

    def route(self, vaults: Collection[int], column: str = "vault") -> str:
        """A condition to put on each table in a statement. It changes no result."""
        return "true"

    def on_coordinator(self, query: str) -> str:
        """`query`, which has a column `vault`, in a form that runs on the server that has the
        table `vaults`, whatever it is joined to."""
        return query

    def sample_key(self, vault: int) -> int:
        """Where `trigram_shares` says how common each trigram is among the vault's lines."""
        return vault if self.is_large else SHARED_SAMPLE

    def looks_up_files(self, vaults: Collection[int]) -> bool:
        """Whether a blob's files should be found by a lateral lookup, and not by a join."""
        return True

    def all_lines(self, indexed_lines: str, test: str, *, is_only_listing: bool) -> str:
        """A query for all the lines that pass `test`, given one for those in `indexed`.
        `is_only_listing` says that the search has read no other list of files from disk."""
        return indexed_lines


@dataclass(frozen=True)
class Own(Tables):
    """On one server, a large vault has a child of `blob_lines` and one of `line_blocks`."""

    @property
    def is_exclusive(self) -> bool:
        return True

    @property
    def lines(self) -> str:
        return f"blob_lines{self.suffix}"

    @property
    def blocks(self) -> str:
        return f"line_blocks{self.suffix}"


@dataclass(frozen=True)
class Sharded(Tables):
    """On Citus every vault is in the shared tables, which are distributed by vault."""

    @property
    def joins_any_table(self) -> bool:
        return False

    def route(self, vaults: Collection[int], column: str = "vault") -> str:
        # Citus asks every worker about a table that lacks this, even where a join implies it.
        return is_among(vaults, column)

    def on_coordinator(self, query: str) -> str:
        # Citus does not send a subquery to a worker if it joins a table of the coordinator.
        return f"SELECT q.* FROM ({query}) q JOIN vaults ON vaults.id = q.vault"

    def looks_up_files(self, vaults: Collection[int]) -> bool:
        return len(vaults) == 1  # Citus cannot run a lateral lookup across shards.


@dataclass(frozen=True, kw_only=True)
class Temporary(Tables):
    """Files that one search has read from disk, and loaded with `store.temporary`.

    Their blobs have negative ids, so that they can stand beside a vault's stored blobs.
    """

    listing: int
    """Tells these files from those that the search has read for its other parts."""
    stored: Tables | None = None
    """The vault's own tables, if the files from disk only add to those that it has stored."""

    @property
    def indexed(self) -> Tables | None:
        return self.stored

    @property
    def lines(self) -> str:
        return "temporary_lines"

    @property
    def blobs(self) -> str:
        return "temporary_blobs"

    def files(self, vault: int, commit: str | None = None) -> str:
        name = "files_with_stored" if self.stored else "files"
        return queries("temporary")[name].format(listing=self.listing, vault=vault)

    def holding(self, blob: int) -> Tables:
        return self.stored if self.stored and blob > 0 else _ANY_LISTING

    def looks_up_files(self, vaults: Collection[int]) -> bool:
        return False  # The table has just been analysed, so the planner chooses well.

    def all_lines(self, indexed_lines: str, test: str, *, is_only_listing: bool) -> str:
        name = "lines" if is_only_listing else "lines_of_listing"
        from_disk = queries("temporary")[name].format(test=test, listing=self.listing)
        if not indexed_lines:
            return from_disk
        # OFFSET makes Citus fetch a worker's rows before it combines them with temporary ones.
        return f"({indexed_lines} OFFSET 0) UNION ALL {from_disk}"


_ANY_LISTING = Temporary(listing=0)

VaultTables = tuple[int, Tables]
"""A vault's id, and the tables in which a search reads it."""


def new_suffix(vault: int) -> str:
    """The suffix for the names of a large vault's next tables, which are filled while searches
    still read its last."""
    return f"_{vault}_{secrets.token_hex(3)}"


def is_among(vaults: Collection[int], column: str = "vault") -> str:
    """The condition that `column` is one of `vaults`. Citus plans an equality much faster."""
    if len(vaults) == 1:
        return f"{column} = {min(vaults)}"
    return f"{column} = ANY({integers(vaults)})"


def route_all(sources: Sequence[VaultTables]) -> str:
    """An SQL condition that keeps a statement to the shards of `sources`, as in `Tables.route`."""
    sharded = {vault for vault, tables in sources if isinstance(tables.indexed, Sharded)}
    return is_among(sharded) if sharded else "true"


def rows_of(table: Literal["blobs", "blob_properties"], sources: Sequence[VaultTables]) -> str:
    """A FROM item with the rows of `table` for all of `sources`, stored or temporary."""
    selects = []
    if any(isinstance(tables, Temporary) for _, tables in sources):
        selects.append(f"SELECT * FROM temporary_{table}")
    if not selects or any(tables.indexed for _, tables in sources):
        columns = "*, NULL AS text" if table == "blobs" else "*"  # A temporary blob has its text.
        selects.append(f"SELECT {columns} FROM {table} WHERE {route_all(sources)}")
    return f"({' UNION ALL '.join(selects)})"
