"""The fields that every shape of reply ends with: hints, warnings and statistics."""

import time

from beadgrep_pg.notices import joined
from beadgrep_pg.options.declare import words
from beadgrep_pg.replies import Remarks, Totals
from beadgrep_pg.search.engine.findings import Findings
from beadgrep_pg.search.engine.run import FollowUp, Search
from beadgrep_pg.search.results import advice
from beadgrep_pg.search.scope import conditions, listed_files


def totals(findings: Findings) -> Totals:
    return {"total_docs": findings.total_docs, "total_matches": findings.total_matches}


def remarks(search: Search, findings: Findings, follow_up: FollowUp) -> Remarks:
    conn, scope, query = search.conn, search.scope, search.query
    fields: Remarks = {}
    if findings.text_files:
        fields["text_files_left_out"] = findings.text_files
    if query.has_regions:
        fields["skipped_matches"] = findings.left_out
    hints = [] if findings.total_docs else advice.why_empty(conn, scope, query, findings)
    if follow_up.phrase_matches:
        fields["phrase_matches"] = follow_up.phrase_matches
    if follow_up.phrase_hint:
        hints.append(follow_up.phrase_hint)
    if hints:
        fields["hint"] = joined(hints)
    if warnings := _warnings(search, findings):
        fields["warnings"] = warnings
    if follow_up.ranked:
        fields["ranked"] = follow_up.ranked
    if query.stats:
        [(on_standby,)] = conn.execute("SELECT pg_is_in_recovery()")
        # A method is chosen by how common the pattern is in the whole vault, which a narrowed
        # token must not learn.
        methods = [] if scope.caller.is_narrowed else list(findings.methods)
        fields["stats"] = {
            "freshness_ms": scope.freshness_ms,
            "standby": on_standby,
            "methods": methods,
            "index": bool(methods) and "scan" not in methods,
            "search_ms": round((time.perf_counter() - search.began) * 1000, 1),
        }
    return fields


def _warnings(search: Search, findings: Findings) -> list[str]:
    # A file that could not be read might have passed the conditions, so these are of all files.
    conn, scope, query = search.conn, search.whole_scope, search.query
    condition_texts = (*words(query.having), *words(query.lacking), *words(query.where))
    return [
        *scope.warnings,
        *listed_files.missing(conn, scope),
        *advice.skipped_files(conn, scope, bool(findings.total_docs)),
        *advice.encodings(conn, scope, query, *condition_texts),
        *conditions.warnings(conn, scope, query),
    ]
