"""A link into a vault: what its target means, and the form in which a sync stores it."""

import json
import posixpath
import re
from collections.abc import Sequence
from html import unescape
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from beadgrep_pg.prose.properties import UNSTORABLE

WIKI_LINK = re.compile(
    r"\[\[((?:[^\[\]|\n\\]|\\(?!\|))++)(?:\\?\|(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)?\]\]"
    r"(?!\(| ?[(（]https?:)"
)
"""Its group is the target. Before a URL in brackets, it is the text of a Markdown link."""

_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{1,31}:|//")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_TEMPLATE = re.compile(r"\{[{%]|<%")  # A site's generator fills these in.
_MAX_TARGET = 2048


class WrittenLink(NamedTuple):
    line: int
    is_wiki: bool
    target: str
    """As it is written."""
    path: str
    """Empty for the document itself."""
    anchor: str | None
    start: int
    """Where `target` stands in the text."""
    is_html: bool = False
    """MkDocs passes these on as they are, so they start from the page's URL and not its file."""
    is_unseen: bool = False
    """No reader sees it: it is in a comment, or is a definition that no link uses."""


def read_target(target: str, is_wiki: bool) -> tuple[str, str | None] | None:
    """The path and the anchor that a target names, or None if it does not lead into the vault."""
    if len(target) > _MAX_TARGET or not target.strip() or _TEMPLATE.search(target):
        return None
    if is_wiki:
        path, _, anchor = map(str.strip, normalize("NFC", target).partition("#"))
        return path, anchor or None
    if _EXTERNAL.match(target):
        return None
    path, _, anchor = unescape(_ESCAPED.sub(r"\1", target)).partition("#")
    return _decoded(path.partition("?")[0]), _decoded(anchor) or None


def _decoded(text: str) -> str:
    return normalize("NFC", UNSTORABLE.sub("\ufffd", unquote(text)))


def joined_path(folder: str, path: str) -> str | None:
    """`path` as seen from `folder`, or None if it leaves the vault. SQL has the same function."""
    joined = posixpath.normpath(posixpath.join(folder, path.lstrip("/")))
    return None if joined.split("/")[0] == ".." else "" if joined == "." else joined


def as_json(links: Sequence[WrittenLink]) -> str | None:
    """The column `blobs.links`, which `followed_links` reads in SQL."""
    rows = [(*link[:5], link.is_html, link.is_unseen) for link in links]
    return json.dumps(rows, ensure_ascii=False, separators=(",", ":")) if rows else None
