"""Finding matches that may span lines, by reading only the lines around their anchors."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from beadgrep_pg import deadline
from beadgrep_pg.options.match import Matching
from beadgrep_pg.search.engine.find import find, rows_by_file
from beadgrep_pg.search.engine.findings import (
    BLOCK_BITS,
    EVERY_FILE,
    Findings,
    Found,
    LineHits,
    Selection,
)
from beadgrep_pg.search.engine.hits import Hit, filtered, line_hits
from beadgrep_pg.search.engine.spanning import Spanning
from beadgrep_pg.search.results.cursor import FileKey
from beadgrep_pg.search.results.fetcher import Fetcher
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection

# Past this many windows, a file is read faster as a whole.
_MAX_WINDOWS = 200
_FILES_AT_ONCE = 500
_KEY = re.compile(r"[ \t]*[^ \t:]+:(?:[ \t]|$)")


class Anchors(NamedTuple):
    """The numbers of a file's lines that hold an anchor. See `Spanning` for the terms."""

    file: Found
    entered: Sequence[int]
    """A match may begin above these."""
    exited: Sequence[int]
    """A match may end below these."""
    others: Sequence[int]
    """These hold whole matches only, so they need no window."""


class Window(NamedTuple):
    """Consecutive lines of a file."""

    file: Found
    first_line: int
    text: str


