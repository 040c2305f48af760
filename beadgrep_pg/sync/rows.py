"""Lines and their character pairs as binary COPY rows, made for many files at a time."""

import string
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries
from beadgrep_pg.sync.blobs import Blob

_PIECE = 2**19
_SPACE, _ZERO = 32, 48

_BLOCK = np.dtype([("fields", ">i2"), ("ints", ">i4", 12)])
_IS_SIGN = np.zeros(256, bool)
_IS_SIGN[list(string.punctuation.encode())] = True
_KEY = np.dtype([("length", ">i4"), ("key", ">i2")])
_INT2_OID = 21

Ints = NDArray[np.int32]


class Piece(NamedTuple):
    """Whole blocks of lines, few enough to work on at once."""

    text: str
    blob: Ints
    line: Ints


def pieces(blobs: Sequence[Blob]) -> Iterator[Piece]:
    parts: list[tuple[str, int, int, int]] = []
    size = 0
    for blob in blobs:
        for part in _parts(blob):
            parts.append(part)
            size += len(part[0])
            if size >= _PIECE:
                yield _piece(parts)
                parts, size = [], 0
    if size:
        yield _piece(parts)


def _parts(blob: Blob) -> Iterator[tuple[str, int, int, int]]:
    """Runs of whole blocks: text, blob, first line and count of lines."""
    if len(blob.text) <= _PIECE:
        yield blob.text, blob.id, 1, blob.lines
        return
    start, line = 0, 1
    while start < len(blob.text):
        end = blob.text.find("\n", start + _PIECE) + 1 or len(blob.text)
        count = blob.text.count("\n", start, end)
        while (line + count) % 128 and end < len(blob.text):
            end, count = blob.text.index("\n", end) + 1, count + 1
        yield blob.text[start:end], blob.id, line, count
        start, line = end, line + count


def _piece(parts: list[tuple[str, int, int, int]]) -> Piece:
    blobs, firsts, counts = (np.array([p[i] for p in parts], np.int32) for i in (1, 2, 3))
    before = np.cumsum(counts, dtype=np.int32) - counts
    lines = np.arange(counts.sum(), dtype=np.int32) + np.repeat(firsts - before, counts)
    return Piece("".join(part[0] for part in parts), np.repeat(blobs, counts), lines)


def _interleave(
    heads: NDArray[np.void], bodies: NDArray[np.uint8], sizes: NDArray[np.int64]
) -> bytes:
    """Each head, followed by the next `size` bytes of `bodies`."""
    runs = np.column_stack([np.full(len(heads), heads.itemsize), sizes]).ravel()
    is_head = np.repeat(np.tile([True, False], len(heads)), runs)
    out = np.empty(len(is_head), np.uint8)
    out[is_head] = heads.view(np.uint8)
    out[~is_head] = bodies
    return out.tobytes()


def line_rows(vault: int | None, piece: Piece) -> bytes:
    data = np.frombuffer(piece.text.encode(), np.uint8)
    ends = data == 10
    sizes = np.diff(np.flatnonzero(ends), prepend=-1) - 1
    ints = (*((4, vault) if vault else ()), 4, piece.blob, 4, piece.line, sizes)
    heads = np.empty(len(sizes), [("fields", ">i2"), ("ints", ">i4", len(ints))])
    heads["fields"] = (len(ints) + 1) // 2
    for column, value in enumerate(ints):
        heads["ints"][:, column] = value
    return _interleave(heads, data[~ends], sizes)


def _sign_counts(piece: Piece, starts: NDArray[np.intp]) -> list[bytes]:
    """`line_blocks.signs` of the blocks that begin at the piece's lines `starts`."""
    data = np.frombuffer(piece.text.encode(), np.uint8)
    is_sign = _IS_SIGN[data]
    is_pair = is_sign[:-1] & is_sign[1:]
    is_pair[1:] &= (data[2:] != data[1:-1]) | (data[1:-1] != data[:-2])  # A rule is one pair.
    at = np.flatnonzero(is_pair)
    line = np.searchsorted(np.flatnonzero(data == 10), at)
    in_lines = _distinct(line << 16 | data[at].astype(np.int64) << 8 | data[at + 1])[0]
    block = np.searchsorted(starts, in_lines >> 16, "right") - 1
    keys, lines = _distinct(block << 16 | in_lines & 65535)
    entries = np.column_stack([keys >> 8, keys, lines + 127]).astype(np.uint8).tobytes()
    edges = 3 * np.searchsorted(keys >> 16, np.arange(len(starts) + 1))
    return [entries[start:end] for start, end in pairwise(edges.tolist())]


