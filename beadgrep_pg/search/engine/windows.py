"""Finding matches that may span lines, by reading only the lines around their anchors."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from beadgrep_pg import deadline
from beadgrep_pg.options.match import Match
from beadgrep_pg.search.engine.find import Findings, Found, find, rows_by_file
from beadgrep_pg.search.engine.hits import Hit, filtered, marks_of
from beadgrep_pg.search.engine.spanning import Spanning
from beadgrep_pg.search.results.fetcher import Blob, Fetcher
from beadgrep_pg.search.results.hit_lines import Kept, Marks
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection

# Past this many windows, a file is read faster as a whole.
_MAX_WINDOWS = 200
_FILES_AT_ONCE = 500
_KEY = re.compile(r"[ \t]*[^ \t:]+:(?:[ \t]|$)")


class Anchors(NamedTuple):
    """A file's lines that hold an anchor, by what a match may do there."""

    file: Found
    entered: Sequence[int]
    exited: Sequence[int]
    others: Sequence[int]


class Window(NamedTuple):
    file: Found
    first_line: int
    text: str


class Finder:
    def __init__(self, conn: Connection, scope: Scope, spanning: Spanning) -> None:
        self._conn, self._scope, self._spanning = conn, scope, spanning
        self._fetcher = Fetcher(conn, scope)
        self.methods: list[str] = []

    def find(self, match: Match) -> tuple[Findings, Kept, int]:
        """Every file with hits, its hits by line, and how many hits the filters took."""
        anchors = self.anchors()
        kept: dict[tuple[int, str], dict[int, Marks | None]] = {}
        read, left_out = [], 0
        for each in anchors:
            kept[each.file[:2]] = {} if match.has_regions else dict.fromkeys(each.others)
            is_wanted = self._scope.wants(each.file.rank, each.file.is_document)
            if match.has_regions or each.entered or each.exited:
                # A text file that was not asked for is only counted.
                read += [each] if is_wanted or not kept[each.file[:2]] else []
        for (file, first, text), hits in self.hits(read, whole=match.has_regions):
            lines = kept[file[:2]]
            for line in range(first, first + text.count("\n") + (text[-1:] != "\n")):
                lines.pop(line, None)
            if self._scope.wants(file.rank, file.is_document):
                found, hits = len(hits), filtered(match, file.path, text, hits)
                left_out += found - len(hits)
            lines.update(marks_of(text, hits, first))
        matching = [_counted(a.file, list(kept[a.file[:2]])) for a in anchors if kept[a.file[:2]]]
        files = [file for file in matching if self._scope.wants(file.rank, file.is_document)]
        total = sum(file.matches for file in files)
        findings = Findings(len(files), total, len(matching) - len(files), files, self.methods)
        return findings, kept, left_out

    def anchors(self) -> list[Anchors]:
        """Of documents and text files alike, in the order of results."""
        conn, scope, spanning = self._conn, self._scope, self._spanning
        if not scope.parts:
            return []
        if spanning.entered is None:
            found = find(conn, scope.with_text_files, spanning.lines)
            self.methods = found.methods
            return [Anchors(file, [0], [], []) for file in found.files]
        edges = {"entered": spanning.entered, "exited": spanning.exited}
        rows, self.methods = rows_by_file(conn, scope, spanning.lines, "anchors", **edges)
        return [Anchors(Found(*row[:4]), *(ns or () for ns in row[4:])) for row in sorted(rows)]

    def hits(
        self, anchors: Sequence[Anchors], *, whole: bool = False, every_line: bool = False
    ) -> Iterator[tuple[Window, list[Hit]]]:
        """The matches that may cross an anchor's ends, with their neighbours; or all of them, in
        `whole` files or on `every_line` that has an anchor."""
        near, far = [], []
        for each in anchors:
            count = len(each.entered) + len(each.exited) + every_line * len(each.others)
            if whole or self._spanning.reach is None or count > _MAX_WINDOWS:
                far.append(each.file)
            else:
                near.append(each)
        for start in range(0, len(near), _FILES_AT_ONCE):
            windows, more = self._windows(near[start : start + _FILES_AT_ONCE], every_line)
            far += more
            yield from self._verified(windows)
        for batch in self._fetcher.batches(far):
            texts = self._fetcher.texts([file for file, _ in batch])
            pairs = zip(batch, texts, strict=True)
            yield from self._verified([Window(f, 1, _ended(text, b)) for (f, b), text in pairs])

    def _verified(self, windows: list[Window]) -> Iterator[tuple[Window, list[Hit]]]:
        deadline.check()
        if windows:
            hits = self._spanning.verify(self._conn, [window.text for window in windows])
            yield from zip(windows, hits, strict=True)

    def _windows(
        self, anchors: Sequence[Anchors], every_line: bool
    ) -> tuple[list[Window], list[Found]]:
        """The windows, and the files for which a window would not be enough."""
        reach, stretches = self._spanning.reach or 0, self._spanning.stretches
        radius = 2 * reach + 1 if stretches else reach
        files = [each.file for each in anchors]
        sides = [
            [range(n, max(n - radius, 1) - 1, -1) for n in each.entered]
            + [range(n, n + radius + 1) for n in each.exited]
            + [range(n, n + 1) for n in (each.others if every_line else ())]
            for each in anchors
        ]
        wanted = ((index, n) for index, own in enumerate(sides) for side in own for n in side)
        lines: dict[int, dict[int, str]] = defaultdict(dict)
        for index, number, text in self._fetcher.numbered(files, wanted):
            lines[index][number] = text
        # A phrase never ends in a line break, so it need not know whether the file does.
        blobs = () if self._spanning.is_phrase else self._fetcher.blobs(files, outlines=False)
        unsure = self._in_front_matter(files, lines) if self._spanning.is_phrase else ()
        windows, too_small = [], []
        for index, (file, own) in enumerate(zip(files, sides, strict=True)):
            texts = lines[index]
            is_short = stretches and any(_is_short(side, texts, radius, reach) for side in own)
            if is_short or index in unsure:
                too_small.append(file)
                continue
            for _, run in groupby(enumerate(texts), lambda pair: pair[1] - pair[0]):
                numbers = [number for _, number in run]
                text = "".join([texts[number] + "\n" for number in numbers])
                if blobs and numbers[-1] == blobs[index].lines:
                    text = _ended(text, blobs[index])
                windows.append(Window(file, numbers[0], text))
        return windows, too_small

    def _in_front_matter(self, files: list[Found], lines: dict[int, dict[int, str]]) -> set[int]:
        """The files whose windows have a key that is in front matter, or could be taken to be."""
        keyed = [index for index, texts in lines.items() if _has_key(texts)]
        tops = self._fetcher.numbered(files, ((index, 1) for index in keyed))
        return {
            index
            for index, _, top in tops
            if any(text.startswith("---") for text in (top, *lines[index].values()))
        }


def _is_short(side: range, texts: dict[int, str], radius: int, reach: int) -> bool:
    goes_on = len(side) > radius and side[-1] in texts
    return goes_on and sum(bool(texts[number].strip()) for number in side[1:]) < reach


def _has_key(texts: dict[int, str]) -> bool:
    return any(number - 1 in texts and _KEY.match(text) for number, text in texts.items())


def _ended(text: str, blob: Blob) -> str:
    return text if blob.final_newline else text[:-1]


def _counted(file: Found, lines: list[int]) -> Found:
    blocks = sum({1 << (line >> 7 & 63) for line in lines})
    return file._replace(matches=len(lines), blocks=blocks, last=max(lines))
