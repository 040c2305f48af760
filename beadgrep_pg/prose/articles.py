"""English `a` and `an`, judged by spelling. Where that leaves the sound open, either will do."""

import re
from collections.abc import Iterator
from functools import lru_cache

_PAIR = re.compile(r"""([Aa](?<![\w'’/.-].)[Nn]?)(?:[ \t]*\n[ \t>]*|[ \xa0]+)[*_`\["“]*([^\W_]+)""")
_VOWEL = re.compile(r"[aeiouàâäéèêîïôö]|hour|honest|hono|heir|8|1[18](?:\d{3})*(?!\d)")
_CONSONANT = re.compile(r"e[uw]|on(?:ce|e)$|u(?:ni(?![dmn])|nan|[bfkst][aeiou]|r[aeiou])|u$")
_OPEN = re.compile(r"herb|histor|uni[dmn]|[fhlmnrsx][^aeiouy]*$|x|[^a-z\dàâäéèêîïôö]")
_SAID_WITH_VOWEL = "AEFHILMNORSX"


def misfits(text: str) -> Iterator[re.Match[str]]:
    """Each article, in group 1, that does not suit the word in group 2."""
    for pair in _PAIR.finditer(text):
        if _takes_an(pair[2]) is (len(pair[1]) == 1):
            yield pair


@lru_cache(50_000)
def _takes_an(word: str) -> bool | None:
    lowered = word.lower()
    as_word = bool(_VOWEL.match(lowered) and not _CONSONANT.match(lowered))
    if word[0].isalpha() and word[:2].isupper():  # It may be spelled out, or said as a word.
        spelled = word[0] in _SAID_WITH_VOWEL
        is_spelled = not re.search("[aeiouy]|ql", lowered[1:])  # Some say "sequel".
        return spelled if is_spelled or spelled == as_word else None
    return None if _OPEN.match(lowered) else as_word