def _distinct(keys: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each key once, ascending, and how often it came."""
    keys.sort()
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[firsts], np.diff(firsts, append=len(keys))


class Pairs:
    """The keys of the character-pair filter. `pair_keys` in SQL makes the same ones of a
    pattern."""

    def __init__(self, conn: Connection) -> None:
        self._fold = np.arange(0x110000, dtype=np.int32)
        folds = np.array(conn.execute(queries("search")["case_folds"]).fetchall())
        self._fold[folds[:, 0]] = folds[:, 1]
        self._fold[:_SPACE] = _SPACE
        self._fold[_ZERO : _ZERO + 10] = _ZERO
        # By `a * 128 + b`, whether an ASCII pair is a key.
        wanted = np.ones((128, 128), bool)
        wanted[_SPACE, :] = wanted[:, _SPACE] = False
        for pair in conn.execute("SELECT common_pairs()").fetchall()[0][0].split():
            wanted[ord(pair[0]), ord(pair[1])] = False
        self._wanted = wanted.ravel()

    def block_rows(self, vault: int, piece: Piece) -> bytes:
        starts = np.flatnonzero(
            (piece.line == 1) | (piece.line % 128 == 0) | (piece.blob != np.roll(piece.blob, 1))
        )
        starts = np.union1d(starts, [0])
        chars = np.frombuffer(piece.text.encode("utf-32-le"), np.int32)
        offsets = np.append(0, np.flatnonzero(chars == 10) + 1)[np.append(starts, len(piece.line))]
        # A block's number goes above its key's 16 bits, and must stay within 32.
        step = 2**15
        found = [
            self._keys(chars[edges[0] : edges[-1]], np.diff(edges)) + (first << 16)
            for first in range(0, len(starts), step)
            for edges in [offsets[first : first + step + 1]]
        ]
        keys = np.concatenate(found)
        counts = np.bincount(keys >> 16, minlength=len(starts))
        signs = list(compress(_sign_counts(piece, starts), counts))
        starts, counts = starts[counts > 0], counts[counts > 0]
        bodies = np.empty(len(keys), _KEY)
        bodies["length"], bodies["key"] = 2, keys.astype(np.int16)
        heads = np.empty(len(starts), _BLOCK)
        heads["fields"] = 5
        row = (4, vault, 4, piece.blob[starts], 4, piece.line[starts] >> 7)
        array = (20 + 6 * counts, 1, 0, _INT2_OID, counts, 1)
        for column, value in enumerate(row + array):
            heads["ints"][:, column] = value
        rows = memoryview(_interleave(heads, bodies.view(np.uint8), 6 * counts))
        edges = pairwise([0, *np.cumsum(6 * counts + heads.itemsize).tolist()])
        return b"".join(
            part
            for (start, end), own in zip(edges, signs, strict=True)
            for part in (rows[start:end], len(own).to_bytes(4), own)
        )

    def _keys(self, chars: Ints, sizes: NDArray[np.int64]) -> NDArray[np.int64]:
        """The distinct `block << 16 | key` of consecutive blocks of the given sizes, ascending."""
        if len(chars) > 4 * _PIECE:  # Very long lines: overlapping windows bound the memory.
            ends = np.append(0, np.cumsum(sizes))
            keys = np.empty(0, np.int64)
            start = 0
            while start < len(chars):
                end = start + 2 * _PIECE
                # The overlap is three characters that are no digits, so it holds any triple.
                window = chars[start:]
                others = np.flatnonzero(
                    (window[2 * _PIECE :][: 2 * _PIECE] - _ZERO).view(np.uint32) > 9
                )
                stop = end + (int(others[2]) + 1 if len(others) > 2 else 2 * _PIECE)
                cut = np.diff(np.clip(ends, start, stop))
                keys = np.union1d(keys, self._keys(chars[start:stop], cut))
                start = end
            return keys
        block = np.repeat(np.arange(len(sizes), dtype=np.int32) << 16, sizes)
        a = self._fold[chars]
        # Runs of digits count as one 0, and runs of spaces hold no key.
        keep = np.append(True, (a[1:] != a[:-1]) | ((a[1:] != _ZERO) & (a[1:] != _SPACE)))
        a, block = np.append(a[keep], np.full(2, _SPACE, np.int32)), block[keep]
        a, b, c = a[:-2], a[1:-1], a[2:]
        wide_a, wide = a > 127, (a | b) > 127
        ascii_pair = (a << 7 | b) & 16383
        is_pair = self._wanted[ascii_pair] & ~wide
        is_sign = np.append((a != _SPACE) & ~wide_a & ((a < 97) | (a > 122)), [False, False])
        single = np.flatnonzero(is_sign[:-2])
        triple = np.flatnonzero(is_sign[:-2] & is_sign[1:-1] & is_sign[2:])
        wide_pair = np.flatnonzero(wide & (a != _SPACE) & (b != _SPACE))
        keys = np.concatenate(
            [
                (block | ascii_pair)[is_pair],
                block[single] | a[single],
                block[triple] | 16384 + (a[triple] * 1031 + b[triple] * 131 + c[triple]) % 16384,
                block[wide_a] | 32768 + a[wide_a] % 32768,
                block[wide_pair] | 32768 + (a[wide_pair] * 1021 + b[wide_pair]) % 32768,
            ]
        )
        keys.sort()
        return np.asarray(keys[np.diff(keys, prepend=-1) != 0], np.int64)


_pairs: dict[tuple[str, int, str], Pairs] = {}


def pairs_of(conn: Connection) -> Pairs:
    """The filter as this connection's database defines it, read once."""
    database = (conn.info.host, conn.info.port, conn.info.dbname)
    if not (pairs := _pairs.get(database)):
        _pairs.clear()
        pairs = _pairs[database] = Pairs(conn)
    return pairs
