"""The three shapes of a search's reply: hits, counts and files."""

import json
from collections.abc import Iterator, Sequence

from beadgrep_pg.events import Line, with_context
from beadgrep_pg.options.query import Query
from beadgrep_pg.prose.outline import sections
from beadgrep_pg.replies import Counts, Cut, Files, Hits, Match, Place, Reply, Result
from beadgrep_pg.search.engine.findings import Findings, Found
from beadgrep_pg.search.engine.run import FollowUp, Search
from beadgrep_pg.search.results.budget import (
    LIMITS,
    MAX_LIST_BYTES,
    SNIPPETS_PER_REPLY,
    Budget,
    json_chars,
    snippet,
    within_bytes,
)
from beadgrep_pg.search.results.cursor import Cursor
from beadgrep_pg.search.results.fetcher import BlobInfo
from beadgrep_pg.search.results.remarks import remarks, totals
from beadgrep_pg.search.scope.bead_places import located

_MAX_SPANS = 100
_SHORTEST_URI = "akb://v/doc/x"
# Characters set aside under `max_chars`: for the totals and the fields of a truncation, and for
# the JSON around one line of context.
_FIXED_FIELDS_CHARS = 600
_CONTEXT_LINE_CHARS = 30

_HitWithContext = tuple[Line, list[Line]]


