"""What is read out of a file's bytes."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from beadgrep_pg.globs import glob_matcher
from beadgrep_pg.prose import front_matter, links
from beadgrep_pg.prose.dialects import NO_SITES, Flavour, Sites
from beadgrep_pg.prose.outline import Heading
from beadgrep_pg.sources.text import decode

_DOCUMENT_SUFFIXES = (".md", ".mdx", ".markdown", ".json", ".mjs", ".js", ".html")
_as_json = json.JSONEncoder(ensure_ascii=False).encode  # `json.dumps` would make one each time.
_NEVER_DOCUMENT = re.compile(r"/(?:uploads/|\.(?!agents/))")


def _is_usual_document(path: str) -> bool:
    return path.lower().endswith(_DOCUMENT_SUFFIXES) and not _NEVER_DOCUMENT.search(f"/{path}")


def document_test(globs: list[str] | None) -> Callable[[str], bool]:
    """Tells a vault's documents from its other files. Of `globs`, the last that matches decides."""
    if not globs:
        return _is_usual_document
    rules = [
        (glob_matcher(glob.removeprefix("!"), below=not keep), keep)
        for glob in reversed(globs)
        for keep in [glob[:1] != "!"]
    ]
    otherwise = (lambda _: False) if any(keep for _, keep in rules) else _is_usual_document
    return lambda path: next((k for rule, k in rules if rule.fullmatch(path)), otherwise(path))


def flavour_of(path: str, is_document: bool, sites: Sites = NO_SITES) -> str:
    return (sites.flavour_of(path) or "document") if is_document else "text"


class Blob(NamedTuple):
    """A row of `blobs`, then its text."""

    id: int
    oid: str
    flavour: str
    content_hash: str
    size: int
    lines: int
    crlf: bytes | None
    final_newline: bool
    encoding: str | None
    """None for UTF-8."""
    cr_only: bool | None
    title: str | None
    outline: str | None
    links: str | None
    anchors: str | None
    text: str
    """Every line ends in LF."""


BLOB_TYPES: tuple[str, ...] = (
    *("int4", "int4", "text", "text", "text", "int4", "int4", "bytea", "bool", "text", "bool"),
    *["text"] * 4,
)
"""Of a vault's id and then a `Blob`, less its text."""


def parse(number: int, oid: str, flavour: str, data: bytes) -> Blob | None:
    """None for a binary file. `outlined` adds what Markdown's structure gives."""
    decoded = decode(data)
    if decoded is None:
        return None
    text, crlf = decoded.text, None
    if "\r\n" in text:
        import numpy as np

        raw = np.frombuffer(b"\0" + text.encode(), np.uint8)
        crlf = np.packbits(raw[np.flatnonzero(raw == 10) - 1] == 13).tobytes()
        text = text.replace("\r\n", "\n")
    ended = text.endswith("\n")
    if text and not ended:
        text += "\n"
    encoding = None if decoded.encoding == "utf-8" else decoded.encoding
    facts = (hashlib.sha256(data).hexdigest(), len(data), text.count("\n"), crlf, ended, encoding)
    cr_only = decoded.newline == "\r" or None
    return Blob(number, oid, flavour, *facts, cr_only, None, None, None, None, text)


def _title_among(headings: Sequence[Heading]) -> str | None:
    """The first heading, unless it is one of several at its level, as "Summary" is in an RFC."""
    levels = [level for _, level, _ in headings]
    return headings[0][2] if headings and levels.count(levels[0]) == 1 else None


def outlined(blob: Blob) -> Blob:
    if blob.flavour in ("text", "document"):
        return blob
    from beadgrep_pg.prose.markdown import structure_of

    document = structure_of(blob.text, Flavour(blob.flavour))
    headings = document.headings
    return blob._replace(
        links=links.as_json(document.links),
        anchors="\n".join(document.anchors) or None,
        title=front_matter.plain_values(blob.text).get("title") or _title_among(headings),
        outline=_as_json(headings) if headings else None,
    )
