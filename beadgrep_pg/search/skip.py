"""Leaving out the matches that lie in code, URLs or front matter, with the totals kept exact."""

from beadgrep_pg.prose.outline import is_markdown
from beadgrep_pg.prose.regions import outside
from beadgrep_pg.search.find import Findings
from beadgrep_pg.search.lines import Fetcher, Kept, Reader
from beadgrep_pg.search.matcher import Matcher
from beadgrep_pg.search.query import words
from beadgrep_pg.search.scope import Scope
from beadgrep_pg.store.database import Cancellation


def apply_skip(
    fetcher: Fetcher, scope: Scope, matcher: Matcher, findings: Findings, cancel: Cancellation
) -> tuple[Findings, Kept, int]:
    """What is left of `findings`, which must list every file; and how many matches were not."""
    reader = Reader(fetcher, scope, matcher)
    files, kept, left_out = [], {}, 0
    for batch in fetcher.batches(findings.files, 1):
        some = [file for file, _ in batch]
        hits = reader.hits(some, [file.hit_blocks() for file in some])
        for file, text, lines in zip(some, fetcher.texts(some), hits, strict=True):
            cancel.check()
            matches = {line["line"]: line["spans"] for line in lines}
            free = outside(text, words(scope.query.skip), matches, markdown=is_markdown(file.path))
            left_out += sum(map(len, matches.values())) - sum(map(len, free.values()))
            if free:
                kept[file[:2]] = free
                files.append(file._replace(matches=len(free)))
    total = sum(file.matches for file in files)
    return (
        findings._replace(total_docs=len(files), total_matches=total, files=files),
        kept,
        left_out,
    )
