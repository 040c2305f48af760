"""Comparing two versions of a file by lines: for a preview, and for taking a change back."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from beadgrep_pg.sequence_diff import compare
from beadgrep_pg.sources.text import decode

Hunk = tuple[int, int, int, int]
"""`old[a:b]` became `new[c:d]`."""

_CONTEXT = 2


def split(text: str) -> list[str]:
    """Lines with their endings."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def hunks(old: Sequence[str], new: Sequence[str], *, in_place: bool = False) -> list[Hunk]:
    """`in_place` says that where the counts agree, each line stands for the one of its number."""
    if in_place and len(old) == len(new):
        runs = groupby(range(len(old)), lambda n: old[n] != new[n])
        return [(ns[0], ns[-1] + 1) * 2 for differs, run in runs if differs for ns in [list(run)]]
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    tail = next((n for n in range(most - head) if old[~n] != new[~n]), most - head)
    a, b = old[head : len(old) - tail], new[head : len(new) - tail]
    # Without its shortcut for repeated lines, the comparison is quadratic.
    opcodes = compare(a, b, autojunk=len(a) > 2000).get_opcodes()
    return [
        (i + head, j + head, k + head, m + head) for tag, i, j, k, m in opcodes if tag != "equal"
    ]


def unified(path: str, old_data: bytes, new_data: bytes) -> str:
    """For people: of the files' text."""
    old, new = (found.text if (found := decode(data)) else "" for data in (old_data, new_data))
    return _unified(path, split(old), split(new))


def patch(path: str, old_data: bytes, new_data: bytes) -> str:
    """For `git apply`: of the files' bytes, with those that are not UTF-8 as surrogates."""
    old, new = (data.decode(errors="surrogateescape") for data in (old_data, new_data))
    return _unified(path, split(old), split(new))


def _unified(path: str, old: Sequence[str], new: Sequence[str]) -> str:
    groups: list[list[Hunk]] = []
    for hunk in hunks(old, new, in_place=True):
        if groups and hunk[0] - groups[-1][-1][1] <= 2 * _CONTEXT:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    name = re.sub(r"[\0-\x1f]", lambda control: ascii(control[0])[1:-1], path)
    out = [f"--- a/{name}\n+++ b/{name}\n"]
    for group in groups:
        lead, trail = min(_CONTEXT, group[0][0]), min(_CONTEXT, len(old) - group[-1][1])
        (first, _, new_first, _), (_, last, _, new_last) = group[0], group[-1]
        out.append(
            f"@@ -{_range(first - lead, last + trail)} "
            f"+{_range(new_first - lead, new_last + trail)} @@\n"
        )
        position = first - lead
        for a, b, c, d in group:
            out += (
                *_marked(" ", old[position:a]),
                *_marked("-", old[a:b]),
                *_marked("+", new[c:d]),
            )
            position = b
        out += _marked(" ", old[last : last + trail])
    return "".join(out)


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _marked(sign: str, lines: Sequence[str]) -> Iterator[str]:
    for line in lines:
        yield sign + line + ("" if line.endswith("\n") else "\n\\ No newline at end of file\n")


def take_back(before: str, after: str, now: str) -> str | None:
    """`now`, less the change from `before` to `after`. None if a later edit overlaps that
    change."""
    old, new, current = split(before), split(after), split(now)
    bare = [[line.rstrip("\r\n") for line in lines] for lines in (new, current)]
    later = hunks(*bare)
    result, position, passed, shift = [], 0, 0, 0
    for a, b, c, d in hunks(new, old, in_place=True):
        while passed < len(later) and later[passed][1] <= a and later[passed][:2] != (a, b):
            shift = later[passed][3] - later[passed][1]
            passed += 1
        if passed < len(later) and (later[passed][0] < b or later[passed][:2] == (a, b)):
            return None
        if not _is_anchored(bare[0], bare[1], a, b, shift):
            return None
        restored, there = old[c:d], current[a + shift : b + shift]
        if there != new[a:b]:  # Only the line endings have changed since, and those stay.
            endings = [line[len(line.rstrip("\r\n")) :] for line in there]
            inner = [endings[0] or "\n"] * (len(restored) - 1)
            restored = [
                line.rstrip("\r\n") + end
                for line, end in zip(restored, [*inner, endings[-1]], strict=False)
            ]
        result += current[position : a + shift] + restored
        position = b + shift
    return "".join(result + current[position:])


def _is_anchored(then: list[str], now: list[str], start: int, end: int, shift: int) -> bool:
    """False if the lines' neighbours have all gone elsewhere, so that these may be look-alikes."""
    beside = [n for n in (start - 1, end) if 0 <= n < len(then)]
    if any(0 <= n + shift < len(now) and now[n + shift] == then[n] for n in beside):
        return True
    return not any(then[n] in now for n in beside)
