"""The three shapes of a reply, each within its bounds."""

import json
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TypeVar

from beadgrep_pg.events import Line, with_context
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, joined
from beadgrep_pg.prose.outline import sections
from beadgrep_pg.replies import Counts, Cut, Files, Hits, Match, Place, Reply, Result
from beadgrep_pg.search.engine.find import Found
from beadgrep_pg.search.engine.run import Search
from beadgrep_pg.search.results.fetcher import Blob
from beadgrep_pg.search.scope.bead_places import located

LIMITS = {
    "matches_per_resource": 1000,
    "total_matches": 5000,
    "snippet_bytes": 4096,
    "snippet_bytes_per_resource": 262144,
    "total_snippet_bytes": 1048576,
}
MAX_LIST_BYTES = 2**20
LINES_CUT = Notice(NoticeCode.TEXT_CUT, "Long lines are cut to a window around the match.")
MORE_PAGES = Notice(
    NoticeCode.MORE_PAGES,
    "The totals are exact, but the reply is cut. For the rest, pass next_cursor as "
    "{option:cursor}.",
)
_MAX_SPANS = 100
_Item = TypeVar("_Item")


def cut(reasons: Collection[str], resources: int, hint: str) -> Cut:
    """What any reply says when it does not hold everything."""
    return {
        "truncated": True,
        "truncation": {"reasons": sorted(reasons), "limits": {"resources": resources} | LIMITS},
        "hint": hint,
    }


def within_bytes(
    items: Sequence[_Item], size: Callable[[_Item], int], room: float = MAX_LIST_BYTES
) -> Sequence[_Item]:
    """As many of `items` as a reply's list may hold."""
    total = 0
    for count, item in enumerate(items):
        total += size(item)
        if total > room:
            return items[: max(count, 1)]
    return items


def listing(search: Search) -> Counts | Files:
    search.count(MAX_LIST_BYTES // len("akb://v/doc/x") + 1)
    counted = [(search.uri(file), file.matches) for file in search.files]
    said = _reply(search)
    listed = within_bytes(counted, lambda item: len(item[0].encode()) + 3)
    if search.query.max_chars:
        listed = within_bytes(
            listed, json_chars, _room(search, said) - max(map(json_chars, listed), default=0) * 2
        )
    rest: Cut = {}
    if len(listed) < len(counted):
        search.cursor.after = search.files[len(listed) - 1][:2]
        rest = _continued(search, {"resource_limit"}, len(listed))
    if search.query.is_count:
        return Counts({**said, **search.totals, "by_doc": dict(listed), **rest})
    files = [uri for uri, _ in listed]
    return Files({**said, "n_files": search.totals["total_docs"], "files": files, **rest})


def hits(search: Search) -> Hits:
    search.count(search.query.limit + 1)  # One more than a reply holds shows whether it was cut.
    return _Page(search).build()


def _reply(search: Search) -> Reply:
    return {"pattern": search.query.as_given, "regex": search.query.regex, **search.remarks()}


def json_chars(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False)) + 2


def _room(search: Search, said: Reply) -> float:
    """The characters that `max_chars` leaves for hits, after the totals and a cut's notice."""
    most = search.query.max_chars
    return most - json_chars(said) - 600 - len(search.query.cursor or "") if most else math.inf


def _continued(search: Search, reasons: set[str], resources: int) -> Cut:
    phrase_hints = [search.phrase_hint] if search.phrase_hint else []
    if reasons == {"snippet_byte_limit"}:
        return cut(reasons, resources, joined([LINES_CUT, *phrase_hints]))
    hint = joined([MORE_PAGES, *phrase_hints])
    return {**cut(reasons, resources, hint), "next_cursor": search.cursor.encode()}


