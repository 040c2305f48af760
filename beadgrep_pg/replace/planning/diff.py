"""Comparing two versions of a file by lines: for a preview, and for taking a change back."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from beadgrep_pg.sequence_diff import compare
from beadgrep_pg.sources.text import decode


class Hunk(NamedTuple):
    """The lines `old[old_start:old_end]` became `new[new_start:new_end]`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


_CONTEXT = 2


def split(text: str) -> list[str]:
    """Lines with their endings."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def hunks(old: Sequence[str], new: Sequence[str], *, in_place: bool = False) -> list[Hunk]:
    """The hunks that turn `old` into `new`. With `in_place`, two versions of the same length are
    compared line by line."""
    if in_place and len(old) == len(new):
        runs = groupby(range(len(old)), lambda n: old[n] != new[n])
        changed = (list(run) for differs, run in runs if differs)
        return [Hunk(run[0], run[-1] + 1, run[0], run[-1] + 1) for run in changed]
    # Compare only what lies between the lines that both begin and end with.
    shorter = min(len(old), len(new))
    head = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - head) if old[-1 - n] != new[-1 - n]), shorter - head)
    old_middle, new_middle = old[head : len(old) - tail], new[head : len(new) - tail]
    # Without `autojunk`, its shortcut for repeated lines, the comparison is quadratic.
    opcodes = compare(old_middle, new_middle, autojunk=len(old_middle) > 2000).get_opcodes()
    return [Hunk(*(head + n for n in bounds)) for tag, *bounds in opcodes if tag != "equal"]


def unified(path: str, old_data: bytes, new_data: bytes, old_path: str | None = None) -> str:
    """A diff of the decoded text, for people."""
    old, new = (found.text if (found := decode(data)) else "" for data in (old_data, new_data))
    return _unified(path, split(old), split(new), old_path)


def patch(path: str, old_data: bytes, new_data: bytes) -> str:
    """A diff of the bytes, for `git apply`. Those that are not UTF-8 become surrogates."""
    old, new = (data.decode(errors="surrogateescape") for data in (old_data, new_data))
    return _unified(path, split(old), split(new))


def _unified(path: str, old: Sequence[str], new: Sequence[str], old_path: str | None = None) -> str:
    groups: list[list[Hunk]] = []
    for hunk in hunks(old, new, in_place=True):
        if groups and hunk.old_start - groups[-1][-1].old_end <= 2 * _CONTEXT:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    out = [f"--- a/{_printable(old_path or path)}\n+++ b/{_printable(path)}\n"]
    for group in groups:
        first, last = group[0], group[-1]
        lead, trail = min(_CONTEXT, first.old_start), min(_CONTEXT, len(old) - last.old_end)
        out.append(
            f"@@ -{_range(first.old_start - lead, last.old_end + trail)} "
            f"+{_range(first.new_start - lead, last.new_end + trail)} @@\n"
        )
        position = first.old_start - lead
        for hunk in group:
            out += _marked(" ", old[position : hunk.old_start])
            out += _marked("-", old[hunk.old_start : hunk.old_end])
            out += _marked("+", new[hunk.new_start : hunk.new_end])
            position = hunk.old_end
        out += _marked(" ", old[position : position + trail])
    return "".join(out)


def _printable(path: str) -> str:
    return re.sub(r"[\0-\x1f]", lambda control: ascii(control[0])[1:-1], path)


def _range(start: int, end: int) -> str:
    """Lines count from 1, and an empty range is named by the line before it."""
    return f"{start + 1 if end > start else start},{end - start}"


def _marked(sign: str, lines: Sequence[str]) -> Iterator[str]:
    for line in lines:
        yield sign + line + ("" if line.endswith("\n") else "\n\\ No newline at end of file\n")


def take_back(before: str, after: str, now: str) -> str | None:
    """`now` without the change from `before` to `after`. None if a later edit overlaps it."""
    old, new, current = split(before), split(after), split(now)
    # Later edits are found without line endings, so that converting those is no overlap.
    new_bare = [line.rstrip("\r\n") for line in new]
    current_bare = [line.rstrip("\r\n") for line in current]
    later_edits = deque(hunks(new_bare, current_bare))
    result: list[str] = []
    position = 0  # In `current`.
    shift = 0  # How far the later edits so far have moved the lines of `new`.
    for start, end, old_start, old_end in hunks(new, old, in_place=True):
        while later_edits:
            edit = later_edits[0]
            if (edit.old_start, edit.old_end) == (start, end):
                return None
            if edit.old_end > start:
                if edit.old_start < end:
                    return None
                break
            shift = edit.new_end - edit.old_end
            later_edits.popleft()
        if not _is_anchored(new_bare, current_bare, start, end, shift):
            return None
        restored, there = old[old_start:old_end], current[start + shift : end + shift]
        if there != new[start:end]:  # Only the line endings have changed since, and those stay.
            restored = _with_endings_of(there, restored)
        result += current[position : start + shift] + restored
        position = end + shift
    return "".join(result + current[position:])


def _with_endings_of(model: list[str], lines: list[str]) -> list[str]:
    endings = [line[len(line.rstrip("\r\n")) :] for line in model]
    inner = [endings[0] or "\n"] * (len(lines) - 1)
    return [
        line.rstrip("\r\n") + ending
        for line, ending in zip(lines, [*inner, endings[-1]], strict=False)
    ]


def _is_anchored(then: list[str], now: list[str], start: int, end: int, shift: int) -> bool:
    """Whether the lines found in `now` are those of `then[start:end]`, and not look-alikes.

    They are if a neighbour is still beside them, or if no neighbour has turned up elsewhere.
    """
    beside = [n for n in (start - 1, end) if 0 <= n < len(then)]
    if any(0 <= n + shift < len(now) and now[n + shift] == then[n] for n in beside):
        return True
    return not any(then[n] in now for n in beside)
