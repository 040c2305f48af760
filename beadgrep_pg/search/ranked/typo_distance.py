"""How likely it is that one word was typed for another."""

from functools import lru_cache

from beadgrep_pg.prose.words import without_accents

_VOWELS = frozenset("aeiouy")
_ALIKE = ("cs", "ck", "sz", "mn", "dt", "bp", "gj", "fv", "ct", "st")
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {row[at : at + 2] for row in _ROWS for at in range(len(row) - 1)}
_SWAP = 2.5
_ACCENT = 0.25
_AT_START = 2.0


def one_slip_from(word: str) -> set[str]:
    letters = set("abcdefghijklmnopqrstuvwxyz" + word)
    near = set()
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        near |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        near |= {head + letter + rest for letter in letters for rest in (tail, tail[1:])}
    return near


def cost(typed: str, meant: str) -> float:
    """An edit distance with swaps, in which the slips that people often make cost less.

    A unit is roughly a factor of e in likelihood. A letter left out costs less than a stray one,
    since there is one way to leave it out and there are 26 to add one.
    """
    stray = [_doubled(typed, at, 2.5, 5.0) for at in range(len(typed))]
    missing = [_doubled(meant, at, 1.5, 3.0) for at in range(len(meant))]
    above, row = list[float](), [0.0]
    for each in missing:
        row.append(row[-1] + each)
    for i, letter in enumerate(typed):
        earlier, above, row = above, row, [row[0] + stray[i]]
        for j, other in enumerate(meant):
            best = min(
                above[j] + _mistaken(letter, other), above[j + 1] + stray[i], row[j] + missing[j]
            )
            if i and j and letter == meant[j - 1] and other == typed[i - 1]:
                best = min(best, earlier[j - 1] + _SWAP)
            row.append(best)
    starts_alike = _mistaken(typed[0], meant[0]) <= _ACCENT or typed[:2] == meant[1::-1]
    return row[-1] + (0 if starts_alike else _AT_START)


def _doubled(word: str, at: int, if_so: float, if_not: float) -> float:
    if at and word[at] == word[at - 1]:
        return if_so
    return if_not - 0.5 * (word[at] in _VOWELS)


@lru_cache(4096)
def _mistaken(letter: str, other: str) -> float:
    pairs = {letter + other, other + letter}
    if letter == other:
        return 0.0
    if without_accents(letter) == without_accents(other):
        return _ACCENT
    if letter in _VOWELS and other in _VOWELS:
        return 3.5
    return 4.5 if pairs & {*_ALIKE, *_NEIGHBOURS} else 6.0