class _Page:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._query = search.query
        self._reader = search.reader(search.query.around, _MAX_SPANS)
        self._reasons: set[str] = set()
        self._matches = self._bytes = 0
        self._said = _reply(search)
        self._room = _room(search, self._said)

    def build(self) -> Hits:
        search, cursor = self._search, self._search.cursor
        files = search.files[: self._query.limit]
        if len(search.files) > len(files):
            self._reasons.add("resource_limit")
        results = []
        listed = {file[:2] for file in search.files}
        # A document that was left unfinished may have changed since, and match no more.
        last = search.files[-1][:2] if search.files else cursor.after
        cursor.unfinished = {k: n for k, n in cursor.unfinished.items() if k in listed or k > last}
        blobs = search.fetcher.blobs(files)
        for file, blob, place, hits in zip(
            files, blobs, search.places.of(files), self._hits(files, blobs), strict=True
        ):
            if self._query.max_chars:  # The path may stand twice in the cursor as well.
                self._room -= json_chars(self._result(file, blob, place, [])) + 3 * len(
                    file.path.encode()
                )
            matches, finished = self._take(blob, hits)
            if matches or finished:
                cursor.after = max(cursor.after, file[:2])
                cursor.unfinished.pop(file[:2], None)
            if matches:
                results.append(self._result(file, blob, place, matches))
                if not finished:
                    cursor.unfinished[file[:2]] = matches[-1]["line"]
            if self._reasons & {"total_match_limit", "total_snippet_byte_limit", "character_limit"}:
                break
        rest: Cut = {"truncated": False}
        if self._reasons:
            rest = _continued(search, self._reasons, self._query.limit)
        return {
            **self._said,
            "returned_docs": len(results),
            "returned_matches": self._matches,
            **search.totals,
            **rest,
            "results": results,
        }

    def _hits(
        self, files: list[Found], blobs: list[Blob]
    ) -> Iterator[Iterator[tuple[Line, list[Line]]]]:
        """For each file, the hits that are still owed, each with its context."""
        for file, blob, own in self._reader.read(
            files, blobs, shown=self._search.cursor.unfinished
        ):
            lines = self._search.blamed(file, blob, own)
            shown = self._search.cursor.unfinished.get(file[:2], 0)
            hits = with_context(lines, self._query.around, self._query.max_count)
            yield (hit for hit in hits if hit[0]["line"] > shown)

    def _take(
        self, blob: Blob, hits: Iterator[tuple[Line, list[Line]]]
    ) -> tuple[list[Match], bool]:
        """The matches that fit, and whether those were all."""
        matches: list[Match] = []
        own_bytes, outline = 0, json.loads((self._query.max_chars and blob.outline) or "[]")
        for line, context in hits:
            match, size, is_cut = _match(line, context, self._query.max_chars)
            if self._query.max_chars:
                match["section"] = sections(outline, [line["line"]])[0]
                self._room -= json_chars(match)
            over = {
                "character_limit": self._room < 0 and self._matches > 0,
                "per_resource_match_limit": len(matches) >= LIMITS["matches_per_resource"],
                "total_match_limit": self._matches >= LIMITS["total_matches"],
                "per_resource_snippet_byte_limit": own_bytes + size
                > LIMITS["snippet_bytes_per_resource"],
                "total_snippet_byte_limit": self._bytes + size > LIMITS["total_snippet_bytes"],
            }
            if any(over.values()):
                self._reasons.update(reason for reason, is_over in over.items() if is_over)
                return matches, False
            if is_cut:
                self._reasons.add("snippet_byte_limit")
            matches.append(match)
            own_bytes += size
            self._bytes += size
            self._matches += 1
        return matches, True

    def _result(self, file: Found, blob: Blob, place: Place | None, matches: list[Match]) -> Result:
        named = located(self._search.scope.parts[file.rank], file, blob, place)
        if blob.outline:
            chains = sections(json.loads(blob.outline), [match["line"] for match in matches])
            for match, chain in zip(matches, chains, strict=True):
                match["section"] = chain
        return {
            **named,
            "collection": named["path"].rpartition("/")[0],
            "payload_placement": "pg-lines-v1",
            "resource_type": "document" if file.is_document else "file",
            "revision": blob.oid,
            "content_hash": blob.content_hash,
            "total_matches": file.matches,
            "matches": matches,
        }


def _match(line: Line, context: list[Line], max_chars: int | None) -> tuple[Match, int, bool]:
    """A hit as a reply shows it, the bytes of its text, and whether any of that was cut."""
    start = line["spans"][0][0] if line["spans"] else 0
    most = min(LIMITS["snippet_bytes"], (max_chars or 2**31) // 14)
    offset, text, size = snippet(line["text"], start, most)
    is_cut = len(text) < len(line["text"])
    spans = line["spans"][:_MAX_SPANS]
    if is_cut:
        spans = [
            (a - offset, min(b - offset, len(text))) for a, b in spans if a - offset <= len(text)
        ]
    match: Match = {
        "line": line["line"],
        "col": start + 1,
        "section": "",
        "text": text,
        "spans": list(map(list, spans)),
    }
    if "end_line" in line:
        match["end_line"] = line["end_line"]
    if "blame" in line:
        match = {**match, **line["blame"]}
    if context:
        match["context"], room = [], (max_chars or 0) // 4
        # The nearest lines first, so that one hit's context can never fill a document's share.
        for other in sorted(context, key=lambda other: abs(other["line"] - line["line"])):
            _, shown, more = snippet(other["text"], 0, most)
            is_cut |= len(shown) < len(other["text"])
            room -= json_chars(shown) + 30 if max_chars else 0
            if size + more + 1 > LIMITS["snippet_bytes_per_resource"] or room < 0:
                is_cut = True
                break
            match["context"].append({"line": other["line"], "text": shown})
            size += more + 1
        match["context"].sort(key=lambda other: other["line"])
    return match, size, is_cut


def snippet(text: str, position: int, most: int) -> tuple[int, str, int]:
    """The start, text and bytes of a snippet that holds `position`."""
    if len(text) <= most and (size := len(text.encode())) <= most:
        return 0, text, size
    start = max(0, position - most // 16)
    window = text[start : start + most].encode()[:most].decode(errors="ignore")
    return start, window, len(window.encode())
