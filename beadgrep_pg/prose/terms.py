"""A term of prose: telling it from the same letters in code, in a URL or in a longer word."""

import re
from collections.abc import Sequence
from enum import StrEnum
from unicodedata import category, name, normalize

from beadgrep_pg.events import Span
from beadgrep_pg.prose.regions import Regions

_WITHOUT_SPACES = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
"""The scripts that put nothing between words, as their characters' names begin."""

# Outside backticks, these still make one word a name: `@word`, `$word`, `--word`, `item.word`,
# `word.item`, `word()`, `std::word`, `word=1`.
_CODE_BEFORE = re.compile(r"(?:(?<!\w)(?:[@$\\]|--)|\w\w\.(?=[a-z])|\w::)(?=\w)")
_CODE_AFTER = re.compile(r"\(\)|\.[a-z]|::\w|=[\w\"']")
_ENCLOSING = (("&", ";"), (":", ":"))
"""Around an entity's name, and an emoji's."""
_SUFFIX = re.compile(r"\+\+|#(?!\w)")
"""`C++` and `C#` are other words than `C`."""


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
    # A term that begins or ends with a mark is in a longer one too, in `ASP.NET` and `C++11`.
    goes_on |= text[start] == "." and _are_one_word(before)
    goes_on |= text[end - 1] in "+#" and _are_one_word(after)
    if goes_on or _SUFFIX.match(text, end):
        return Use.LONGER
    return Use.CODE if _is_name_in_code(text, start, end) else Use.PROSE


def _is_name_in_code(text: str, start: int, end: int) -> bool:
    if len(text[start:end].split()) > 1:
        return False
    marks = _CODE_BEFORE.finditer(text, max(start - 3, 0), start + 1)
    return (
        any(mark.end() == start for mark in marks)
        or bool(_CODE_AFTER.match(text, end))
        or (text[max(start - 1, 0) : start], text[end : end + 1]) in _ENCLOSING
    )


def _are_one_word(*neighbours: str) -> bool:
    return all(
        char and category(char)[0] in "LMN" and not name(char, "").startswith(_WITHOUT_SPACES)
        for char in neighbours
    )
