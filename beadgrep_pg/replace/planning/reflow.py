"""Fitting a new text to its place: a phrase's line breaks, and a URL's escapes."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest

from beadgrep_pg import deadline
from beadgrep_pg.options.match import Matching
from beadgrep_pg.replace.planning.edit import Edit

# A line break, with the spaces before it and the indent or quote marks after it.
_BREAK = re.compile(r"(?<![^\S\n])[^\S\n]*+\n(?:[^\S\n]|>)*")
# Such a break, or several spaces: what a phrase reads as one space.
_GAP = re.compile(r"[^\S\n]*+\n(?:[^\S\n]|>)*|[^\S\n]{2,}")
# An indent, quote marks and list markers.
_MARGIN = re.compile(r"(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])[ \t])*+")
_NEXT_WORD = re.compile(r"[ \t]*+\n[ \t>]*+(\S+)")
_SPACES = re.compile(r"( +)")
# A word that would start a list, heading, quote, table or fence if it began a line.
_STARTS_BLOCK = re.compile(r"(?:[-*+]|\d{1,9}[.)]|#{1,6}|[-=]+)$|[>|]|```|~~~")
_AMPERSAND = re.compile(r"&amp;|&#38;|\\u0026|&")
_IN_ATTRIBUTE = re.compile(r"""<[A-Za-z][^<>]*\s[\w-]+=["']?$""")
_JSON_SLASH = re.compile(r"\\?/")
_NEAR = 200


def fitted(match: Matching, text: str, edits: Iterable[Edit]) -> Iterable[Edit]:
    if match.phrase:
        return _wrapped(text, list(edits))
    return (_escaped(match, text, edit) for edit in edits) if match.whole_url else edits


def flattened(text: str) -> tuple[str, Callable[[int], int]]:
    """`text` with single spaces and plain apostrophes, and a map of its offsets back to `text`."""
    places, shifts = [0], [0]
    for gap in _GAP.finditer(text):
        places.append(gap.start() - shifts[-1] + 1)
        shifts.append(shifts[-1] + len(gap[0]) - 1)
    flat = re.sub(r"\s", " ", _GAP.sub(" ", text)).replace("’", "'")
    return flat, lambda place: place + shifts[bisect_right(places, place) - 1]


def _wrapped(text: str, edits: list[Edit]) -> Iterator[Edit]:
    """The edits of a phrase, each keeping the line breaks of the text that it replaces."""
    done = 0
    is_bare = True  # Whether the line being written has nothing but its margin so far.
    for edit, following in zip_longest(edits, edits[1:]):
        _, broken, before = text[done : edit.start].rpartition("\n")
        is_bare = (is_bare or bool(broken)) and bool(_MARGIN.fullmatch(before))
        limit = following.start if following else len(text)
        if "\n" in text[edit.start : edit.end] and "\n" not in edit.new:
            edit = _with_breaks(text, edit, "" if is_bare else before, limit)
        if edit.new.strip():
            is_bare = not edit.new.rpartition("\n")[2].strip(" \t>")
        elif is_bare or "\n" in edit.new:
            edit, is_bare = _without_empty_line(text, edit, limit), True
        done = edit.end
        yield edit


def _with_breaks(text: str, edit: Edit, before: str, limit: int) -> Edit:
    """Each break stays after as many words as before, or else goes before the last word."""
    start, end, new = edit
    old, pieces = text[start:end], _SPACES.split(new)
    lead = ""
    for found in _BREAK.finditer(old):
        deadline.check()
        spaces = len(re.findall(r"\s+", _BREAK.sub(" ", old[: found.start()])))
        space = min(2 * spaces + 1, len(pieces) - 2)
        if space < 0:
            lead = lead or found[0]
        elif "\n" not in pieces[space] and not _STARTS_BLOCK.match(pieces[space + 1]):
            pieces[space] = found[0]
    # A single word moves down, if a space and other words stand before it. Else the lines join.
    margin = len(before) - len(before.rstrip(" \t"))
    rest = text[end : end + _NEAR].partition("\n")[0]
    first = (new + rest).split()[:1]
    if lead and margin and first and not _STARTS_BLOCK.match(first[0]):
        skipped = 0 if new else len(rest) - len(rest.lstrip(" "))
        return Edit(start - margin, min(end + skipped, limit), lead + new)
    return Edit(start, end, "".join(pieces))


def _without_empty_line(text: str, edit: Edit, limit: int) -> Edit:
    """A line that a deletion leaves empty would cut its paragraph in two."""
    found = _NEXT_WORD.match(text, edit.end)
    if not found or found.start(1) > limit or _STARTS_BLOCK.match(found[1]):
        return edit
    line = text[text.rfind("\n", 0, edit.start) + 1 : edit.start]
    is_deeper = text.count(">", edit.end, found.start(1)) > line.count(">")
    return edit if is_deeper else edit._replace(end=found.start(1))


def _escaped(match: Matching, text: str, edit: Edit) -> Edit:
    """The edit of a URL, with slashes and ampersands escaped as the old one has them."""
    old, new = text[edit.start : edit.end], edit.new
    if "\\/" in old and not any("\\/" in pattern for pattern in match.patterns):
        new = _JSON_SLASH.sub(r"\\/", new)
    if found := _AMPERSAND.search(old):
        ampersand = found[0]
    else:
        is_html = _IN_ATTRIBUTE.search(text, max(0, edit.start - _NEAR), edit.start)
        ampersand = "&amp;" if is_html else "&"
    return edit._replace(new=new if ampersand == "&" else _AMPERSAND.sub(lambda _: ampersand, new))
