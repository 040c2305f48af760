"""An edit is a range and its new text. Both are written with LF, whatever the file has."""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.notices import Wording
from beadgrep_pg.sources.text import decode, readable


class Edit(NamedTuple):
    start: int
    end: int
    new: str

    def id(self, path: str, content_hash: str) -> str:
        """An id that stays the same until the document changes."""
        return hashlib.sha256(repr((path, content_hash, *self)).encode()).hexdigest()[:12]


def searchable(text: str) -> str:
    """A `Decoded.editable` as the index has it, but for a last line break that the file lacks."""
    return readable(text).replace("\r\n", "\n")


def with_lf(text: str) -> str:
    """The text in which ranges are counted: every line ends in LF."""
    return searchable(text) + ("" if text[-1:] in ("\n", "") else "\n")


def lf_text(data: bytes) -> str:
    """A file's text with LF for each line ending. It is empty for a binary file."""
    return with_lf(decoded.text) if (decoded := decode(data)) else ""


def spliced(text: str, edits: Iterable[Edit]) -> str:
    """`text`, with its own line endings, after `edits`, which are in order."""
    # Where each CRLF is in the LF text. Each one before an offset moves it on by one.
    crlf = [found.start() - n for n, found in enumerate(re.finditer("\r\n", text))]
    pieces: list[str] = []
    position, line_end, ending = 0, -1, "\n"
    for start, end, new in edits:
        start, end = start + bisect_left(crlf, start), end + bisect_left(crlf, end)
        if crlf and start > line_end and "\n" in new:
            # A new line break copies the ending of its line. If that has none, the one before's.
            found = text.find("\n", start)
            line_end, like = (found, found) if found >= 0 else (len(text), text.rfind("\n"))
            ending = "\r\n" if text[like - 1 : like] == "\r" else "\n"
        pieces += (text[position:start], new.replace("\n", ending))
        position = end
    return "".join(pieces) + text[position:]


def edited(text: str, old: str, new: str, replace_all: bool) -> str:
    """`text` with one exact passage replaced."""
    if not old:
        raise invalid(Wording("{option:old_string} is empty."), "Give the text to replace.")
    plain, old, new = map(searchable, (text, old, new))
    if (first := plain.find(old)) < 0:
        raise BeadGrepError(
            "edit_failed",
            Wording("{option:old_string} is not in the document."),
            "Read it again, and copy the text exactly.",
        )
    if not replace_all and plain.find(old, first + 1) >= 0:
        raise BeadGrepError(
            "edit_failed",
            Wording("{option:old_string} is in the document more than once."),
            Wording("Add the text around it, or set {option:replace_all}."),
        )
    return spliced(text, (Edit(*found.span(), new) for found in re.finditer(re.escape(old), plain)))
