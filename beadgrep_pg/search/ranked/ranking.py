"""Ranked keyword search: stems, weighted by rarity, with misspelt words corrected."""

import json
import math
import re
from typing import Any, NamedTuple

from beadgrep_pg import deadline
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, joined
from beadgrep_pg.options.query import Query
from beadgrep_pg.prose.outline import sections
from beadgrep_pg.prose.words import SPELLABLE, plain_words
from beadgrep_pg.replies import Ranked, RankedResult
from beadgrep_pg.search.engine.find import run
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.ranked import typo_distance
from beadgrep_pg.search.results.fetcher import Fetcher
from beadgrep_pg.search.scope.bead_places import Places, located
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection, set_everywhere
from beadgrep_pg.store.queries import integers, literal, queries
from beadgrep_pg.store.tables import FEW_VAULTS

MAX_WORDS = 32
# A word that at most _RARE documents hold may be a typo that their writers made too. It is taken
# for one if a word that is an easy typo away is _COMMONER times as common. That is not done for
# words of up to _SHORT letters, which nearly all have such a neighbour.
_RARE, _COMMONER, _SHORT = 20, 8, 4
# These four are in the units of `typo_distance.cost`.
_EASY_TYPO = 3.5
_WORST_TYPO = 6.0
_BONUS_BY_USE = 0.6
"""Taken off a spelling's cost for each factor of e in the number of documents that hold it."""
_MARGIN = 4.0
"""Spellings that cost up to this much more than the cheapest are tried together with it."""
_TRIED_AT_ONCE = 12
_STOP_WORD = 10**9
"""Stands for the count of a word that is too common to be indexed."""
_LETTERS = re.compile(r"\D")
_ENDING = re.compile(r"e?s$|ed$|e$|ing$")
_OPERATORS = re.compile(r'(?:^|\s)(?:[-+]\w\w|[^\W\d]+:(?![:/])|(?:AND|OR|NOT)\s)|"')
_NO_OPERATORS = Notice(
    NoticeCode.NO_OPERATORS,
    "Ranked search has no operators, and took them for words. For front matter use "
    "{option:where}; to require or exclude a text, {option:having} or {option:lacking}.",
)
_TOO_MANY_WORDS = Notice(
    NoticeCode.TOO_MANY_WORDS, "Only the first {count} words were used.", count=MAX_WORDS
)


class _Term(NamedTuple):
    typed: str
    spelling: str
    """What is searched for: the word as typed, or a correction of it."""
    weight: float


def fallback(conn: Connection, scope: Scope, query: Query) -> Ranked:
    """Ranked results for the words of a pattern that matched nothing."""
    text = " ".join(query.patterns)
    if query.regex:
        text = re.sub(r"\\[A-Za-z]|\[[^]]*\]|\{[\d,]*\}|\(\?\w*", " ", text)
    return rank(conn, scope, text, query.limit)


def rank(conn: Connection, scope: Scope, text: str, limit: int) -> Ranked:
    typed = list(dict.fromkeys(plain_words(text).split()))
    reply: Ranked = {"query": text, "total": 0, "returned": 0, "results": []}
    hints = [_NO_OPERATORS] if _OPERATORS.search(text) else []
    if len(typed) > MAX_WORDS:
        hints.append(_TOO_MANY_WORDS)
        del typed[MAX_WORDS:]
    if hints:
        reply["hint"] = joined(hints)
    if not typed or not scope.parts:
        return reply
    terms, stems = _terms(conn, scope, typed)
    if corrections := {term.typed: term.spelling for term in terms if term.typed != term.spelling}:
        reply["corrections"] = corrections
    best = queries("ranked")["best"].format(
        positions=integers(range(len(terms))),
        words=integers(typed.index(term.typed) for term in terms),
        weights=f"ARRAY{[term.weight for term in terms]}::float[]",
        limit=limit,
    )
    rows = _ask(conn, scope, [term.spelling for term in terms], best)
    if not rows:
        return reply
    files = [Found(row[0], row[1], row[2], True) for row in rows]
    described = zip(
        rows, files, Fetcher(conn, scope).blobs(files), Places(conn, scope).of(files), strict=True
    )
    for row, file, blob, place in described:
        part = scope.parts[file.part_index]
        statement = queries("ranked")["best_line"].format(table=part.vault.tables.lines)
        wanted = [stems[terms[index].spelling] for index in row[5]]
        found = conn.execute(statement, [part.vault.id, file.blob, wanted], prepare=False)
        line, shown = found.fetchone() or (1, "")
        result: RankedResult = {
            **located(part, file, blob, place),
            "score": round(row[3], 4),
            "matched_section": sections(json.loads(blob.outline or "[]"), [line])[0] or shown,
            "line": line,
            "text": shown,
        }
        reply["results"].append(result if part.named is None else {**result, "named": part.named})
    return {**reply, "total": rows[0][4], "returned": len(rows)}


def _terms(conn: Connection, scope: Scope, typed: list[str]) -> tuple[list[_Term], dict[str, str]]:
    """The words as typed, what was meant by those that look misspelt, and all their stems."""
    counts, stems = _counts_and_stems(conn, scope, typed)
    terms = [_Term(word, word, 1.0) for word in typed]
    for word in filter(SPELLABLE.fullmatch, typed):
        if meant := _meant(conn, scope, word, counts[word], stems):
            # Where the word itself is there, its look-alike counts for less.
            terms.append(_Term(word, meant, 0.45 if counts[word] else 0.9))
    return terms, stems


