"""Adding objects to a repository as one pack, in the formats of gitformat-pack(5)."""

import hashlib
import os
import struct
import zlib
from collections.abc import Iterable
from io import BufferedRandom
from itertools import accumulate
from pathlib import Path

from beadgrep_pg.sources.git import Repository

_TYPES = {"commit": 1, "tree": 2, "blob": 3, "delta": 6}
_UNPACK_BELOW = 100  # As git does, so that small changes do not each leave a pack.
_LARGE_OFFSET = 2**31  # From here on, the index keeps an offset in a second table, of 64 bits.
_MAX_COPY = 0xFFFFFF  # The most bytes that one instruction of a delta can copy.
_HEADER_BYTES = 12

Bytes = bytes | bytearray


class Pack:
    def __init__(self, git: Repository, file: BufferedRandom) -> None:
        """`file` is new, open to read and write, and in the repository's folder of packs."""
        self._new_hash = hashlib.sha256 if git.object_format == "sha256" else hashlib.sha1
        self._git, self._file = git, file
        self._size = file.write(bytes(_HEADER_BYTES))  # `install` fills the header in.
        self._entries: dict[bytes, tuple[int, int]] = {}
        """Each object's offset and checksum."""

    def __contains__(self, oid: bytes) -> bool:
        return oid in self._entries

    def hasher(self, kind: str, size: int) -> "hashlib._Hash":
        """A hash that, once it is fed an object's bytes, gives that object's id."""
        return self._new_hash(f"{kind} {size}\0".encode(), usedforsecurity=False)

    def add(self, kind: str, data: Bytes) -> bytes:
        hasher = self.hasher(kind, len(data))
        hasher.update(data)
        if (oid := hasher.digest()) not in self._entries:
            self._write(oid, kind, data)
        return oid

    def add_patched(self, oid: bytes, data: Bytes, base: bytes, places: Iterable[int]) -> None:
        """Add an object as a delta against `base`, which is earlier in this pack.

        The two have the same size, and differ only in an object id at each offset in `places`.
        """
        parts = [_varint(len(data)) * 2]  # The base's size, then the result's.
        position = 0
        for place in [*sorted(places), len(data)]:
            for start in range(position, place, _MAX_COPY):
                # Copy from the base: 0xFF, then an offset of four bytes and a size of three.
                parts.append(struct.pack("<BII", 0xFF, start, min(place - start, _MAX_COPY))[:-1])
            position = place + len(oid)
            if place < len(data):
                # Insert the new id: its length, then its bytes.
                parts.append(bytes([len(oid)]) + data[place:position])
        # The base is named by how far back it starts, in the format's "offset encoding".
        distance = self._size - self._entries[base][0]
        back = [distance & 0x7F]
        while distance := distance >> 7:
            distance -= 1
            back.append(distance & 0x7F | 0x80)
        self._write(oid, "delta", b"".join(parts), bytes(reversed(back)))

    def install(self) -> None:
        """Put the objects into the repository, and flush them to disk. No ref names them yet."""
        file, scratch = self._file, Path(self._file.name)
        file.seek(0)
        file.write(struct.pack(">4sII", b"PACK", 2, len(self._entries)))
        file.seek(0)
        checksum = hashlib.file_digest(file, self._new_hash).digest()
        file.write(checksum)
        file.flush()
        if len(self._entries) < _UNPACK_BELOW:
            os.lseek(file.fileno(), 0, os.SEEK_SET)
            with self._git.stream("unpack-objects", "-q", stdin=file) as output:
                output.read()
            return
        with open(f"{scratch}.index", "xb") as index:
            index.write(self._index(checksum))
            index.flush()
            for each in (file, index):
                os.fchmod(each.fileno(), scratch.parent.stat().st_mode & 0o444)
                os.fsync(each.fileno())
        # Git finds a pack by its index, so that comes last.
        scratch.replace(scratch.with_name(f"pack-{checksum.hex()}.pack"))
        os.replace(index.name, scratch.with_name(f"pack-{checksum.hex()}.idx"))

    def _write(self, oid: bytes, kind: str, data: Bytes, base: bytes = b"") -> None:
        size = len(data)
        # The first byte holds the type and the size's low four bits. A varint holds the rest.
        first, rest = _TYPES[kind] << 4 | size & 0xF, size >> 4
        header = b"%c%b" % (first | 0x80, _varint(rest)) if rest else b"%c" % first
        entry = header + base + _deflated(data)
        self._entries[oid] = self._size, zlib.crc32(entry)
        self._size += self._file.write(entry)

    def _index(self, checksum: bytes) -> bytes:
        """The pack's `.idx` file, in version 2."""
        oids, counts = sorted(self._entries), [0] * 256
        sums, offsets, large = bytearray(), bytearray(), bytearray()
        for oid in oids:
            counts[oid[0]] += 1
            offset, crc = self._entries[oid]
            sums += crc.to_bytes(4)
            if offset >= _LARGE_OFFSET:
                large += offset.to_bytes(8)
                offset = 2**31 | len(large) // 8 - 1
            offsets += offset.to_bytes(4)
        header = struct.pack(">4sI256I", b"\xfftOc", 2, *accumulate(counts))
        body = b"".join([header, *oids, sums, offsets, large, checksum])
        return body + self._new_hash(body, usedforsecurity=False).digest()


def _deflated(data: Bytes) -> bytes:
    # Setting up zlib's usual 256 kB of tables takes longer than deflating a small object.
    small = len(data) < 4096
    deflater = zlib.compressobj(1, zlib.DEFLATED, 12 if small else 15, 4 if small else 8)
    return deflater.compress(data) + deflater.flush()


def _varint(number: int) -> bytes:
    digits = bytearray()
    while number > 0x7F:
        digits.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*digits, number])
