"""Keeping a tool's result under the size that clients accept, and saying how to get the rest.

A search and a preview are given the limit as `max_chars`, and the service pages them with a cursor.
This module cuts the other results, and whatever a replace adds to its reply.
"""

import json
from bisect import bisect_right
from collections.abc import Callable
from typing import Any

# The lists that may be cut, in that order, each with a hint on how to get the rest.
_LISTS = {
    "results": "Search without replace for the hits, or narrow the search.",
    "diffs": "The plan is whole; POST /api/v1/replace gives a diff of any size.",
    "hits": "The plan is whole; POST /api/v1/replace gives all the hits of a document.",
    "excluded_hits": "All that were named are left out.",
    "replacements": "The change is whole; GET /api/v1/campaigns/ID lists all of its commits.",
    "spellings": "Preview a collection or a glob at a time for more spellings.",
    "links": "For the rest, add that number to offset.",
    "sections": "Name a section or a pattern, or read on by line with akb_get.",
    "outline": "Name a section for the headings under it.",
    "vaults": "Raise offset by that many for the next; GET /api/v1/vaults lists them all.",
    "items": "Raise offset by that many for the next.",
    "history": "GET /api/v1/history lists more.",
    "left_alone": "GET /api/v1/campaigns/ID names every file that was left alone.",
    "warnings": "Narrow the scope for the other warnings.",
}
_COUNTED = ("results", "links", "sections", "outline", "vaults", "items")


def text_of(result: object) -> str:
    text = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace").decode()


def truncated_json(result: Any, limit: int) -> str:
    """`result` as JSON of under `limit` characters."""

    def largest_that_fits(count: int, cut: Callable[[int], Any]) -> Any:
        fits = bisect_right(range(count + 1), limit - 1, key=lambda n: len(text_of(cut(n))))
        return cut(max(fits - 1, 0))

    def is_long() -> bool:
        return len(text_of(result)) >= limit

    if "content" in result and is_long():
        result = largest_that_fits(len(result["content"]), lambda size: _first_lines(result, size))
    if "diff" in result and is_long():
        result = largest_that_fits(len(result["diff"]), lambda size: _start_of_diff(result, size))
    if "ranked" in result and is_long():
        ranked = result["ranked"]
        result = largest_that_fits(
            ranked["returned"], lambda n: result | {"ranked": _first(ranked, "results", n)}
        )
    for vault in result.get("vaults", ()) if is_long() else ():
        if len(vault["collections"]) > 20:
            vault["collections"] = [name for name in vault["collections"] if "/" not in name][:20]
            result |= {"truncated": True, "hint": "GET /api/v1/vaults lists more collections."}
    for key in (key for key in _LISTS if result.get(key)):
        if is_long():
            result = largest_that_fits(len(result[key]), lambda count: _first(result, key, count))  # noqa: B023
    return text_of(
        largest_that_fits(limit, lambda size: _clipped(result, size)) if is_long() else result
    )


def _first(result: Any, key: str, count: int) -> Any:
    items = result[key]
    some = dict(list(items.items())[:count]) if isinstance(items, dict) else items[:count]
    earlier = "" if key == "links" else result.get("hint", "")  # Its offset no longer holds.
    hint = f"{earlier} Only {count} of the {key} fit. {_LISTS[key]}".strip()
    cut = result | {key: some, "truncated": True, "hint": hint}
    if key == "items":
        cut["hint"] = f"For the rest, pass offset {result['offset'] + count}."
    if key == "diffs":
        cut["diffs_truncated"] = True
    elif key in _COUNTED and "returned" in result:
        cut["returned"] = count
    elif key == "results":
        if "diffs" not in result:  # A preview's cursor goes by its diffs.
            cut.pop("next_cursor", None)
        cut |= {"returned_docs": count, "returned_matches": sum(len(r["matches"]) for r in some)}
    return cut


def _first_lines(document: Any, size: int) -> Any:
    content = document["content"][:size]
    content = content[: content.rfind("\n") + 1] or content
    last = document["start_line"] + max(content.count("\n"), 1) - 1
    hint = f"The text is cut. For the rest, pass start_line {last + 1}."
    if not content.endswith("\n"):
        hint = (
            f"Line {last} is too long, and its end is left out: akb_grep shows any part of it. "
            f"For the lines after it, pass start_line {last + 1}."
        )
    return document | {"content": content, "end_line": last, "truncated": True, "hint": hint}


def _start_of_diff(result: Any, size: int) -> Any:
    hint = "The diff is cut. To read the whole document as it was, pass akb_get that version."
    diff = result["diff"][: result["diff"].rfind("\n", 0, size) + 1]
    return result | {"diff": diff, "truncated": True, "hint": hint}


def _clipped(value: Any, size: int) -> Any:
    """Shorten every string and list. The last resort, as for an error that quotes many paths."""
    if isinstance(value, dict):
        return {key: _clipped(item, size) for key, item in value.items()}
    if isinstance(value, list):
        return [_clipped(item, size) for item in value[: size // 20]]
    return f"{value[:size]}…" if isinstance(value, str) and len(value) > size else value