class SpanningFinder:
    """The `Finder` for a phrase or a multi-line regex."""

    def __init__(self, conn: Connection, scope: Scope, spanning: Spanning, match: Matching) -> None:
        self._conn, self._scope, self._spanning, self._match = conn, scope, spanning, match
        self._fetcher = Fetcher(conn, scope)

    def find(self, selection: Selection = EVERY_FILE) -> Findings:
        match = self._match
        anchors, methods = self.anchors()
        known: dict[FileKey, dict[int, LineHits | None]] = {}
        to_read, left_out = [], 0
        for each in anchors:
            known[each.file.key] = {} if match.has_regions else dict.fromkeys(each.others)
            may_cross_lines = each.entered or each.exited
            # A text file that was not asked for is only counted, so one known hit is enough.
            is_settled = known[each.file.key] and not self._is_wanted(each.file)
            if (match.has_regions or may_cross_lines) and not is_settled:
                to_read.append(each)
        for (file, first_line, text), hits in self.hits(to_read, whole=match.has_regions):
            # The window's hits replace whatever was known of its lines.
            by_line = known[file.key]
            line_count = text.count("\n") + (not text.endswith("\n"))
            for line in range(first_line, first_line + line_count):
                by_line.pop(line, None)
            kept = filtered(match, file.path, text, hits) if self._is_wanted(file) else hits
            left_out += len(hits) - len(kept)
            by_line.update(line_hits(text, kept, first_line))
        matching = [
            _with_hits_on(each.file, list(known[each.file.key]))
            for each in anchors
            if known[each.file.key]
        ]
        files = list(filter(self._is_wanted, matching))
        findings = Findings(
            text_files=len(matching) - len(files),
            methods=methods,
            known_hits=known,
            left_out=left_out,
        )
        return selection.of(findings.with_files(files), self._scope)

    def _is_wanted(self, file: Found) -> bool:
        return self._scope.wants(file)

    def anchors(self) -> tuple[list[Anchors], Sequence[str]]:
        """The anchors of documents and text files alike, in the order of results, and the methods
        that found them."""
        conn, scope, spanning = self._conn, self._scope, self._spanning
        if not scope.parts:
            return [], []
        if spanning.entered is None:
            # There is no `reach` either, so one made-up anchor has each file read whole.
            found = find(conn, scope.with_text_files, spanning.lines)
            return [Anchors(file, [0], [], []) for file in found.files], found.methods
        edges = {"entered": spanning.entered, "exited": spanning.exited}
        rows, methods = rows_by_file(conn, scope, spanning.lines, "anchors", **edges)
        anchors = [
            Anchors(Found(*file), entered or (), exited or (), others or ())
            for *file, entered, exited, others in sorted(rows)
        ]
        return anchors, methods

    def hits(
        self, anchors: Sequence[Anchors], *, whole: bool = False, every_line: bool = False
    ) -> Iterator[tuple[Window, list[Hit]]]:
        """Windows around the anchors at which a match may cross lines, each with its matches.

        `whole` makes each file one window. `every_line` adds a window for each other anchor.
        """
        in_windows, in_full = [], []
        for each in anchors:
            count = len(each.entered) + len(each.exited) + every_line * len(each.others)
            if whole or self._spanning.reach is None or count > _MAX_WINDOWS:
                in_full.append(each.file)
            else:
                in_windows.append(each)
        for start in range(0, len(in_windows), _FILES_AT_ONCE):
            windows, more = self._windows(in_windows[start : start + _FILES_AT_ONCE], every_line)
            in_full += more
            yield from self._verified(windows)
        for batch in self._fetcher.batches(in_full):
            texts = self._fetcher.texts([file for file, _ in batch])
            pairs = zip(batch, texts, strict=True)
            yield from self._verified(
                [Window(f, 1, b.with_own_ending(text)) for (f, b), text in pairs]
            )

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
        # A side is the lines from an anchor outwards, as far as a match could reach.
        sides = [
            [range(n, max(n - radius, 1) - 1, -1) for n in each.entered]
            + [range(n, n + radius + 1) for n in each.exited]
            + [range(n, n + 1) for n in (each.others if every_line else ())]
            for each in anchors
        ]
        wanted = (
            (index, n)
            for index, file_sides in enumerate(sides)
            for side in file_sides
            for n in side
        )
        lines: dict[int, dict[int, str]] = defaultdict(dict)
        for index, number, text in self._fetcher.numbered(files, wanted):
            lines[index][number] = text
        # A phrase never ends in a line break, so it need not know whether the file does.
        blobs = () if self._spanning.is_phrase else self._fetcher.blobs(files, outlines=False)
        unsure = self._in_front_matter(files, lines) if self._spanning.is_phrase else ()
        windows, too_small = [], []
        for index, (file, file_sides) in enumerate(zip(files, sides, strict=True)):
            texts = lines[index]
            is_short = stretches and any(
                _is_short(side, texts, radius, reach) for side in file_sides
            )
            if is_short or index in unsure:
                too_small.append(file)
                continue
            # Each run of consecutive lines is one window.
            for _, run in groupby(enumerate(texts), lambda pair: pair[1] - pair[0]):
                numbers = [number for _, number in run]
                text = "".join([texts[number] + "\n" for number in numbers])
                if blobs and numbers[-1] == blobs[index].lines:
                    text = blobs[index].with_own_ending(text)
                windows.append(Window(file, numbers[0], text))
        return windows, too_small

    def _in_front_matter(self, files: list[Found], lines: dict[int, dict[int, str]]) -> set[int]:
        """The indexes of the files whose windows have a line that may be a key of front matter. A
        phrase cannot wrap onto such a key, and only the whole file shows whether it is one."""
        keyed = [index for index, texts in lines.items() if _has_key(texts)]
        tops = self._fetcher.numbered(files, ((index, 1) for index in keyed))
        return {
            index
            for index, _, top in tops
            if any(text.startswith("---") for text in (top, *lines[index].values()))
        }


def _is_short(side: range, texts: dict[int, str], radius: int, reach: int) -> bool:
    """Whether so many of a side's lines are blank that a match could run past its end."""
    goes_on = len(side) > radius and side[-1] in texts
    return goes_on and sum(bool(texts[number].strip()) for number in side[1:]) < reach


def _has_key(texts: dict[int, str]) -> bool:
    """Whether a line, other than a window's first, looks like `key: value`."""
    return any(number - 1 in texts and _KEY.match(text) for number, text in texts.items())


def _with_hits_on(file: Found, lines: list[int]) -> Found:
    block_mask = sum({1 << ((line >> BLOCK_BITS) % 64) for line in lines})
    return file._replace(matches=len(lines), block_mask=block_mask, last_line=max(lines))
