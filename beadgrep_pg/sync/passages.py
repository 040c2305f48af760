"""What a sync stores for ranked search."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from beadgrep_pg.prose.words import SPELLABLE, plain_words
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync.blobs import Blob

# A tsvector holds at most 1 MB, and 16,383 positions.
_PIECE = re.compile(r".{1,60000}(?:\s|\Z)|.{60000}", re.DOTALL)


class Passages(NamedTuple):
    blobs: list[int]
    titles: list[str]
    texts: list[str]
    words: list[str]


def prepare(blobs: Sequence[Blob], paths: Iterable[str], known: set[str]) -> Passages:
    """`known` holds the words that this load has stored, and gains the new ones."""
    rows = list(_rows(blobs))
    seen = set(plain_words(" ".join(path.rpartition("/")[2] for path in paths)).split())
    for _, _, text in rows:
        seen.update(text.split())
    if len(known) > 300_000:  # It only saves time.
        known.clear()
    words = sorted(filter(SPELLABLE.fullmatch, seen - known))
    known.update(words)
    return Passages([r[0] for r in rows], [r[1] for r in rows], [r[2] for r in rows], words)


def _rows(blobs: Sequence[Blob]) -> Iterator[tuple[int, str, str]]:
    for blob in blobs:
        if blob.flavour != "text":
            title = plain_words(blob.title or "")
            for piece in _PIECE.findall(unicodedata.normalize("NFC", blob.text)):
                yield blob.id, title, plain_words(piece)
                title = ""


def store(conn: Connection, vault: VaultRow, passages: Passages) -> None:
    if passages.blobs or passages.words:
        conn.execute(queries("ranked")["store"], {"vault": vault.id, **passages._asdict()})
