"""A term of prose: telling it from the same letters in code, in a URL or in a longer word."""

from collections.abc import Sequence
from enum import StrEnum
from unicodedata import category, name, normalize

from beadgrep_pg.events import Span
from beadgrep_pg.prose.regions import Regions

_WITHOUT_SPACES = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
"""The scripts that put nothing between words, as their characters' names begin."""


class Use(StrEnum):
    PROSE = "prose"
    CODE = "code"
    URL = "urls"
    """Also a link's target, a file's name and the inside of a tag."""
    LONGER = "longer_forms"
    OTHER_CASE = "other_case"


def uses(path: str, text: str, spans: Sequence[Span], capitals_of: Sequence[str]) -> list[Use]:
    """What each of the ascending matches is. If `capitals_of` has spellings, a match must have the
    capitals of one of them, and may have more: `API key` is also `API Key`, but not `api key`."""
    regions = Regions(path, text, ("code", "markup"), spans)
    found = []
    for span, in_code, in_markup in zip(
        spans, regions.touching(["code"]), regions.touching(["markup"]), strict=True
    ):
        if not _has_capitals(text[slice(*span)], capitals_of):
            found.append(Use.OTHER_CASE)
        else:
            found.append(
                Use.CODE if in_code else Use.URL if in_markup else _use_in_prose(text, *span)
            )
    return found


def letters(text: str) -> str:
    """What a term's matches have in common, however they are wrapped or punctuated."""
    return "".join(filter(str.isalnum, normalize("NFC", text)))


def _has_capitals(match: str, spellings: Sequence[str]) -> bool:
    found = letters(match)
    alike = [each for each in map(letters, spellings) if each.lower() == found.lower()]
    return not alike or any(
        all(b == a for a, b in zip(each, found, strict=False) if a.isupper()) for each in alike
    )


def _use_in_prose(text: str, start: int, end: int) -> Use:
    # An underscore joins two words into a name, but beside one word it is emphasis.
    before = text[max(start - 4, 0) : start].rstrip("_")[-1:]
    after = text[end : end + 4].lstrip("_")[:1]
    goes_on = _are_one_word(before, text[start]) or _are_one_word(text[end - 1], after)
    return Use.LONGER if goes_on else Use.PROSE


def _are_one_word(*neighbours: str) -> bool:
    return all(
        char and category(char)[0] in "LMN" and not name(char, "").startswith(_WITHOUT_SPACES)
        for char in neighbours
    )
