"""What a rename does beyond replacing its term: the article before it, and the links it labels."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace

from beadgrep_pg.options.match import Matching
from beadgrep_pg.prose.articles import mended_before
from beadgrep_pg.prose.casing import in_case_of
from beadgrep_pg.prose.dialects import flavour_by_name
from beadgrep_pg.prose.markdown import Markdown
from beadgrep_pg.prose.outline import is_markdown
from beadgrep_pg.prose.terms import letters
from beadgrep_pg.replace.planning.edit import Edit, spliced
from beadgrep_pg.replace.planning.reflow import fitted
from beadgrep_pg.replace.rules import Rule
from beadgrep_pg.search.engine.spanning import compile_spanning
from beadgrep_pg.search.engine.windows import SpanningFinder
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection

# What stands before a sentence's first word: the end of another, a block's marks, or a cell's edge.
_BEFORE_SENTENCE = re.compile(
    r"""(?:\A|\n[ \t>]*\n|[.!?]["')\]*_]*\s|\||(?m:^[ \t>]*(?:[-*+]|\d+[.)]|title:)[ \t])"""
    r"""|(?m:^#+[ \t]|^#.*\n))[\s>*_\["'“]*\Z"""
)
_NEAR = 200


def completed(rule: Rule, path: str, text: str, edits: Iterable[Edit]) -> list[Edit]:
    """One edit for each of `edits`, widened to whatever must change along with it."""
    if rule.keeps_case():
        edits = _without_own_capitals(rule, text, edits)
    widened = list(_with_articles(text, fitted(rule.match, text, edits)))
    return _keeping_labels(path, text, widened) if is_markdown(path) and "]:" in text else widened


def _without_own_capitals(rule: Rule, text: str, edits: Iterable[Edit]) -> Iterator[Edit]:
    """The capitals that a term was typed with are its own, and are not passed on: `SDK` becomes
    `toolkit`, and not `TOOLKIT`."""
    typed = {letters(pattern) for pattern in rule.match.patterns if pattern != pattern.lower()}
    for edit in edits:
        if typed and letters(old := text[edit.start : edit.end]) in typed:
            is_first = _BEFORE_SENTENCE.search(text, max(edit.start - _NEAR, 0), edit.start)
            is_capital = is_first and old[0].isupper() and rule.replace.split()[0].islower()
            edit = edit._replace(new=in_case_of("Word" if is_capital else "word", rule.replace))
        yield edit


def _with_articles(text: str, edits: Iterable[Edit]) -> Iterator[Edit]:
    done = 0
    for start, end, new in edits:
        word = start + len(text[start:end]) - len(text[start:end].lstrip())
        if mended := mended_before(text, done, word, text[word:end], new):
            (article_start, article_end), article = mended
            start, new = article_start, article + text[article_end:start] + new
        done = end
        yield Edit(start, end, new)


def _keeping_labels(path: str, text: str, edits: list[Edit]) -> list[Edit]:
    """`[old]` becomes `[new][old]`, so that it still finds its definition."""
    ends = [edit.end for edit in edits]
    for (text_start, text_end), link_end, label in Markdown(
        text, flavour_by_name(path)
    ).self_labelled():
        first, past = bisect_left(ends, text_start + 1), bisect_left(ends, text_end + 1)
        if first == past:
            continue
        # The link's edits become one, since none can be made without the label.
        start = edits[first].start
        inside = (Edit(e.start - start, e.end - start, e.new) for e in edits[first:past])
        whole = Edit(start, link_end, f"{spliced(text[start:text_end], inside)}][{label}]")
        edits[first:past] = [whole] + [Edit(link_end, link_end, "")] * (past - first - 1)
    return edits


def other_forms(conn: Connection, scope: Scope, term: Matching) -> int:
    """How often the prose has a form that does not hold the term: `libraries`, or `block-list`."""
    forms = {re.sub(r"(?i)(?<=[^\Waeiou])y$", "ies", pattern) for pattern in term.patterns}
    forms |= {"-".join(pattern.split()) for pattern in term.patterns}
    if not (forms := forms - set(term.patterns)):
        return 0
    match = replace(term, pattern=sorted(forms))
    found = SpanningFinder(conn, scope, compile_spanning(conn, match, scope), match).find()
    known = found.known_hits or {}
    return sum(
        len(hits.spans) if hits else 1 for file in found.files for hits in known[file.key].values()
    )