def _meant(
    conn: Connection, scope: Scope, word: str, count: int, stems: dict[str, str]
) -> str | None:
    """The likeliest other word in scope, if `word`, whose stem `count` documents hold, needs one.

    `stems` gains those of the words that are tried.
    """
    sql, vaults = queries("ranked"), [part.vault.id for part in scope.parts]
    asked = {"vaults": vaults, "word": word}
    # A typo in an ending can leave the stem whole, so only the vault's list of words reveals it.
    # A narrowed token may not consult that list, since it covers the whole vault.
    is_unseen = not (scope.caller.is_narrowed or conn.execute(sql["is_word"], asked).rowcount)
    is_trusted = count > _RARE or (count and len(word) <= _SHORT)
    if count >= _STOP_WORD or (is_trusted and not is_unseen):
        return None
    found = conn.execute(
        sql["spellings"], asked | {"near": list(typo_distance.one_slip_from(word))}, prepare=False
    )
    most = _EASY_TYPO if count and not is_unseen else _WORST_TYPO + len(word) / 2
    # Another number makes another name: sha512 is no typo for sha256.
    number = _LETTERS.sub("", word)
    others = (other for (other,) in found if other != word and _LETTERS.sub("", other) == number)
    costs = sorted((typo_distance.cost(word, other), other) for other in others)
    costs = [each for each in costs if each[0] <= most]
    if costs and scope.caller.is_narrowed:
        # The spellings come from the whole vault. One from outside the token's scope must neither
        # be offered, nor crowd out one from inside it.
        written = _written_in_scope(conn, scope, [other for _, other in costs])
        costs = [each for each in costs if each[1] in written]
    while costs:
        tried = {
            other: cost for cost, other in costs[:_TRIED_AT_ONCE] if cost <= costs[0][0] + _MARGIN
        }
        del costs[: len(tried)]
        counts, more = _counts_and_stems(conn, scope, list(tried))
        stems |= more
        is_fit = {
            other: n >= max(count * _COMMONER, 1)
            or (is_unseen and n > 0 and stems[other] == stems[word])
            for other, n in counts.items()
        }
        if fit := [other for other in tried if is_fit[other]]:
            best = min(fit, key=lambda other: tried[other] - _bonus(counts[other]))
            # With another ending it is the same word, which its stem has found.
            return None if count and _ENDING.sub("", word) == _ENDING.sub("", best) else best
    return None


def _written_in_scope(conn: Connection, scope: Scope, words: list[str]) -> set[str]:
    """Those of `words` that a document in scope has, letter for letter, in its text or its name.

    The index has only stems, so documents with a word's stem are read until one has the word.
    """
    fetcher, written = Fetcher(conn, scope), set[str]()
    holders = queries("ranked")["holders"]
    for part_index, path, blob, terms in _ask(conn, scope, words, holders):
        if wanted := {words[term] for term in terms} - written:
            deadline.check()
            [text] = fetcher.texts([Found(part_index, path, blob, True)]) or [""]
            name = path.rpartition("/")[2]
            written |= wanted.intersection(plain_words(f"{name} {text}").split())
    return written


def _bonus(documents: int) -> float:
    return _BONUS_BY_USE * math.log(min(documents, 10_000))


def _counts_and_stems(
    conn: Connection, scope: Scope, words: list[str]
) -> tuple[dict[str, int], dict[str, str]]:
    """How many documents in scope hold each word, and its stem."""
    rows = _ask(conn, scope, words, queries("ranked")["spread"])
    # A word with no stem is too common to be indexed, and so needs no mending.
    counts = {words[i]: count if stem is not None else _STOP_WORD for i, count, stem in rows}
    return counts, {words[i]: stem or words[i] for i, _, stem in rows}


def _ask(conn: Connection, scope: Scope, words: list[str], then: str) -> list[Any]:
    """Run `then`, a query on the table `evidence`: which documents hold each of `words`."""
    ids = sorted({part.vault.id for part in scope.parts})
    # Planner: the index is searched once for each vault that it is given. `+ 0` hides a long list.
    column = "vault" if len(ids) <= FEW_VAULTS else "vault + 0"
    vaults = f"{column} = ANY({integers(ids)}) AND {scope.route()}"
    sql, quoted = queries("ranked"), list(map(literal, words))
    statement = sql["evidence"].format(
        files=scope.files(),
        terms=f"ARRAY[{', '.join(quoted)}]",
        strengths=" UNION ALL ".join(
            sql["strengths"].format(term=term, word=word, vaults=vaults)
            for term, word in enumerate(quoted)
        ),
        then=then,
    )
    # Planner: a new vault is missing from the statistics, so it is taken to have one document, and
    # the nested loops that follow from that take quadratic time.
    set_everywhere(conn, "SET LOCAL enable_nestloop = off")
    rows = run(conn, statement)
    set_everywhere(conn, "SET LOCAL enable_nestloop TO DEFAULT")
    return rows
