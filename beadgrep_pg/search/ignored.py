"""Leaving out of a scope what `.ignore` and `.rgignore` files hide."""

import os
from dataclasses import replace

from beadgrep_pg.search.find import run
from beadgrep_pg.search.scope import Part, Scope, within
from beadgrep_pg.sources import dotignore
from beadgrep_pg.store.database import Connection

_REMEMBERED = 32
# Matching every path takes longer than a search, and turns only on the paths and the rules.
_known: dict[object, tuple[str, ...]] = {}


def without_ignored(conn: Connection, scope: Scope) -> Scope:
    if not any(part.ignores for part in scope.parts):
        return scope
    parts = [part._replace(hidden=hidden_in(conn, part), ignores=()) for part in scope.parts]
    return replace(scope, parts=parts)


def hidden_in(conn: Connection, part: Part) -> tuple[str, ...]:
    """Paths from the vault's root. A folder's ends in a slash."""
    if not part.ignores:
        return ()
    vault, lead = part.vault, f"{part.root}/" if part.root else ""
    key = vault.key, vault.generation, part.root, part.commit, part.ignores
    if part.disk or (hidden := _known.get(key)) is None:
        listed = f"SELECT path FROM {part.files} f WHERE vault = {vault.id} AND {within(part.root)}"
        paths = (part.shown(path) for (path,) in run(conn, listed))
        found = dotignore.hidden(part.ignores, os.path.join(vault.source, lead), paths)
        hidden = tuple(lead + path for path in found)
        if len(_known) >= _REMEMBERED:
            _known.clear()
        if not part.disk:
            _known[key] = hidden
    return hidden
