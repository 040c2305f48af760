"""Leaving out of a scope what `.ignore` and `.rgignore` files hide."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from beadgrep_pg.options.declare import words
from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.engine.sync_cache import until_next_sync
from beadgrep_pg.search.scope.parts import FILE_INSIDE, IS_UNENTERED, Part, Scope, within
from beadgrep_pg.sources import dotignore
from beadgrep_pg.store.connection import Connection


def without_ignored(conn: Connection, scope: Scope) -> Scope:
    if not any(part.ignores for part in scope.parts):
        return scope
    parts = [
        part._replace(hidden=_hidden_in(conn, scope, part), ignores=()) for part in scope.parts
    ]
    return replace(scope, parts=parts)


def _hidden_in(conn: Connection, scope: Scope, part: Part) -> tuple[str, ...]:
    """Paths from the vault's root. A folder's ends in a slash."""
    if not part.ignores:
        return ()
    vault, lead = part.vault, f"{part.root}/" if part.root else ""

    def match_all() -> Iterable[str]:
        listed = (
            f"SELECT CASE WHEN {IS_UNENTERED} THEN {FILE_INSIDE} ELSE path END "
            f"FROM {part.files} f WHERE vault = {vault.id} AND {within(part.root)}"
        )
        paths = (part.shown(path) for (path,) in run(conn, listed))
        is_named = partial(scope.names.includes_folder, lead=part.glob_lead)
        found = dotignore.hidden(part.ignores, os.path.join(vault.source, lead), paths, is_named)
        return (lead + path for path in found)

    # Matching every path takes longer than a search, and turns only on the paths and the rules.
    globs = words(scope.options.glob), words(scope.options.iglob), part.glob_lead
    return until_next_sync(conn, [part], (part.root, part.commit, part.ignores, globs), match_all)
