"""Bytes to lines."""

import re
from typing import NamedTuple

from beadgrep_pg.sources.problems import Problem

MAX_FILE_BYTES = 32 * 2**20
# Git LFS's and git-annex's stand-ins for a file whose bytes are kept elsewhere.
_POINTERS = {
    Problem.LFS_POINTER: re.compile(
        rb"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n(?:[a-z0-9.-]+ .*\n)*?"
        rb"oid sha256:[0-9a-f]{64}\r?\n(?s:.*)"
    ),
    Problem.ANNEX_POINTER: re.compile(rb"/annex/objects/[A-Z0-9_]+-\S*-\S+\r?\n?"),
}
_MAX_POINTER_BYTES = 1024
_EMPTY = {b"": "utf-8", b"\xef\xbb\xbf": "utf-8", b"\xff\xfe": "utf-16le", b"\xfe\xff": "utf-16be"}


class Decoded(NamedTuple):
    """A text file: its bytes are `bom + text.encode(encoding)`."""

    text: str
    encoding: str
    bom: bytes

    def lines(self) -> list[str]:
        """The lines as searched: each ends at LF, and a CR before that LF is no part of it."""
        lines = self.text.replace("\r\n", "\n").split("\n")
        return lines if lines[-1] else lines[:-1]


def unless_pointer(data: bytes) -> bytes | Problem:
    """`data`, or why it is not the file's own."""
    if len(data) < _MAX_POINTER_BYTES and data.startswith((b"version ", b"/annex/")):
        return next((kind for kind, form in _POINTERS.items() if form.fullmatch(data)), data)
    return data


def decode(data: bytes) -> Decoded | None:
    """The text in `data`, or None if it is binary."""
    from bs4.dammit import UnicodeDammit

    if data in _EMPTY:  # The library cannot tell an empty text from a failure.
        return Decoded("", _EMPTY[data], data)
    # Latin-1 takes the five bytes that Windows-1252 leaves undefined, so nothing is ever guessed.
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    text = found.unicode_markup or ""
    if "\0" in text:
        return None
    return Decoded(text, found.original_encoding or "utf-8", data[: len(data) - len(found.markup)])
