"""Hits as a replacement would leave them, which is what ripgrep's `-r` prints."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from beadgrep_pg import deadline
from beadgrep_pg.errors import invalid
from beadgrep_pg.events import Line, Span
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.engine.hits import Hit, by_line
from beadgrep_pg.search.engine.template import Template
from beadgrep_pg.search.results.fetcher import BlobInfo, Fetcher
from beadgrep_pg.sources.text import MAX_FILE_BYTES

Verify = Callable[[Sequence[str], Sequence[int]], list[list[Hit]]]
"""Gives the matches in each text, with what the groups of these numbers captured."""
_Captures = dict[tuple[int, int], Sequence[str]]
"""A file's matches' groups, by the line and the column at which each match starts."""


class Substitution:
    def __init__(self, fetcher: Fetcher, template: Template, verify: Verify) -> None:
        self._fetcher, self._template, self._verify = fetcher, template, verify

    def applied(
        self, batch: Sequence[tuple[Found, BlobInfo]], lines: Sequence[Iterable[Line]]
    ) -> list[Iterable[Line]]:
        """Each file's `lines`, with new text in place of each match, and spans around that."""
        return list(map(self._substituted, lines, self._captures(batch)))

    def _captures(self, batch: Sequence[tuple[Found, BlobInfo]]) -> list[_Captures]:
        if not self._template.groups:
            return [{} for _ in batch]
        # A match may depend on other lines than its own, so it is found again in its whole file.
        fetched = self._fetcher.texts([file for file, _ in batch])
        texts = [blob.with_own_ending(text) for (_, blob), text in zip(batch, fetched, strict=True)]
        captures = []
        for text, hits in zip(texts, self._verify(texts, self._template.groups), strict=True):
            starts = ((n, start) for n, spans in by_line(text, hits).items() for start, _ in spans)
            captures.append({at: hit.groups for at, hit in zip(starts, hits, strict=True)})
        return captures

    def _substituted(self, lines: Iterable[Line], captures: _Captures) -> Iterator[Line]:
        no_groups = [""] * len(self._template.groups)
        for line in lines:
            deadline.check()
            old, pieces, spans = line["text"], [], list[Span]()
            position = size = 0
            for start, end in line["spans"]:
                groups = captures.get((line["line"], start), no_groups)
                new = self._template.fill(old[start:end], groups)
                pieces += [old[position:start], new]
                size += start - position + len(new)
                if size > 2 * MAX_FILE_BYTES:
                    raise invalid(
                        "One line would become over 64 MiB.", "Use a shorter replacement."
                    )
                spans.append((size - len(new), size))
                position = end
            yield line | {"text": "".join(pieces) + old[position:], "spans": spans}
