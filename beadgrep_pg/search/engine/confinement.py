"""Keeping a token's regex away from text that the token may not read.

A search usually tests a vault's lines first, and looks up their files after. In a shared table,
PostgreSQL may even run the regex before it looks at a line's vault. But a regex can be written to
take minutes on just those lines that start with a guess, so whether the call timed out would tell
the token what the hidden lines say.
"""

from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.search.scope.blob_filter import BlobFilter
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import integers, queries


def is_needed(scope: Scope, matcher: Matcher, *, is_shared: bool = True) -> bool:
    """`is_shared` says that the table to be searched has other vaults' lines too."""
    caller = scope.caller
    return matcher.is_regex and (caller.is_narrowed or (is_shared and not caller.owns_all))


def blobs_in(conn: Connection, scope: Scope) -> BlobFilter:
    statement = queries("search")["scope_blobs"].format(files=scope.files("f.vault, f.blob"))
    rows = conn.execute(statement, prepare=False, binary=True)
    return BlobFilter({vault: set(blobs) for vault, blobs in rows}, is_allowlist=True)


def filters_only(conn: Connection, matcher: Matcher) -> Matcher:
    """A matcher that uses the same indexes but never runs the regex, and so passes more lines."""
    by_trigrams = None
    if matcher.by_trigrams and matcher.ascii_skeletons:
        values = [matcher.ascii_skeletons, matcher.folds]
        [(by_trigrams,)] = conn.execute(queries("search")["trigram_filter"], values)
    return matcher._replace(by_scan="true", by_trigrams=by_trigrams)


def guarded(in_scope: str, matcher: Matcher) -> str:
    """SQL for the exact test. Only CASE makes PostgreSQL evaluate two conditions in order."""
    return f"CASE WHEN {in_scope} THEN {matcher.by_scan} ELSE false END"


def matching_among(
    conn: Connection, scope: Scope, vaults: list[int], lines: str, matcher: Matcher
) -> str:
    """A query for those of the candidate `lines` that are in scope, and match."""
    in_scope = f"f.vault = ANY({integers(vaults)})"
    if scope.caller.is_narrowed:
        in_scope += f" AND {blobs_in(conn, scope).sql(vaults)}"
    return f"SELECT * FROM ({lines}) f WHERE {guarded(in_scope, matcher)}"