def file_limit(query: Query) -> int:
    """How many files to find. One more than a reply can hold shows whether it is cut."""
    return (MAX_LIST_BYTES // len(_SHORTEST_URI) if query.is_list else query.limit) + 1


def listing(search: Search) -> Counts | Files:
    query = search.query
    findings = search.find(file_limit(query))
    follow_up = search.follow_up(findings)
    common = _common_fields(search, findings, follow_up)
    budget = _budget(search, common)
    counted = [(search.uri(file), file.matches) for file in findings.files]
    listed = within_bytes(counted, lambda item: len(item[0].encode()) + len('"",'))
    if query.max_chars:
        for_cursor = 2 * max(map(json_chars, listed), default=0)  # It holds a path, in base64.
        listed = within_bytes(listed, json_chars, budget.characters - for_cursor)
    truncation: Cut = {}
    if len(listed) < len(counted):
        budget.leave_out_files()
        cursor = search.cursor._replace(after=findings.files[len(listed) - 1].key)
        truncation = budget.truncation(
            len(listed), lambda: cursor.encode(query, search.scope), follow_up.phrase_hint
        )
    if query.is_count:
        return Counts({**common, **totals(findings), "by_doc": dict(listed), **truncation})
    files = [uri for uri, _ in listed]
    return Files({**common, "n_files": findings.total_docs, "files": files, **truncation})


def hits(search: Search) -> Hits:
    query = search.query
    findings = search.find(file_limit(query))
    follow_up = search.follow_up(findings)
    common = _common_fields(search, findings, follow_up)
    budget = _budget(search, common)
    results, cursor = _page(search, findings, budget)
    truncation = budget.truncation(
        query.limit, lambda: cursor.encode(query, search.scope), follow_up.phrase_hint
    )
    return {
        **common,
        "returned_docs": len(results),
        "returned_matches": budget.matches,
        **totals(findings),
        **truncation,
        "results": results,
    }


def _common_fields(search: Search, findings: Findings, follow_up: FollowUp) -> Reply:
    query = search.query
    return {"pattern": query.as_given, "regex": query.regex, **remarks(search, findings, follow_up)}


def _budget(search: Search, common: Reply) -> Budget:
    if not search.query.max_chars:
        return Budget(None)
    overhead = json_chars(common) + _FIXED_FIELDS_CHARS + len(search.query.cursor or "")
    return Budget(search.query.max_chars, overhead)


def _page(search: Search, findings: Findings, budget: Budget) -> tuple[list[Result], Cursor]:
    """As many results as the budget allows, and the cursor that follows them."""
    query = search.query
    files = findings.files[: query.limit]
    if len(findings.files) > len(files):
        budget.leave_out_files()
    after = search.cursor.after
    # A file that was left unfinished may have changed since, and match no more.
    found_keys = {file.key for file in findings.files}
    last_key = findings.files[-1].key if findings.files else after
    unfinished = {
        key: line
        for key, line in search.cursor.unfinished.items()
        if key in found_keys or key > last_key
    }
    results = []
    blobs = search.fetcher.blobs(files)
    owed = _owed_hits(search, findings, files, blobs)
    for file, blob, place, hits in zip(files, blobs, search.places.of(files), owed, strict=True):
        if query.max_chars:
            # The path may also stand twice in the cursor, in base64.
            budget.charge(_result(search, file, blob, place, []), 3 * len(file.path.encode()))
        matches, is_finished = _matches_that_fit(hits, blob, budget, query.max_chars)
        if matches or is_finished:
            after = max(after, file.key)
            unfinished.pop(file.key, None)
        if matches:
            results.append(_result(search, file, blob, place, matches))
            if not is_finished:
                unfinished[file.key] = matches[-1]["line"]
        if budget.is_spent:
            break
    return results, Cursor(after, unfinished)


def _owed_hits(
    search: Search, findings: Findings, files: Sequence[Found], blobs: Sequence[BlobInfo]
) -> Iterator[Iterator[_HitWithContext]]:
    """For each file, the hits that no earlier page has returned."""
    query, unfinished = search.query, search.cursor.unfinished
    reader = search.reader(findings, query.around, _MAX_SPANS)
    for file, blob, lines in reader.read(files, blobs, shown=unfinished):
        hits = with_context(search.blamed(file, blob, lines), query.around, query.max_count)
        last_shown = unfinished.get(file.key, 0)
        yield ((hit, context) for hit, context in hits if hit["line"] > last_shown)


def _matches_that_fit(
    hits: Iterator[_HitWithContext], blob: BlobInfo, budget: Budget, max_chars: int | None
) -> tuple[list[Match], bool]:
    """As many of one file's hits as fit in the budget, and whether that was all of them."""
    matches: list[Match] = []
    file_bytes = 0
    outline = json.loads(blob.outline) if max_chars and blob.outline else []
    for line, context in hits:
        match, size, is_shortened = _match(line, context, max_chars)
        if max_chars:  # The section takes characters too, so it cannot wait for `_result`.
            match["section"] = sections(outline, [line["line"]])[0]
            budget.charge(match)
        file_bytes += size
        if not budget.admit(
            size,
            is_shortened=is_shortened,
            per_resource_match_limit=len(matches) >= LIMITS["matches_per_resource"],
            per_resource_snippet_byte_limit=file_bytes > LIMITS["snippet_bytes_per_resource"],
        ):
            return matches, False
        matches.append(match)
    return matches, True


def _result(
    search: Search, file: Found, blob: BlobInfo, place: Place | None, matches: list[Match]
) -> Result:
    location = located(search.scope.parts[file.part_index], file, blob, place)
    if blob.outline:
        chains = sections(json.loads(blob.outline), [match["line"] for match in matches])
        for match, chain in zip(matches, chains, strict=True):
            match["section"] = chain
    return {
        **location,
        "collection": location["path"].rpartition("/")[0],
        "payload_placement": "pg-lines-v1",
        "resource_type": "document" if file.is_document else "file",
        "revision": blob.oid,
        "content_hash": blob.content_hash,
        "total_matches": file.matches,
        "matches": matches,
    }


def _match(line: Line, context: list[Line], max_chars: int | None) -> tuple[Match, int, bool]:
    """A hit as a reply shows it, the bytes of its text, and whether any of that was shortened."""
    first_column = line["spans"][0][0] if line["spans"] else 0
    max_bytes = LIMITS["snippet_bytes"]
    if max_chars:
        max_bytes = min(max_bytes, max_chars // SNIPPETS_PER_REPLY)
    offset, text, size = snippet(line["text"], first_column, max_bytes)
    is_shortened = len(text) < len(line["text"])
    spans = line["spans"][:_MAX_SPANS]
    if is_shortened:
        spans = [
            (start - offset, min(end - offset, len(text)))
            for start, end in spans
            if start - offset <= len(text)
        ]
    match: Match = {
        "line": line["line"],
        "col": first_column + 1,
        "section": "",
        "text": text,
        "spans": list(map(list, spans)),
    }
    if "end_line" in line:
        match["end_line"] = line["end_line"]
    if "blame" in line:
        match = {**match, **line["blame"]}
    if context:
        # One hit's context must fit in a file's share of the bytes, and in a quarter of
        # `max_chars`. The nearest lines are taken first.
        match["context"], characters_left = [], (max_chars or 0) // 4
        for other in sorted(context, key=lambda other: abs(other["line"] - line["line"])):
            shown = snippet(other["text"], 0, max_bytes)
            is_shortened |= len(shown.text) < len(other["text"])
            if max_chars:
                characters_left -= json_chars(shown.text) + _CONTEXT_LINE_CHARS
            if size + shown.size + 1 > LIMITS["snippet_bytes_per_resource"] or characters_left < 0:
                is_shortened = True
                break
            match["context"].append({"line": other["line"], "text": shown.text})
            size += shown.size + 1
        match["context"].sort(key=lambda other: other["line"])
    return match, size, is_shortened
