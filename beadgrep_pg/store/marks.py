"""Keeping a vault's row on the coordinator in step with its rows on a Citus worker.

Citus commits the two together, but shows them at different moments, and gives each node a snapshot
of its own. So the worker keeps a mark: the generation that its rows have reached.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import TypeVar

from beadgrep_pg.store.bulk import copy_rows
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.failures import TableGone
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.tables import is_among

_Item = TypeVar("_Item")


def hold(conn: Connection, vault: int) -> None:
    """Wait for the last writer's commit to reach the worker, and keep the shard from moving until
    the transaction ends."""
    conn.execute(queries("citus")["hold_mark"], [vault])


def forget(conn: Connection, vault: int) -> None:
    conn.execute(queries("citus")["forget_mark"], [vault])


def advance(conn: Connection, vault: int, generation: int) -> None:
    forget(conn, vault)
    # A COPY makes Citus commit in two phases. After an UPDATE it would commit the worker first.
    copy_rows(conn, "index_marks", ("int4", "int8"), [(vault, generation)])


def read(conn: Connection, vaults: Collection[int]) -> dict[int, tuple[int, ...]]:
    """For each vault: its mark, then values that identify its shard and its worker's snapshot."""
    statement = queries("citus")["marks"].format(route=is_among(vaults))
    return {vault: tuple(mark) for vault, *mark in conn.execute(statement)}


def checked(
    conn: Connection, generations: Mapping[int, int], work: Callable[[], Iterable[_Item]]
) -> Iterator[_Item]:
    """What `work` reads from a snapshot that has these vaults at these generations or later. The
    last item is held back until it is known that no shard has moved meanwhile."""
    before = read(conn, generations)
    if any(before.get(vault, (0,))[0] < wanted for vault, wanted in generations.items()):
        hint = "Try again in a minute. If it stays so, sync the vault: its worker has lost rows."
        raise TableGone("unavailable", "A worker does not have the vault's last sync.", hint)
    held: list[_Item] = []
    for item in work():
        yield from held
        held = [item]
    if read(conn, generations) != before:
        raise TableGone("unavailable", "A vault was moved during the search.", "Try again.")
    yield from held
