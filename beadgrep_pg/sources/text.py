"""Bytes to lines."""

import codecs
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
# Latin-1 has the five bytes that Windows-1252 leaves undefined.
WINDOWS_1252 = "".join(bytes([n]).decode("windows-1252", "ignore") or chr(n) for n in range(256))
_ESCAPED_BYTES = {0xDC00 + byte: WINDOWS_1252[byte] for byte in range(128, 256)}
_MAY_START_UTF8 = re.compile(rb"[\xc2-\xf4][\x80-\xbf]|\Z")
STRAY_BYTES = "stray-bytes-as-windows-1252"
"""An error handler for `bytes.decode`."""


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Reads on to where UTF-8 may resume, so that a file in Windows-1252 takes one call."""
    assert isinstance(error, UnicodeDecodeError)
    resumes = _MAY_START_UTF8.search(error.object, error.end)
    end = resumes.start() if resumes and error.encoding == "utf-8" else error.end
    return error.object[error.start : end].decode("latin-1").translate(WINDOWS_1252), end


codecs.register_error(STRAY_BYTES, _as_windows_1252)


class Decoded(NamedTuple):
    """A text file."""

    text: str
    """Its lines end in LF or CRLF, even if the file's end in CR."""
    encoding: str
    """That of most of its characters outside ASCII."""
    bom: bytes
    newline: str
    """What LF in `text` stands for: CR in a file that has no LF, and else itself."""
    editable: str
    """`text` with a surrogate for each byte that is not UTF-8, so that a write can keep it.
    `readable` gives `text` again."""

    def lines(self) -> list[str]:
        """The lines as searched: each ends at LF, and a CR before that LF is no part of it."""
        lines = self.text.replace("\r\n", "\n").split("\n")
        return lines if lines[-1] else lines[:-1]

    def encode(self, editable: str) -> bytes:
        """The file's bytes, if it had that text."""
        text = editable.replace("\n", self.newline)
        return self.bom + text.encode(self.encoding, "surrogateescape")


def readable(editable: str) -> str:
    """A `Decoded.editable` as it is searched. Each character keeps its place."""
    try:
        editable.encode()  # This is much quicker than a translation that changes nothing.
    except UnicodeEncodeError:
        return editable.translate(_ESCAPED_BYTES)
    return editable


def unless_pointer(data: bytes) -> bytes | Problem:
    """`data`, or why it is not the file's own."""
    if len(data) < _MAX_POINTER_BYTES and data.startswith((b"version ", b"/annex/")):
        return next((kind for kind, form in _POINTERS.items() if form.fullmatch(data)), data)
    return data


def decode(data: bytes) -> Decoded | None:
    """The text in `data`, or None if it is binary."""
    from bs4.dammit import EncodingDetector

    # The library sees no BOM of UTF-16 in fewer than four bytes.
    rest, encoding = EncodingDetector.strip_byte_order_mark(data[:4].ljust(4))
    encoding, bom, body = encoding or "utf-8", data[: 4 - len(rest)], data[4 - len(rest) :]
    if encoding == "utf-8" and b"\0" in body:
        return None
    text = editable = body.decode(encoding, STRAY_BYTES)
    if "\0" in text:
        return None
    if encoding == "utf-8" and not body.isascii() and text.encode() != body:
        editable = body.decode(errors="surrogateescape")
        strays = len(body) - len(editable.encode(errors="ignore"))
        outside_ascii = len(text) - len(text.encode("ascii", "ignore"))
        encoding = "windows-1252" if 2 * strays > outside_ascii and not bom else encoding
    if "\n" not in text and "\r" in text:
        return Decoded(text.replace("\r", "\n"), encoding, bom, "\r", editable.replace("\r", "\n"))
    return Decoded(text, encoding, bom, "\n", editable)
