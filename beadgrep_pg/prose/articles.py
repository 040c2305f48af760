"""English `a` and `an`, judged by spelling. Where that leaves the sound open, either will do."""

import re
from collections.abc import Iterator
from functools import lru_cache

_ARTICLE_AND_WORD = re.compile(
    r"""([Aa](?<![\w'’/.-].)[Nn]?)(?:[ \t]*\n[ \t>]*|[ \xa0]+)[*_`\["“]*([^\W_]+)"""
)
# How words begin that are said with a vowel first: `hour`, `8`, `11,000`.
_VOWEL = re.compile(r"[aeiouàâäéèêîïôö]|hour|honest|hono|heir|8|1[18](?:\d{3})*(?!\d)")
# Those of them that are said with a consonant after all: `euro`, `one`, `unit`.
_CONSONANT = re.compile(r"e[uw]|on(?:ce|e)$|u(?:ni(?![dmn])|nan|[bfkst][aeiou]|r[aeiou])|u$")
# Those that people say either way, or that spelling cannot settle: `herb`, `xml`.
_UNCERTAIN = re.compile(r"herb|histor|uni[dmn]|[fhlmnrsx][^aeiouy]*$|x|[^a-z\dàâäéèêîïôö]")
_ARTICLE_BEFORE = re.compile(
    r"""(?<![\w'’/.-])([Aa][Nn]?)[*_]*(?:[ \t]*\n[ \t>]*|[ \xa0]+)(?:[*_~\["“'‘(]|<\w+>)*\Z"""
)
_FIRST_WORD = re.compile(r"[^\W_]+")
_NEAR = 80
_LETTERS_SAID_WITH_VOWEL = "AEFHILMNORSX"


def misfits(text: str) -> Iterator[re.Match[str]]:
    """Each article, in group 1, that does not suit the word in group 2."""
    for pair in _ARTICLE_AND_WORD.finditer(text):
        takes_an, has_an = _takes_an(pair[2]), len(pair[1]) == 2
        if takes_an is not None and takes_an != has_an:
            yield pair


def mended_before(
    text: str, earliest: int, start: int, old: str, new: str
) -> tuple[tuple[int, int], str] | None:
    """If `new` at `start` needs another article: the old one's range, and the right one."""
    found = _ARTICLE_BEFORE.search(text, max(earliest, start - _NEAR), start)
    word = _FIRST_WORD.search(new)
    if not (found and word):
        return None
    # In a text that is all capitals, a word is no acronym.
    is_shouted = old.isupper() and new.isupper() and found[1].isupper() and len(word[0]) > 3
    takes_an = _takes_an(word[0].lower() if is_shouted else word[0])
    if takes_an in (None, len(found[1]) == 2):
        return None
    # Inside a sentence, as in `a type A opcode`, the capital is a name.
    before = text[max(found.start() - 2, 0) : found.start()]
    if found[1] == "A" and before[:1].isalpha() and before[1:] == " " and not old[:1].isupper():
        return None
    return found.span(1), found[1][0] + ("N" if is_shouted else "n") * bool(takes_an)


@lru_cache(50_000)
def _takes_an(word: str) -> bool | None:
    """None if either article will do."""
    lowered = word.lower()
    as_word = bool(_VOWEL.match(lowered) and not _CONSONANT.match(lowered))
    if word[0].isalpha() and word[:2].isupper():  # It may be spelled out, or said as a word.
        spelled = word[0] in _LETTERS_SAID_WITH_VOWEL
        is_spelled = not re.search("[aeiouy]|ql", lowered[1:])  # Some say "sequel".
        return spelled if is_spelled or spelled == as_word else None
    return None if _UNCERTAIN.match(lowered) else as_word
