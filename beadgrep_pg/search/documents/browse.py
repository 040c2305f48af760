"""Listing a folder's collections and documents."""

from beadgrep_pg.replies import Item, Listing
from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.results import advice
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import literal, queries
from beadgrep_pg.uri import make_uri


def browse(
    conn: Connection, scope: Scope, folder: str, depth: int, text: str, limit: int, offset: int
) -> Listing:
    """The scope is of one vault's `folder`. A negative `depth` has no limit."""
    vault = scope.parts[0].vault
    statement = queries("browse")["items"].format(
        files=scope.files(),
        blobs=scope.blobs,
        above=folder.count("/") + 1 if folder else 0,
        depth=min(depth, 10**6) if depth >= 0 else 10**6,
        text=literal(text),
        limit=limit,
        offset=offset,
    )
    rows, items = run(conn, statement), list[Item]()
    for _, path, title, documents in (row for row in rows if row[1] is not None):
        if documents is None:
            uri = make_uri(vault.name, path, True)
            items.append({"type": "document", "uri": uri, "path": path, "title": title})
        else:
            uri, name = f"akb://{vault.name}/coll/{path}", path.rpartition("/")[2]
            items.append(
                {
                    "type": "collection",
                    "uri": uri,
                    "path": path,
                    "title": name,
                    "documents": documents,
                }
            )
    total = rows[0][0]
    listing: Listing = {
        "vault": vault.name,
        "collection": folder,
        "total": total,
        "offset": offset,
        "returned": len(items),
        "truncated": offset + len(items) < total,
        "items": items,
    }
    if listing["truncated"]:
        listing["hint"] = advice.more_at_offset(offset + len(items))
    return listing
