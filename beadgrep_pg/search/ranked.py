"""Ranked keyword search: stems, weighted by rarity, with misspelt words mended."""

import json
import re
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from beadgrep_pg.options.query import Query
from beadgrep_pg.prose.outline import sections
from beadgrep_pg.prose.words import plain_words
from beadgrep_pg.replies import Ranked, RankedResult
from beadgrep_pg.search.find import Found, run
from beadgrep_pg.search.lines import Fetcher
from beadgrep_pg.search.places import Places, located
from beadgrep_pg.search.scope import Scope
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.queries import integers, literal, queries

MAX_WORDS = 32
_SPELLINGS = 5
# A word that so few documents hold may be a slip that their writers made too.
_RARE = 2


class _Term(NamedTuple):
    typed: str
    spelling: str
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
    if len(typed) > MAX_WORDS:
        reply["hint"] = f"Only the first {MAX_WORDS} words were used."
        del typed[MAX_WORDS:]
    if not typed or not scope.parts:
        return reply
    terms, stems = _terms(conn, scope, typed)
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
        part = scope.parts[file.rank]
        statement = queries("ranked")["best_line"].format(table=part.vault.layout.lines)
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
    used = [terms[index] for index in rows[0][5]]
    if corrections := {term.typed: term.spelling for term in used if term.typed != term.spelling}:
        reply["corrections"] = corrections
    return {**reply, "total": rows[0][4], "returned": len(rows)}


def _terms(conn: Connection, scope: Scope, typed: list[str]) -> tuple[list[_Term], dict[str, str]]:
    """The words as typed, the other spellings that documents in scope hold, and all their stems."""
    counts, stems = _spread(conn, scope, typed)
    terms = [_Term(word, word, 1.0) for word in typed]
    doubtful = [w for w in typed if counts[w] <= _RARE and 2 < len(w) < 26 and w.isalpha()]
    vaults = [part.vault.id for part in scope.parts]
    near = {}
    for word in doubtful:
        slips = _one_slip_from(word)
        asked = {"vaults": vaults, "word": word, "near": list(slips)}
        found = conn.execute(queries("ranked")["spellings"], asked, prepare=False)
        likeness = {other: _likeness(word, other, slips) for (other,) in found if other != word}
        near[word] = {other: value for other, value in likeness.items() if value > 0.6}
    if others := sorted({other for spellings in near.values() for other in spellings}):
        more_counts, more_stems = _spread(conn, scope, others)
        stems |= more_stems
        for word, spellings in near.items():
            likeness = {w: value for w, value in spellings.items() if more_counts[w] > counts[word]}
            chosen = sorted(
                likeness, key=lambda other: (-likeness[other], -more_counts[other], other)
            )
            # Where the word itself is there, its look-alikes count for less.
            share = 0.5 if counts[word] else 1
            terms += [_Term(word, other, likeness[other] * share) for other in chosen[:_SPELLINGS]]
    return terms, stems


def _spread(
    conn: Connection, scope: Scope, words: list[str]
) -> tuple[dict[str, int], dict[str, str]]:
    """How many documents in scope hold each word, and its stem."""
    rows = _ask(conn, scope, words, queries("ranked")["spread"])
    # A word with no stem is too common to be indexed, and so needs no mending.
    counts = {words[i]: count if stem is not None else count + _RARE + 1 for i, count, stem in rows}
    return counts, {words[i]: stem or words[i] for i, _, stem in rows}


def _ask(conn: Connection, scope: Scope, words: list[str], then: str) -> list[Any]:
    ids = sorted({part.vault.id for part in scope.parts})
    statement = queries("ranked")["evidence"].format(
        files=scope.files("f.vault, f.path, f.blob, f.is_document"),
        terms=f"ARRAY[{', '.join(map(literal, words))}]",
        # The index is searched once for each vault that it is given.
        vaults=f"vault {'' if len(ids) <= 8 else '+ 0 '}= ANY({integers(ids)})",
        then=then,
    )
    # A new vault is missing from the statistics, and loops over its "one" document are quadratic.
    conn.execute("SET LOCAL enable_nestloop = off")
    rows = run(conn, statement)
    conn.execute("RESET enable_nestloop")
    return rows


def _likeness(word: str, other: str, slips: set[str]) -> float:
    return 0.9 if other in slips else 0.8 * SequenceMatcher(None, word, other).ratio()


def _one_slip_from(word: str) -> set[str]:
    letters = set("abcdefghijklmnopqrstuvwxyz" + word)
    near = set()
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        near |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        near |= {head + letter + rest for letter in letters for rest in (tail, tail[1:])}
    return near
