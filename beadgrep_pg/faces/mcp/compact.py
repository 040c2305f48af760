"""Replies without what an agent did not ask for, since it pays for every character."""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import joined, notices_in

_RESULT = ("uri", "vault", "path", "title")
_MEASUREMENTS = ("resource_type", "revision", "content_hash", "payload_placement")
_CHANGE = ("path", "uri", "line", "change", "text")
_POSITIONS = ("col", "spans")
_OF_THE_SEARCH = ("results", "returned_docs", "returned_matches")
_HUNK_HEADER = re.compile(r"(?m)^@@ -(\d+),(\d+) \+(\d+),(\d+) @@\n")
_DIFF_LINE = re.compile(r"[^\n]*\n(?:\\[^\n]*\n)?")
"""With the note that may follow it, of a missing line ending."""


def compacted(reply: Mapping[str, Any], asked: Mapping[str, Any]) -> dict[str, Any]:
    """The reply of a search, a replace or a move. `asked` has the call's arguments."""
    if reply.get("dry_run"):
        diffs = [_diff(diff, keeps_context=bool(asked.get("context"))) for diff in reply["diffs"]]
        return _without_results(reply) | {"diffs": diffs}
    if asked["plan_id"]:
        return _without_results(reply)
    if "commits" in reply:
        return {**reply, "commits": list(map(_commit, reply["commits"]))}
    if "results" not in reply:
        return dict(reply)
    return {**reply, "results": [_result(result, asked) for result in reply["results"]]}


def _result(result: Mapping[str, Any], asked: Mapping[str, Any]) -> dict[str, Any]:
    kept = list[str](_RESULT)
    if asked["measurement_include_text_files"]:
        kept += _MEASUREMENTS
    if "bead" in result and (asked["bead"] or asked["kind"]):
        kept.append("bead")
    if result["total_matches"] > len(result["matches"]):
        kept.append("total_matches")
    matches = [
        {key: value for key, value in match.items() if key not in _POSITIONS}
        for match in result["matches"]
    ]
    return {key: result[key] for key in kept} | {"matches": matches}


def _commit(commit: Mapping[str, Any]) -> dict[str, Any]:
    changes = [{key: change[key] for key in _CHANGE} for change in commit["changes"]]
    return {**commit, "changes": changes}


def _without_results(reply: Mapping[str, Any]) -> dict[str, Any]:
    """A preview's diffs show each changed line, so the search's own list of them is left out."""
    rest = {key: value for key, value in reply.items() if key not in _OF_THE_SEARCH}
    hints = notices_in(reply.get("hint", ""))
    others = [each for each in hints if each.code != NoticeCode.REPLACE_HITS_CUT]
    if len(others) < len(hints):  # Only that list was cut.
        del rest["hint"], rest["truncation"]
        rest |= {"truncated": False, "hint": joined(others)} if others else {"truncated": False}
    return rest


def _diff(diff: Mapping[str, Any], keeps_context: bool) -> dict[str, Any]:
    names = {key: diff[key] for key in ("uri", "path", "moved_from") if key in diff}
    return names | {"diff": diff["diff"] if keeps_context else without_context(diff["diff"])}


def without_context(diff: str) -> str:
    """A unified diff with only its changed lines, as `diff -U0` gives it."""
    header, *rest = _HUNK_HEADER.split(diff)
    pieces = [header]
    for index in range(0, len(rest), 5):
        old_first, old_count, new_first, new_count = map(int, rest[index : index + 4])
        # How many lines lie above. An empty range is named by the line before it.
        old, new = old_first - bool(old_count), new_first - bool(new_count)
        lines = _DIFF_LINE.findall(rest[index + 4])
        for is_context, run in groupby(lines, lambda line: line[0] == " "):
            some = list(run)
            in_old, in_new = (sum(line[0] != other for line in some) for other in "+-")
            if not is_context:
                ranges = f"-{old + bool(in_old)},{in_old} +{new + bool(in_new)},{in_new}"
                pieces += [f"@@ {ranges} @@\n", *some]
            old, new = old + in_old, new + in_new
    return "".join(pieces)
